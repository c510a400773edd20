//! Files that are written together outside any level's folder, such as the pages of an atlas.

use super::disk::replace_file;
use super::folder::Folder;
use crate::export::manifest::FileEntry;
use crate::write;
use anyhow::{Context, Result};
use std::fs;

/// Writes some files, by their names, and removes those that the last set of this `stem` had and this one
/// lacks, unless they have been altered. A hidden file beside them lists the set.
pub fn replace_set(folder: &Folder, stem: &str, files: &[(String, Vec<u8>)]) -> Result<()> {
    let list = format!(".{stem}.snowbake");
    let put = |name: &str, bytes: &[u8]| {
        replace_file(&folder.path().join(name), |file| Ok(file.write_all(bytes)?))
    };
    let earlier = folder
        .read(&list)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Vec<FileEntry>>(&bytes).ok());
    // The list may have been doctored, so only a name that this set could have had counts.
    let is_left_over = |file: &&FileEntry| {
        file.path.starts_with(stem)
            && !file.path.contains('/')
            && files.iter().all(|(name, _)| *name != file.path)
    };
    files.iter().try_for_each(|(name, bytes)| put(name, bytes))?;
    for file in earlier.iter().flatten().filter(is_left_over).filter(|file| folder.holds(file)) {
        let place = folder.locate(&file.path)?;
        fs::remove_file(&place).with_context(|| format!("cannot remove {}", place.display()))?;
    }
    let entries: Vec<_> = files.iter().map(|(name, bytes)| FileEntry::of(name, &[bytes])).collect();
    put(&list, &write::json(&entries)?)
}
