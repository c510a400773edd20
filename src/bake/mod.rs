//! Runs the stages of a bake, and reports progress and figures.

mod atlas;
mod batch;
mod comparison;
mod inspect;
mod level;
mod mirror;
pub mod needs;
mod options;
mod plan;
mod progress;
mod prune;
mod report;
mod sounding;
mod stages;
mod tileset;
mod turns;

pub use atlas::Gathered;
pub use batch::{Batch, Memories, Outcome, Shard};
pub use comparison::bare_and_snowy;
pub use inspect::{inspect_folder, inspect_model};
pub use mirror::Mirror;
pub(crate) use options::Mode;
pub use options::Options;
pub use progress::Progress;
pub use prune::prune;
pub use report::{Report, Status};
pub use sounding::{Sounding, sound, sound_column};

use crate::base::memo::Memory;
use crate::recipe::Input;
use crate::store::Disk;
use anyhow::Result;
use progress::Silent;
use std::path::Path;

/// Bakes the level of one recipe file, on rayon's current thread pool, unless it is fresh.
///
/// # Errors
/// If the input is bad or a file cannot be written. Earlier output is then untouched.
pub fn bake(recipe: impl AsRef<Path>, options: &Options) -> Result<Report> {
    level::Run { options, progress: &Silent, pool: None, turn: None, is_in_batch: false }.level(
        &Input::Recipe(recipe.as_ref().into()),
        &Disk::default(),
        &mut Memory::default(),
    )
}
