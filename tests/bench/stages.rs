//! Times one stage on a recipe, for `run.py`: `stages mesh|dense RECIPE THREADS`.
//!
//! Prints the seconds and the triangles.

use anyhow::{Result, bail};
use snowbake::bench::Loaded;
use std::time::Instant;

/// As the tool has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The height of the dense lattice, in cells.
const LEVELS: u32 = 256;

fn time(work: impl Fn() -> Result<usize>) -> Result<()> {
    let start = Instant::now();
    let triangles = work()?;
    println!("{} {triangles}", start.elapsed().as_secs_f64());
    Ok(())
}

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [stage, recipe, threads] = &args[..] else {
        bail!("usage: stages mesh|dense RECIPE THREADS")
    };
    rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
    let level = Loaded::new(recipe.as_ref())?;
    match stage.as_str() {
        "mesh" => time(|| Ok(level.mesh())),
        "dense" => time(level.dense(LEVELS)?),
        other => bail!("unknown stage {other}"),
    }
}
