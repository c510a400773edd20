//! The folder that a pack is mirrored in. A list in its work folder says which files are those of which model.
//!
//! A file is listed before it is written, and until it has been removed, so a bake that is stopped leaves no stranger.

use super::disk::replace_file;
use super::{Access, Folder};
use crate::export::manifest::FileEntry;
use crate::export::paths::{LOCK, MIRROR_LIST, WORK_FOLDER};
use crate::write;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::{self, File};

pub struct MirrorFolder {
    folder: Folder,
    access: Access,
    /// By the model's own path.
    listed: BTreeMap<String, Vec<FileEntry>>,
    _lock: Option<File>,
}

impl MirrorFolder {
    /// Waits for any other bake that writes there.
    pub fn open(folder: Folder, access: Access) -> Result<Self> {
        let lock = || -> Result<File> {
            fs::create_dir_all(folder.path().join(WORK_FOLDER))?;
            let file = File::options().create(true).append(true).open(folder.locate(LOCK)?)?;
            file.lock()?;
            Ok(file)
        };
        let lock = (access != Access::Check).then(lock).transpose();
        let lock = lock.with_context(|| format!("cannot write in {}", folder.path().display()))?;
        let listed =
            folder.read(MIRROR_LIST).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        Ok(Self { folder, access, listed: listed.unwrap_or_default(), _lock: lock })
    }

    pub fn models(&self) -> Vec<String> {
        self.listed.keys().cloned().collect()
    }

    /// Makes these all the files of a model. Returns the paths that change, or under a check would.
    pub fn put(&mut self, model: &str, files: &[(String, Vec<u8>)]) -> Result<Vec<String>> {
        let entries: Vec<_> =
            files.iter().map(|(path, bytes)| FileEntry::of(path, &[bytes])).collect();
        let earlier = self.listed.get(model).cloned().unwrap_or_default();
        let is_listed = |path: &str, but: Option<&str>| {
            let lists = self.listed.iter().filter(|(owner, _)| Some(owner.as_str()) != but);
            lists.flat_map(|(_, files)| files).any(|file| file.path == path)
        };
        let mut changed = Vec::new();
        for (file, _) in files.iter().zip(&entries).filter(|(_, entry)| !self.folder.holds(entry)) {
            let place = self.folder.locate(&file.0)?;
            ensure!(
                self.access != Access::Write
                    || place.symlink_metadata().is_err()
                    || is_listed(&file.0, None),
                "{} is not from an earlier bake; move it away, or replace it with --force",
                place.display()
            );
            changed.push((place, file));
        }
        // One that has been altered is somebody's work.
        let is_stale = |file: &&FileEntry| {
            entries.iter().all(|own| own.path != file.path)
                && !is_listed(&file.path, Some(model))
                && self.folder.holds(file)
        };
        let stale: Vec<_> = earlier.iter().filter(is_stale).map(|file| file.path.clone()).collect();
        let paths = changed.iter().map(|(_, file)| file.0.clone()).chain(stale.clone()).collect();
        if self.access == Access::Check || (changed.is_empty() && entries == earlier) {
            return Ok(paths);
        }
        self.list(model, [&earlier[..], &entries].concat())?;
        for (place, (_, bytes)) in changed {
            replace_file(&place, |file| Ok(file.write_all(bytes)?))?;
        }
        for path in stale {
            let place = self.folder.locate(&path)?;
            fs::remove_file(&place)
                .with_context(|| format!("cannot remove {}", place.display()))?;
            place
                .ancestors()
                .skip(1)
                .take(path.matches('/').count())
                .for_each(|folder| drop(fs::remove_dir(folder)));
        }
        self.list(model, entries).map(|()| paths)
    }

    fn list(&mut self, model: &str, files: Vec<FileEntry>) -> Result<()> {
        self.listed.insert(model.into(), files);
        self.listed.retain(|_, files| !files.is_empty());
        replace_file(&self.folder.locate(MIRROR_LIST)?, |file| {
            Ok(file.write_all(&write::json(&self.listed)?)?)
        })
    }
}
