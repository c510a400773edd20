//! Brings a level's folder in step with a bake.
//!
//! Files that differ are staged in the work folder. Only a bake that made them all touches the
//! outputs: it writes a journal of what is its own, removes what is stale, moves the new files into
//! place and the manifest last, and drops the journal. Stopped at any point, every file is whole.

use super::{Folder, extracted};
use crate::export::manifest::{FileEntry, Manifest};
use crate::export::paths::{self, Output};
use crate::write;
use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const TEMPORARY: &str = "tmp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Only notes what would change.
    Check,
    Write,
    /// Also replaces files that are not its own.
    Force,
}

/// Takes files from any thread.
pub struct Outputs {
    folder: Folder,
    /// The level's name.
    name: String,
    access: Access,
    earlier: Option<Manifest>,
    /// What earlier bakes made, by path in lower case: two paths that differ only in case are one on
    /// some systems.
    owned: BTreeMap<String, Vec<FileEntry>>,
    /// What this bake has made, by path in lower case, and whether it differs from what is there.
    made: Mutex<BTreeMap<String, (FileEntry, bool)>>,
    _lock: Option<File>,
}

impl Outputs {
    /// Waits for any other bake of the folder to end, calling `waiting` first.
    pub fn open(
        folder: Folder,
        name: &str,
        access: Access,
        waiting: impl FnOnce(),
    ) -> Result<Self> {
        let unwritable = || {
            format!(
                "cannot write in {}; make it writable, or choose another folder with -o",
                folder.path().display()
            )
        };
        let place = folder.locate(paths::LOCK)?;
        ensure!(
            place.symlink_metadata().map_or(true, |found| found.is_file()),
            "{} is no plain file; remove it",
            place.display()
        );
        let lock = if access == Access::Check {
            File::open(place).ok()
        } else {
            fs::create_dir_all(folder.path().join(paths::WORK_FOLDER)).with_context(unwritable)?;
            Some(
                File::options()
                    .create(true)
                    .truncate(false)
                    .write(true)
                    .open(place)
                    .with_context(unwritable)?,
            )
        };
        if let Some(lock) = &lock {
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    lock.lock()?;
                }
                other => {
                    other.with_context(|| format!("cannot lock {}", folder.path().display()))?
                }
            }
        }
        let earlier = folder.manifest()?;
        let claimed = earlier
            .iter()
            .flat_map(|manifest| manifest.files.clone())
            .chain(folder.journal().into_iter().flatten());
        let mut owned = BTreeMap::<_, Vec<_>>::new();
        claimed.for_each(|file| owned.entry(file.path.to_lowercase()).or_default().push(file));
        let name = name.into();
        let outputs =
            Self { folder, name, access, earlier, owned, made: Mutex::default(), _lock: lock };
        outputs.remove_temporaries();
        Ok(outputs)
    }

    /// The manifest, if it is of this digest and the folder is just as it says.
    pub fn fresh(&self, digest: &str) -> Option<&Manifest> {
        let is_whole = |manifest: &&Manifest| {
            manifest.stats.bytes == manifest.bytes()
                && self.folder.faults(manifest).next().is_none()
        };
        self.earlier
            .as_ref()
            .filter(|manifest| self.access != Access::Force && manifest.digest == digest)
            .filter(is_whole)
    }

    /// The last bake's manifest, if any of its work may be kept.
    pub fn earlier(&self) -> Option<&Manifest> {
        self.earlier.as_ref().filter(|_| self.access != Access::Force)
    }

    /// Counts files that the folder holds among this bake's.
    pub fn keep(&self, files: Vec<FileEntry>) {
        self.made
            .lock()
            .extend(files.into_iter().map(|file| (file.path.to_lowercase(), (file, false))));
    }

    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// Stages a file.
    pub fn put_pieces(
        &self,
        output: Output,
        pieces: &[impl AsRef<[u8]> + Sync],
    ) -> Result<FileEntry> {
        self.put_at(&output.path(&self.name), pieces)
    }

    fn put_at(&self, path: &str, pieces: &[impl AsRef<[u8]> + Sync]) -> Result<FileEntry> {
        let key = path.to_lowercase();
        let place = self.folder.locate(path)?;
        let found = place.symlink_metadata().ok();
        let owners = self.owned.get(&key);
        let describe = || FileEntry::of(path, pieces);
        let stage = || if self.access == Access::Check { Ok(()) } else { self.stage(path, pieces) };
        let (entry, differs) = match found {
            None => {
                let (entry, staged) = rayon::join(describe, stage);
                staged.map(|()| (entry, true))?
            }
            Some(found) => {
                let entry = describe();
                let differs = !self.folder.holds(&entry)
                    || owners.is_some_and(|owners| owners.iter().any(|file| file.path != path));
                let is_own = found.is_file()
                    && (owners.is_some()
                        || (path == paths::MANIFEST
                            && (self.earlier.is_some() || self.is_damaged_manifest())));
                if found.is_dir() {
                    bail!("{} is a folder, where an output belongs; move it away", place.display());
                } else if differs && !is_own && self.access == Access::Write {
                    bail!(
                        "{} is not from an earlier bake; move it away, or replace it with --force",
                        place.display()
                    );
                }
                if differs {
                    stage()?;
                }
                (entry, differs)
            }
        };
        ensure!(
            self.made.lock().insert(key, (entry.clone(), differs)).is_none(),
            "two outputs would share the path {path}"
        );
        Ok(entry)
    }

    /// A manifest that no longer parses is still a bake's own if it starts as they all do.
    fn is_damaged_manifest(&self) -> bool {
        self.folder.read(paths::MANIFEST).is_ok_and(|bytes| Manifest::starts(&bytes))
    }

    fn temporary(&self, path: &str) -> PathBuf {
        let name = format!("{}.{TEMPORARY}", &blake3::hash(path.as_bytes()).to_hex()[..32]);
        self.folder.path().join(paths::WORK_FOLDER).join(name)
    }

    fn stage(&self, path: &str, pieces: &[impl AsRef<[u8]>]) -> Result<()> {
        let write = || {
            let mut file = BufWriter::new(File::create_new(self.temporary(path))?);
            pieces.iter().try_for_each(|piece| file.write_all(piece.as_ref()))?;
            file.flush()
        };
        write().with_context(|| format!("cannot write {}", self.folder.path().join(path).display()))
    }

    fn move_into_place(&self, path: &str) -> Result<()> {
        let place = self.folder.locate(path)?;
        let moved = place
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::rename(self.temporary(path), &place));
        moved.with_context(|| format!("cannot write {}", place.display()))
    }

    /// What has been put, in order of path.
    pub fn files(&self) -> Vec<FileEntry> {
        let mut files: Vec<_> = self.made.lock().values().map(|(entry, _)| entry.clone()).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// What earlier bakes made and this one does not. A manifest may have been doctored, so only a
    /// path that this level could have made counts.
    fn stale(&self, manifest: &Manifest) -> Vec<&FileEntry> {
        let kept: BTreeSet<&str> = manifest.files.iter().map(|file| file.path.as_str()).collect();
        let names = [Some(&manifest.name), self.earlier.as_ref().map(|earlier| &earlier.name)];
        let could_be_ours =
            |path: &str| names.iter().flatten().any(|name| paths::is_output_of(name, path));
        self.owned
            .values()
            .flatten()
            .filter(|file| !kept.contains(file.path.as_str()) && could_be_ours(&file.path))
            .collect()
    }

    /// Each way in which committing would change the folder, the manifest's digest and keys aside.
    pub fn changes(&self, manifest: &Manifest) -> Vec<String> {
        let mut changes: Vec<String> = self
            .made
            .lock()
            .values()
            .filter(|(_, differs)| *differs)
            .map(|(file, _)| file.path.clone())
            .collect();
        changes.extend(
            self.stale(manifest)
                .into_iter()
                .filter(|file| self.folder.holds(file))
                .map(|file| file.path.clone()),
        );
        let redigested = self.earlier.clone().map(|earlier| Manifest {
            digest: manifest.digest.clone(),
            keys: manifest.keys.clone(),
            ..earlier
        });
        if redigested.as_ref() != Some(manifest) || self.folder.journal().is_some() {
            changes.push(paths::MANIFEST.into());
        }
        changes
    }

    pub fn commit(&self, manifest: &Manifest) -> Result<()> {
        self.put_at(paths::MANIFEST, &[write::json(manifest)?])?;
        let made = self.made.lock().clone();
        let journal: Vec<&FileEntry> =
            self.owned.values().flatten().chain(made.values().map(|(file, _)| file)).collect();
        self.stage(paths::JOURNAL, &[write::json(&journal)?])?;
        self.move_into_place(paths::JOURNAL)?;

        self.remove(self.stale(manifest))?;
        let paths = manifest.files.iter().map(|file| file.path.as_str()).chain([paths::MANIFEST]);
        paths
            .filter(|path| made[&path.to_lowercase()].1)
            .try_for_each(|path| self.move_into_place(path))?;
        Ok(fs::remove_file(self.folder.locate(paths::JOURNAL)?)?)
    }

    fn remove(&self, files: Vec<&FileEntry>) -> Result<()> {
        // One that has been changed since is somebody's work.
        let whole = files.iter().filter(|file| self.folder.holds(file));
        let mut going: BTreeSet<_> = whole.map(|file| file.path.as_str()).collect();
        let all = self.owned.values().flatten().map(|file| file.path.as_str()).collect();
        extracted::remove(&self.folder, &going, &all)?;
        for file in files {
            let Ok(place) = self.folder.locate(&file.path) else { continue };
            if going.remove(file.path.as_str()) && place.exists() {
                fs::remove_file(&place)
                    .with_context(|| format!("cannot remove {}", place.display()))?;
            }
            let emptied = place.ancestors().skip(1).take(file.path.matches('/').count());
            emptied.for_each(|folder| drop(fs::remove_dir(folder)));
        }
        Ok(())
    }

    /// Removes the level, but for files that were altered or are not its own, and returns the paths that
    /// go. A check only returns them.
    pub fn remove_all(self) -> Result<Vec<String>> {
        let Some(earlier) = &self.earlier else { return Ok(Vec::new()) };
        let own = self.stale(&Manifest { files: Vec::new(), ..earlier.clone() });
        let whole = own.iter().filter(|file| self.folder.holds(file)).map(|file| file.path.clone());
        let removed =
            whole.collect::<BTreeSet<_>>().into_iter().chain([paths::MANIFEST.into()]).collect();
        if self.access != Access::Check {
            self.remove(own)?;
            for path in [paths::CACHE, paths::JOURNAL, paths::MANIFEST, paths::LOCK]
                .map(|path| self.folder.locate(path))
            {
                let place = path?;
                if place.exists() {
                    fs::remove_file(&place)
                        .with_context(|| format!("cannot remove {}", place.display()))?;
                }
            }
            // These stay if anything is left in them.
            drop(fs::remove_dir(self.folder.path().join(paths::WORK_FOLDER)));
            drop(fs::remove_dir(self.folder.path()));
        }
        Ok(removed)
    }

    /// They are this bake's, or were left by one that was killed.
    fn remove_temporaries(&self) {
        let entries = fs::read_dir(self.folder.path().join(paths::WORK_FOLDER))
            .into_iter()
            .flatten()
            .flatten();
        let is_temporary = |path: &Path| {
            self.access != Access::Check && path.extension().is_some_and(|found| found == TEMPORARY)
        };
        entries
            .map(|entry| entry.path())
            .filter(|path| is_temporary(path))
            .for_each(|path| drop(fs::remove_file(path)));
    }
}

impl Drop for Outputs {
    fn drop(&mut self) {
        self.remove_temporaries();
    }
}
