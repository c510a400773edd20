//! The files that a level reads.

use crate::recipe::Files;
use anyhow::{Context, Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

/// What changes when a file is saved. `None` where there is no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(Option<(u64, Option<SystemTime>)>);

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self(fs::metadata(path).ok().map(|found| (found.len(), found.modified().ok())))
    }

    pub fn exists(self) -> bool {
        self.0.is_some()
    }
}

/// The file system as one level's recipe sees it. It remembers what was asked for.
#[derive(Default)]
pub struct Disk(Mutex<BTreeMap<PathBuf, Stamp>>);

impl Disk {
    /// Each path that was read or missed, as it was just before.
    pub fn into_stamps(self) -> BTreeMap<PathBuf, Stamp> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// How a path was when it was first asked for.
    fn first_stamp(&self, path: &Path) -> Stamp {
        let mut stamps = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *stamps.entry(path.into()).or_insert_with(|| Stamp::of(path))
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        let first = self.first_stamp(path);
        let unreadable = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => anyhow!("does not exist; check the path"),
            ErrorKind::OutOfMemory => {
                anyhow!("is too large for the memory that is free; compress it, or scale it down")
            }
            _ => anyhow!("cannot be read: {error}"),
        };
        // A pipe or a device could be read for ever.
        ensure!(fs::metadata(path).map_err(unreadable)?.is_file(), "is not a plain file; name one");
        let bytes = fs::read(path).map_err(unreadable)?;
        // Otherwise the digest could be of one version and the outputs of another.
        ensure!(Stamp::of(path) == first, "changed during the bake; bake again");
        Ok(Arc::new(bytes))
    }

    fn exists(&self, path: &Path) -> bool {
        self.first_stamp(path).exists()
    }

    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| path.into())
    }
}

/// Writes a file whole or not at all.
pub fn replace_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let temporary = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let attempt = || -> Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = BufWriter::new(File::create(&temporary)?);
        write(&mut file)?;
        file.flush()?;
        Ok(fs::rename(&temporary, path)?)
    };
    attempt()
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
        .with_context(|| format!("cannot write {}", path.display()))
}
