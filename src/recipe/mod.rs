//! Recipes: their syntax, their keys, and their lowering to a [`Level`](crate::level::Level).
//!
//! Each section has one file, which holds its keys and lowers them. The doc comments on keys are
//! the descriptions in the JSON Schema.

mod assemble;
mod digest;
mod heightmap;
mod level;
mod maps;
mod mesh;
mod shapes;
mod snow;
mod sprites;
mod syntax;
mod values;
mod volume;

pub use assemble::{Input, Recipe, Setting};

use anyhow::Result;
use std::path::Path;
use std::sync::Arc;

/// Where recipes get the files that they name.
pub trait Files: Sync {
    /// A file's bytes. The error says what is wrong, without the path.
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>>;
}

/// Reads the file that a key names, and makes something of its bytes.
///
/// The errors of `decode` carry on from the file's name, as in "is not a whole PNG".
fn read_as<T>(
    at: &syntax::Cursor,
    files: &dyn Files,
    decode: impl FnOnce(&Path, &[u8]) -> Result<T>,
) -> Result<T> {
    let path = at.file()?;
    let made = files.read(&path).and_then(|bytes| decode(&path, &bytes));
    made.map_err(|error| at.error(format_args!("names {}, which {error:#}", path.display())))
}
