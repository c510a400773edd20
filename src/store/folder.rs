//! A level's folder, as it is found. No path here ever follows a link out of it.

use super::disk::replace_file;
use crate::export::manifest::{self, FileEntry, Manifest};
use crate::export::paths;
use anyhow::{Context, Result, bail, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The folders right under `root` that hold a manifest, in order. Links are passed over.
pub fn baked_levels(root: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut levels: Vec<_> = folders
        .map(|entry| entry.path())
        .filter(|path| path.join(paths::MANIFEST).is_file())
        .collect();
    levels.sort();
    levels
}

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The place of a relative path, unless it climbs out or a folder on the way is a link.
    pub fn locate(&self, path: &str) -> Result<PathBuf> {
        ensure!(paths::stays_inside(path), "{path:?} is not a path inside {}", self.0.display());
        let mut place = self.0.clone();
        for (depth, part) in path.split('/').enumerate() {
            if depth > 0 && place.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
                bail!(
                    "{} is a link or a file, where a folder of outputs belongs; move it away",
                    place.display()
                );
            }
            place.push(part);
        }
        Ok(place)
    }

    /// A plain file, and its length.
    pub(super) fn open(&self, path: &str) -> Option<(File, u64)> {
        let place = self.locate(path).ok()?;
        let found = place.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some((File::open(place).ok()?, found.len()))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self
            .open(path)
            .and_then(|(mut file, _)| std::io::Read::read_to_end(&mut file, &mut bytes).ok());
        read.map(|_| bytes).with_context(|| {
            format!("{} is missing, or is no plain file", self.0.join(path).display())
        })
    }

    /// Writes a file that is then the user's, unless something is there already.
    pub fn offer(&self, path: &str, bytes: &[u8]) -> Result<()> {
        let place = self.locate(path)?;
        if place.symlink_metadata().is_ok() {
            return Ok(());
        }
        replace_file(&place, |file| Ok(file.write_all(bytes)?))
    }

    /// Whether this folder, or one that holds it, has a file of this name.
    pub fn lies_under(&self, name: &str) -> bool {
        let ways = [std::path::absolute(&self.0), fs::canonicalize(&self.0)];
        ways.iter().flatten().flat_map(|way| way.ancestors()).any(|at| at.join(name).is_file())
    }

    /// Whether a file is there, with exactly the listed bytes.
    pub fn holds(&self, entry: &FileEntry) -> bool {
        let Some((file, _)) = self.open(&entry.path).filter(|&(_, length)| length == entry.bytes)
        else {
            return false;
        };
        blake3::Hasher::new()
            .update_reader(file)
            .is_ok_and(|hasher| manifest::hash_text(hasher) == entry.hash)
    }

    /// `None` if there is none, or it is damaged. A newer one is an error.
    pub fn manifest(&self) -> Result<Option<Manifest>> {
        let Ok(bytes) = self.read(paths::MANIFEST) else { return Ok(None) };
        Manifest::parse(&bytes)
            .map_err(|error| anyhow::anyhow!("{} {error}", self.0.join(paths::MANIFEST).display()))
    }

    /// The files that an unfinished bake may have left, if there was one.
    pub fn journal(&self) -> Option<Vec<FileEntry>> {
        self.read(paths::JOURNAL)
            .ok()
            .map(|bytes| serde_json::from_slice(&bytes).unwrap_or_default())
    }

    /// Each way in which the folder is not what its manifest says.
    pub fn faults(&self, manifest: &Manifest) -> impl Iterator<Item = String> {
        let unfinished = self.journal().map(|_| "a bake was stopped part way".to_owned());
        let altered = manifest.files.iter().filter(|file| !self.holds(file));
        unfinished.into_iter().chain(
            altered.map(|file| format!("{} is missing or altered", file.path.escape_debug())),
        )
    }
}
