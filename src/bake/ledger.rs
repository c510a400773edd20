//! Keeps the work of the last bake whose key still stands.
//!
//! The manifest has a record of each piece: its files, its figures, and a seal over those and its key. So a
//! piece is kept only if its inputs, its record and its files are all as they were.

use crate::base::math::{Key, KeyHasher};
use crate::export::manifest::FileEntry;
use crate::store::Outputs;
use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

#[derive(Serialize, Deserialize)]
struct Record {
    seal: Key,
    paths: Vec<String>,
    figures: Vec<u8>,
}

pub struct Ledger<'a> {
    pub outputs: &'a Outputs,
    records: Mutex<BTreeMap<String, String>>,
}

/// An earlier piece of work, whose files are whole.
pub struct Recalled<T> {
    pub figures: T,
    files: Vec<FileEntry>,
    name: String,
    record: String,
}

fn seal(key: Key, files: &[FileEntry], figures: &[u8]) -> Key {
    KeyHasher::new().settings((key, files)).data(figures).finish()
}

impl<'a> Ledger<'a> {
    pub fn new(outputs: &'a Outputs) -> Self {
        Self { outputs, records: Mutex::default() }
    }

    pub fn recall<T: DeserializeOwned>(&self, name: &str, key: Key) -> Option<Recalled<T>> {
        let earlier = self.outputs.earlier()?;
        let text = earlier.keys.get(name)?;
        let record: Record = postcard::from_bytes(&BASE64.decode(text).ok()?).ok()?;
        let listed = |path: &String| {
            let index = earlier.files.binary_search_by(|file| file.path.cmp(path)).ok()?;
            Some(earlier.files[index].clone())
        };
        let files = record.paths.iter().map(listed).collect::<Option<Vec<_>>>()?;
        let stands = record.seal == seal(key, &files, &record.figures)
            && files.iter().all(|file| self.outputs.folder().holds(file));
        let figures = stands.then(|| postcard::from_bytes(&record.figures).ok())??;
        Some(Recalled { figures, files, name: name.into(), record: text.clone() })
    }

    /// Makes it part of this bake, as it is.
    pub fn keep<T>(&self, Recalled { figures, files, name, record }: Recalled<T>) -> T {
        self.outputs.keep(files);
        self.note(name, record);
        figures
    }

    /// Records work that was done. Of `paths`, those that it did not write are passed over.
    pub fn record(
        &self,
        name: &str,
        key: Key,
        paths: impl IntoIterator<Item = String>,
        figures: &impl Serialize,
    ) -> Result<()> {
        let files: Vec<_> = paths.into_iter().filter_map(|path| self.outputs.file(&path)).collect();
        let figures = postcard::to_stdvec(figures)?;
        let seal = seal(key, &files, &figures);
        let record =
            Record { seal, paths: files.into_iter().map(|file| file.path).collect(), figures };
        self.note(name.into(), BASE64.encode(postcard::to_stdvec(&record)?));
        Ok(())
    }

    /// Keeps a stage or runs it. Nothing else may write meanwhile.
    pub fn stage<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        key: Key,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(recalled) = self.recall(name, key) {
            return Ok(self.keep(recalled));
        }
        let paths = || self.outputs.files().into_iter().map(|file| file.path);
        let before: BTreeSet<String> = paths().collect();
        let figures = work()?;
        self.record(name, key, paths().filter(|path| !before.contains(path)), &figures)?;
        Ok(figures)
    }

    fn note(&self, name: String, record: String) {
        self.records.lock().unwrap_or_else(PoisonError::into_inner).insert(name, record);
    }

    pub fn into_records(self) -> BTreeMap<String, String> {
        self.records.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
