//! Finding levels, and reading the files that they name.

use crate::paths::RECIPE_SUFFIX;
use crate::recipe::{Files, Input};
use anyhow::{Context, Result, anyhow, ensure};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The file system, as recipes see it.
#[derive(Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        let unreadable = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => anyhow!("does not exist; check the path"),
            _ => anyhow!("cannot be read: {error}"),
        };
        // A pipe or a device could be read for ever.
        ensure!(fs::metadata(path).map_err(unreadable)?.is_file(), "is not a plain file; name one");
        fs::read(path).map(Arc::new).map_err(unreadable)
    }

    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }
}

/// The levels that files and folders stand for, in order of path within each folder.
pub fn find_inputs(paths: &[PathBuf]) -> Result<Vec<Input>> {
    let mut inputs = Vec::new();
    for path in paths {
        if path.is_dir() {
            let before = inputs.len();
            recipes_under(path, &mut inputs)?;
            ensure!(
                inputs.len() > before,
                "{} holds no *{RECIPE_SUFFIX}; `snowbake init` writes one",
                path.display()
            );
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            inputs.push(Input::Recipe(path.clone()));
        } else if path.extension().is_some_and(|found| {
            found.eq_ignore_ascii_case("glb") || found.eq_ignore_ascii_case("gltf")
        }) {
            inputs.push(Input::Model(path.clone()));
        } else {
            inputs.push(Input::Heightmap(path.clone()));
        }
    }
    Ok(inputs)
}

fn recipes_under(folder: &Path, found: &mut Vec<Input>) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        if entry.file_type()?.is_dir() {
            recipes_under(&entry.path(), found)?;
        } else if entry.file_name().to_string_lossy().ends_with(RECIPE_SUFFIX) {
            found.push(Input::Recipe(entry.path()));
        }
    }
    Ok(())
}
