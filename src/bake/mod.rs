//! Runs the stages of a bake, and reports progress and figures.

mod batch;
mod chunk;
mod chunks;
mod ground_snap;
mod inspect;
mod level;
mod mesh_files;
mod plan;
mod progress;
mod prop_scene;
mod props;
mod report;
mod scenery;
mod sheets;
mod sprites;

pub use batch::{Batch, Outcome, Shard};
pub use inspect::{inspect_folder, inspect_model};
pub use progress::Progress;
pub use report::{Report, Status};

use crate::recipe::{Input, Setting};
use crate::store::Disk;
use anyhow::Result;
use progress::Silent;
use std::path::{Path, PathBuf};

/// How to bake.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) out: PathBuf,
    pub(crate) defaults: Option<PathBuf>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Bake,
    /// Bakes fresh levels too, and replaces files that are in the way.
    Force,
    Check,
    DryRun,
}

impl Options {
    /// Each level will go to a folder of its name under `out`.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), defaults: None, settings: Vec::new(), mode: Mode::Bake }
    }

    /// Sets a recipe key, as `--set KEY=VALUE` does: `value` is JSON, or else a string.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.push(Setting::new(&format!("--set {key}"), key, value));
        self
    }
}

/// Bakes the level of one recipe file, on rayon's current thread pool, unless it is fresh.
///
/// # Errors
/// If the input is bad or a file cannot be written. Earlier output is then untouched.
pub fn bake(recipe: impl AsRef<Path>, options: &Options) -> Result<Report> {
    level::Run { options, progress: &Silent, pool: None }
        .level(&Input::Recipe(recipe.as_ref().into()), &Disk::default())
}
