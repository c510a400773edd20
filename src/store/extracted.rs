//! The copies of a GLB's pictures that Godot makes beside it, which would outlive it.

use super::Folder;
use crate::write::godot::import;
use anyhow::{Context, Result};
use std::collections::BTreeSet;
use std::fs;

/// Removes those of the outputs that are `going`, of `all` that the folder has had. A copy of a picture in
/// `STEM.glb` is named `STEM_PICTURE`. One that has been altered is somebody's work, and stays.
pub fn remove(folder: &Folder, going: &BTreeSet<&str>, all: &BTreeSet<&str>) -> Result<()> {
    let meshes = going.iter().filter(|path| path.ends_with(".glb"));
    let parents: BTreeSet<_> =
        meshes.map(|path| &path[..path.rfind('/').map_or(0, |slash| slash + 1)]).collect();
    for parent in parents {
        for entry in fs::read_dir(folder.path().join(parent)).into_iter().flatten().flatten() {
            let path = format!("{parent}{}", entry.file_name().to_string_lossy());
            let mut meshes = path.rmatch_indices('_').map(|(at, _)| format!("{}.glb", &path[..at]));
            let Some(mesh) = meshes.find(|mesh| all.contains(mesh.as_str())) else { continue };
            let settings = import::path_of(&path);
            let is_copy = || {
                let [whole, picture] = [&mesh, &path].map(|path| folder.read(path).ok());
                whole.zip(picture).is_some_and(|(whole, picture)| {
                    memchr::memmem::find(&whole, &picture).is_some()
                })
            };
            if going.contains(mesh.as_str())
                && !all.contains(path.as_str())
                && folder.open(&settings).is_some()
                && is_copy()
            {
                for path in [path, settings] {
                    let place = folder.locate(&path)?;
                    fs::remove_file(&place)
                        .with_context(|| format!("cannot remove {}", place.display()))?;
                }
            }
        }
    }
    Ok(())
}
