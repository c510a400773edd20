//! `snowbake init`.

use super::{Exit, say};
use crate::{recipe, write};
use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;

macro_rules! sample {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../fixtures/demo/", $name)) as &[u8])),+]
    };
}

pub fn run(folder: &Path) -> Result<Exit> {
    let files = sample!(
        "demo.bake.json",
        "height.png",
        "snow.png",
        "splat.png",
        "chapel.json",
        "volume.json",
        "props/pine.glb",
        "props/fir.glb",
        "props/boulder.glb",
        "props/cabin.glb",
        "props/post.glb",
        "props/rails.glb"
    );
    for (name, bytes) in files {
        let path = folder.join(name);
        let is_free =
            path.symlink_metadata().is_err() || fs::read(&path).is_ok_and(|found| found == bytes);
        ensure!(
            is_free,
            "{} is already there, and differs from the sample; give `init` another folder",
            path.display()
        );
    }
    // The recipe links the schema, which is this release's own and may replace an older one.
    let schema = write::json(&recipe::schema())?;
    for (name, bytes) in files.into_iter().chain([("snowbake.schema.json", &schema[..])]) {
        let path = folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    say(&format!("Wrote the sample level. Bake it with: snowbake bake {}", folder.display()));
    Ok(Exit::Done)
}
