//! The files that a level reads.

use super::scratch;
use crate::base::memory::note_shortage;
use crate::base::raster::Pixels;
use crate::recipe::Files;
use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// A map of more pixels is kept in a temporary file.
const MOST_HELD: usize = 8193 * 8193;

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
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<Notes>>);

#[derive(Default)]
struct Notes {
    stamps: BTreeMap<PathBuf, Stamp>,
    failure: Option<anyhow::Error>,
}

impl Disk {
    /// Each path that was read or missed, as it was just before.
    pub fn stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        self.0.lock().stamps.clone()
    }

    /// Whether any of those is no longer as it was.
    pub fn has_changed(&self) -> bool {
        self.stamps().iter().any(|(path, &stamp)| Stamp::of(path) != stamp)
    }

    /// How a path was when it was first asked for.
    fn first_stamp(&self, path: &Path) -> Stamp {
        *self.0.lock().stamps.entry(path.into()).or_insert_with(|| Stamp::of(path))
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<Vec<u8>>> {
        let first = self.first_stamp(path);
        let unreadable = |error: std::io::Error| match error.kind() {
            ErrorKind::NotFound => anyhow!("does not exist; check the path"),
            ErrorKind::OutOfMemory => {
                note_shortage();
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

    fn matching(&self, pattern: &str) -> Vec<PathBuf> {
        let options =
            glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        // A broken link, or a folder that cannot be listed, is kept so that reading it says what is wrong.
        let found = glob::glob_with(pattern, options).into_iter().flatten();
        found
            .filter_map(|entry| match entry {
                Ok(path) => (!path.is_dir()).then_some(path),
                Err(error) => Some(error.path().into()),
            })
            .collect()
    }

    fn has_read(&self, path: &Path) -> bool {
        self.0.lock().stamps.contains_key(path)
    }

    fn length(&self, path: &Path) -> u64 {
        fs::metadata(path).map_or(0, |found| found.len())
    }

    fn stow(&self, map: Pixels<f32>) -> Pixels<f32> {
        let files = self.clone();
        let large = map.held().filter(|raster| raster.values.len() > MOST_HELD);
        // Without room for the file, it stays where it is.
        large
            .and_then(|raster| scratch::paged(raster, move |error| files.fail(error)).ok())
            .unwrap_or(map)
    }

    fn shared(&self) -> Arc<dyn Files> {
        Arc::new(self.clone())
    }

    fn fail(&self, error: anyhow::Error) {
        self.0.lock().failure.get_or_insert(error);
    }

    fn check(&self) -> Result<()> {
        self.0.lock().failure.take().map_or(Ok(()), Err)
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
