//! A level's cache: one file, with just what its last bake used.

use super::Folder;
use super::disk::replace_file;
use crate::base::math::Key;
use crate::export::paths;
use crate::recipe::Cache;
use anyhow::Result;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

type Entries = BTreeMap<Key, Vec<u8>>;

#[derive(Default)]
pub struct CacheFile {
    earlier: Entries,
    used: Mutex<Entries>,
}

impl CacheFile {
    /// The file starts with a hash of the rest. One that is missing or damaged is empty.
    pub fn read(folder: &Folder) -> Self {
        let bytes = folder.read(paths::CACHE).unwrap_or_default();
        let whole = bytes
            .split_first_chunk()
            .filter(|(hash, rest)| blake3::hash(rest) == blake3::Hash::from_bytes(**hash));
        let earlier = whole.and_then(|(_, rest)| postcard::from_bytes(rest).ok());
        Self { earlier: earlier.unwrap_or_default(), used: Mutex::default() }
    }

    pub fn write(self, folder: &Folder) -> Result<()> {
        let used = self.used.into_inner().unwrap_or_else(PoisonError::into_inner);
        let place = folder.locate(paths::CACHE)?;
        if used.is_empty() {
            drop(std::fs::remove_file(place));
            return Ok(());
        } else if used == self.earlier {
            return Ok(());
        }
        let bytes = postcard::to_stdvec(&used)?;
        replace_file(&place, |file| {
            file.write_all(blake3::hash(&bytes).as_bytes())?;
            Ok(file.write_all(&bytes)?)
        })
    }
}

impl Cache for CacheFile {
    fn get(&self, key: Key) -> Option<Vec<u8>> {
        self.earlier.get(&key).cloned()
    }

    fn put(&self, key: Key, bytes: Vec<u8>) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(key, bytes);
    }
}
