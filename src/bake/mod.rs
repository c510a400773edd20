//! Runs the stages of a bake, and reports progress and figures.

mod chunk;
mod chunks;
mod mesh_files;
mod progress;
mod report;
mod scenery;
mod sheets;
mod sprites;

pub use progress::Progress;
pub use report::{Report, Status};

use crate::formats::manifest::{Manifest, Stats, VERSION};
use crate::level::Subject;
use crate::mesh;
use crate::recipe::{Input, Recipe, Setting};
use crate::store::{Disk, Outputs};
use anyhow::{Context, Result};
use progress::{Silent, Stages};
use std::path::{Path, PathBuf};

/// How to bake.
#[derive(Clone, Debug)]
pub struct Options {
    out: PathBuf,
    pub(crate) settings: Vec<Setting>,
}

impl Options {
    /// Each level will go to a folder of its name under `out`.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), settings: Vec::new() }
    }

    /// Sets a recipe key, as `--set KEY=VALUE` does: `value` is JSON, or else a string.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.push(Setting::new(&format!("--set {key}"), key, value));
        self
    }
}

/// Bakes the level of one recipe file, on rayon's current thread pool.
///
/// # Errors
/// If the input is bad or a file cannot be written. Earlier output is then untouched.
pub fn bake(recipe: impl AsRef<Path>, options: &Options) -> Result<Report> {
    bake_input(&Input::Recipe(recipe.as_ref().into()), options, &Silent)
}

pub(crate) fn bake_input(
    input: &Input,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Report> {
    let files = Disk;
    let recipe = Recipe::assemble(input, &options.settings, &files)?;
    let stages = Stages::new(&recipe.name, progress);
    let (mut job, digest) =
        stages.run("load", 1, || Ok((recipe.lower(&files)?, recipe.digest(&files)?)))?;
    job.warnings.iter().for_each(|warning| progress.warn(&job.name, warning));

    let outputs = Outputs::open(&options.out.join(&job.name))?;
    let (mut stats, mut chunks) =
        (Stats { warnings: job.warnings.clone(), ..Stats::default() }, Vec::new());
    if let Subject::Terrain(level) = &mut job.subject {
        if let Some(most) = level.mesh.max_triangles {
            level.mesh.max_error = stages
                .run("fit", 1, || mesh::fit_error(level, most))
                .with_context(|| input.path().display().to_string())?;
        }
        stats.error_bound = level.mesh.max_error;
        chunks = chunks::bake(level, &outputs, &stages, &mut stats)?;
    }
    sprites::bake(&job, &outputs, &stages, &mut stats)?;

    let files = outputs.files();
    stats.bytes = files.iter().map(|file| file.bytes).sum();
    let manifest = Manifest { version: VERSION, name: job.name, digest, files, stats, chunks };
    stages.run("commit", 1, || outputs.commit(&manifest))?;
    Ok(Report {
        name: manifest.name,
        status: Status::Baked,
        stats: manifest.stats,
        seconds: stages.seconds(),
        error: None,
    })
}
