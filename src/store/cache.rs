//! A level's cache: one file, with just the values that its last bake kept.
//!
//! Each entry is its key, its length, its hash and its bytes. One is read only when it is asked for, and one
//! that is damaged is passed over.

use super::Folder;
use super::disk::replace_file;
use crate::base::memo::{Key, Memory};
use crate::export::paths;
use anyhow::Result;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

/// Lets a bake that begins recall what the last one stored.
pub fn open(folder: Folder, memory: &mut Memory) {
    let mut entries = BTreeMap::new();
    if let Some((mut file, _)) = folder.open(paths::CACHE) {
        while let Some((key, entry)) = next_entry(&mut file) {
            entries.insert(key, entry);
        }
    }
    memory.begin(Box::new(move |key| {
        let &Entry { start, length, hash } = entries.get(&key)?;
        let (mut file, _) = folder.open(paths::CACHE)?;
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))
            .and_then(|_| file.take(length).read_to_end(&mut bytes))
            .ok()?;
        (hash_of(key, &bytes) == hash).then_some(bytes)
    }));
}

/// Where a value's bytes lie in the file.
struct Entry {
    start: u64,
    length: u64,
    hash: [u8; 32],
}

fn next_entry(file: &mut File) -> Option<(Key, Entry)> {
    let (mut key, mut length, mut hash) = ([0; 16], [0; 8], [0; 32]);
    [&mut key[..], &mut length, &mut hash]
        .into_iter()
        .try_for_each(|part| file.read_exact(part))
        .ok()?;
    let start = file.stream_position().ok()?;
    let length = u64::from_le_bytes(length);
    file.seek_relative(length.try_into().ok()?).ok()?;
    Some((Key(key), Entry { start, length, hash }))
}

fn hash_of(key: Key, bytes: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update(bytes).update(&key.0).finalize()
}

pub fn write(folder: &Folder, memory: &Memory) -> Result<()> {
    let place = folder.locate(paths::CACHE)?;
    if memory.is_empty() {
        drop(std::fs::remove_file(place));
        return Ok(());
    }
    replace_file(&place, |file| {
        memory.encoded().try_for_each(|(key, bytes)| {
            let bytes = bytes?;
            let (length, hash) = ((bytes.len() as u64).to_le_bytes(), hash_of(key, &bytes));
            let parts = [&key.0[..], &length, hash.as_bytes(), &bytes];
            Ok(parts.into_iter().try_for_each(|part| file.write_all(part))?)
        })
    })
}
