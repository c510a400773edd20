//! A level's folder. Files are staged, and only a bake that made them all moves them into place.

use crate::formats::manifest::{FileEntry, Manifest};
use crate::{formats, paths};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Takes files from any thread.
pub struct Outputs {
    folder: PathBuf,
    /// By path in lower case, since two paths that differ only in case are one on some systems.
    staged: Mutex<BTreeMap<String, FileEntry>>,
    _lock: File,
}

impl Outputs {
    pub fn open(folder: &Path) -> Result<Self> {
        let work = folder.join(paths::WORK_FOLDER);
        let lock = fs::create_dir_all(&work).and_then(|()| File::create(work.join("lock")));
        let lock = lock.with_context(|| {
            format!("cannot write in {}; choose another folder with -o", folder.display())
        })?;
        lock.lock()?;
        Ok(Self { folder: folder.into(), staged: Mutex::default(), _lock: lock })
    }

    fn staged(&self) -> MutexGuard<'_, BTreeMap<String, FileEntry>> {
        self.staged.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn temporary(&self, path: &str) -> PathBuf {
        self.folder.join(paths::WORK_FOLDER).join(&blake3::hash(path.as_bytes()).to_hex()[..32])
    }

    /// Stages the file at `path`, which is relative to the level's folder.
    pub fn put(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.put_pieces(path, &[bytes])
    }

    pub fn put_pieces(&self, path: &str, pieces: &[impl AsRef<[u8]>]) -> Result<()> {
        let mut hasher = blake3::Hasher::new();
        for piece in pieces {
            hasher.update(piece.as_ref());
        }
        let entry = FileEntry {
            path: path.into(),
            bytes: hasher.count(),
            hash: format!("blake3:{}", hasher.finalize()),
        };
        ensure!(
            self.staged().insert(path.to_lowercase(), entry).is_none(),
            "two outputs would share the path {path}"
        );
        let write = || {
            let mut file = BufWriter::new(File::create(self.temporary(path))?);
            pieces.iter().try_for_each(|piece| file.write_all(piece.as_ref()))?;
            file.flush()
        };
        write().with_context(|| format!("cannot write {}", self.folder.join(path).display()))
    }

    /// What has been staged, in order of path.
    pub fn files(&self) -> Vec<FileEntry> {
        let mut files: Vec<_> = self.staged().values().cloned().collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Moves the staged files into place, and the manifest last.
    pub fn commit(self, manifest: &Manifest) -> Result<()> {
        self.put(paths::MANIFEST, &formats::json(manifest)?)?;
        for path in manifest.files.iter().map(|file| file.path.as_str()).chain([paths::MANIFEST]) {
            let target = self.folder.join(path);
            let moved = target
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::rename(self.temporary(path), &target));
            moved.with_context(|| format!("cannot write {}", target.display()))?;
        }
        Ok(())
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        for file in self.files() {
            // After a commit there is nothing to remove.
            let _ = fs::remove_file(self.temporary(&file.path));
        }
    }
}
