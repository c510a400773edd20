//! Removes the outputs of levels that no input makes any more.

use super::{Mode, Options};
use crate::store::{Access, Folder, Outputs, baked_levels};
use anyhow::Result;
use std::path::PathBuf;

/// Removes every level in the output folder but those `named`, unless the mode writes nothing. Returns
/// the files that go, or would.
pub fn prune(options: &Options, named: &[String]) -> Result<Vec<PathBuf>> {
    let is_writing = matches!(options.mode, Mode::Bake | Mode::Force);
    let mut removed = Vec::new();
    for path in baked_levels(&options.out) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        // A folder that was renamed or copied is somebody's work.
        let Some(manifest) =
            Folder::new(&path).manifest()?.filter(|found| found.name.to_lowercase() == name)
        else {
            continue;
        };
        if named.iter().all(|kept| kept.to_lowercase() != name) {
            let access = if is_writing { Access::Write } else { Access::Check };
            let files =
                Outputs::open(Folder::new(&path), &manifest.name, access, || ())?.remove_all()?;
            removed.extend(files.iter().map(|file| path.join(file)));
        }
    }
    Ok(removed)
}
