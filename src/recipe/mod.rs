//! Recipes: their syntax, their keys, and their lowering to a [`Spec`](crate::spec::Spec).
//!
//! Each section has one file, which holds its keys and lowers them. The doc comments on keys are
//! the descriptions in the JSON Schema.

mod ground;
mod level;
mod materials;
mod model;
mod outputs;
mod placing;
mod scatter;
mod snow;
mod source;
mod structures;
mod tiling;
mod tracks;
mod volume;
mod water;
mod weather;

pub use source::assemble::{Input, Recipe, Setting};

pub use ground::tiles;
pub use level::schema;

use crate::base::geometry::model::{ModelFiles, Prop};
use crate::base::raster::Pixels;
use crate::base::syntax;
use crate::read::gltf::{Asset, Beside, files_beside};
use crate::read::heights::Sidecars;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The longest chain of `extends`, and the deepest nest of groups.
const MAX_NESTING: usize = 32;
const MAX_JSON_BYTES: usize = 64 << 20;

/// Where recipes get the files that they name.
pub trait Files: Send + Sync {
    /// A file's bytes. The error says what is wrong, without the path.
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>>;

    /// For a file that may be missing. Its absence counts as an input too.
    fn exists(&self, path: &Path) -> bool;

    /// A path that is the same for any two paths to one file.
    fn identity(&self, path: &Path) -> PathBuf;

    /// The files that a glob matches, in order.
    fn matching(&self, pattern: &str) -> Vec<PathBuf>;

    fn has_read(&self, path: &Path) -> bool;

    /// A file's bytes, or 0 if there is none. This does not count as reading it.
    fn length(&self, path: &Path) -> u64;

    /// The same pixels, which are kept out of memory if they are many. Reading them may [`Self::fail`].
    fn stow(&self, map: Pixels<f32>) -> Pixels<f32>;

    /// An owned handle to these files, for tiles that are read once the recipe has been lowered.
    fn shared(&self) -> Arc<dyn Files>;

    /// Notes why such a tile could not be read. What was made since is worthless.
    fn fail(&self, error: anyhow::Error);

    /// Takes the first such note, if there is one.
    fn check(&self) -> Result<()>;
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

/// The files beside a raster that change its meaning.
pub fn sidecars(path: &Path, bytes: &[u8], files: &dyn Files) -> Result<Sidecars> {
    Sidecars::gather(path, bytes, |name| files.exists(name).then(|| files.read(name)))
}

fn read_json(at: &syntax::Cursor, files: &dyn Files) -> Result<syntax::Node> {
    syntax::parse(&read_as(at, files, |path, bytes| {
        ensure!(
            bytes.len() <= MAX_JSON_BYTES,
            "has over {} MiB, too much for a recipe or volume; check the path",
            MAX_JSON_BYTES >> 20
        );
        Ok(syntax::SourceText::file(path, bytes))
    })?)
}

/// A model's file, with all that it needs. Errors carry on from its name.
pub fn model_files(path: &Path, bytes: &[u8], files: &dyn Files) -> Result<ModelFiles> {
    let fetch = |name: String| match files.read(&path.with_file_name(&name)) {
        Ok(bytes) => Ok((name, Arc::unwrap_or_clone(bytes))),
        Err(error) => Err(anyhow::anyhow!("needs {name} beside it, which {error:#}")),
    };
    Ok(ModelFiles {
        file: bytes.into(),
        beside: files_beside(bytes).into_iter().map(fetch).collect::<Result<_>>()?,
    })
}

fn read_model_files(at: &syntax::Cursor, files: &dyn Files) -> Result<ModelFiles> {
    read_as(at, files, |path, bytes| model_files(path, bytes, files))
}

/// Opens the glTF file that a key names, with a way to read the files beside it.
fn read_model<T>(
    at: &syntax::Cursor,
    files: &dyn Files,
    read: impl FnOnce(&Asset, Beside) -> Result<T>,
) -> Result<T> {
    read_as(at, files, |path, bytes| {
        let beside = |name: &str| files.read(&path.with_file_name(name)).map(Arc::unwrap_or_clone);
        read(&Asset::open(bytes, &beside)?, &beside)
    })
}

/// A model that is to stand in a level.
fn read_prop(at: &syntax::Cursor, files: &dyn Files, label: String, scale: f64) -> Result<Prop> {
    let mut model = read_model(at, files, |asset, beside| asset.model(Some(beside)))?;
    if scale != 1.0 {
        model.scale(&label, scale as f32);
    }
    let colliders = model.take_colliders().into_iter().map(Into::into).collect();
    let source = read_model_files(at, files)?.into();
    Ok(Prop { label, model, source, colliders, bare: None, lit: None })
}
