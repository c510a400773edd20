//! The memo of stages that write files. Those files are most of their result.
//!
//! The manifest has a record of each such stage: its key, its files, what it returned, and a seal over all of
//! that. So a stage is kept only if its input, its record and its files are all as they were.

use crate::bake::progress::Timer;
use crate::base::memo::{Key, Memo, Value};
use crate::export::manifest::FileEntry;
use crate::export::paths::Output;
use crate::store::{Folder, Outputs};
use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD as BASE64;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
struct Record<T> {
    key: Key,
    paths: Vec<String>,
    value: T,
    seal: Key,
}

/// What the stages of one bake share.
pub struct Ledger<'a> {
    pub outputs: &'a Outputs,
    pub timer: &'a Timer<'a>,
    /// By the name of each stage.
    records: Mutex<BTreeMap<String, String>>,
}

/// What one stage writes through.
pub struct Writer<'a> {
    pub timer: &'a Timer<'a>,
    ledger: &'a Ledger<'a>,
    name: &'a str,
    files: Mutex<Vec<FileEntry>>,
}

impl<'a> Ledger<'a> {
    pub fn new(outputs: &'a Outputs, timer: &'a Timer) -> Self {
        Self { outputs, timer, records: Mutex::default() }
    }

    /// As [`Memo::try_run`]. No other stage of the bake may have this `name`.
    pub fn run<I: Serialize, T: Value>(
        &self,
        name: &str,
        input: I,
        stage: fn(I, &Writer) -> Result<T>,
    ) -> Result<Arc<T>> {
        Writer { timer: self.timer, ledger: self, name, files: Mutex::default() }
            .try_run(name, input, stage)
    }

    pub fn into_records(self) -> BTreeMap<String, String> {
        self.records.into_inner()
    }
}

impl Writer<'_> {
    pub fn put(&self, output: Output, bytes: &[u8]) -> Result<()> {
        self.put_pieces(output, &[bytes])
    }

    pub fn put_pieces(&self, output: Output, pieces: &[impl AsRef<[u8]> + Sync]) -> Result<()> {
        let file = self.ledger.outputs.put_pieces(output, pieces)?;
        self.files.lock().push(file);
        Ok(())
    }

    /// What this stage returned in the last bake, and the folder that has its files, if that `is_useful`. A
    /// stage may copy from those only what it can show, by a key, that it would make again.
    pub fn earlier<T: Value>(&self, is_useful: impl FnOnce(&T) -> bool) -> Option<(T, &Folder)> {
        let (value, _) = self.read(|record| is_useful(&record.value))?;
        Some((value, self.ledger.outputs.folder()))
    }

    /// The last bake's value and files, if its record `is_wanted` and they are whole.
    fn read<T: Value>(
        &self,
        is_wanted: impl FnOnce(&Record<T>) -> bool,
    ) -> Option<(T, Vec<FileEntry>)> {
        let outputs = self.ledger.outputs;
        let earlier = outputs.earlier()?;
        let bytes = BASE64.decode(earlier.keys.get(self.name)?).ok()?;
        let record: Record<T> = postcard::from_bytes(&bytes).ok().filter(is_wanted)?;
        let listed = |path: &String| {
            let index = earlier.files.binary_search_by(|file| file.path.cmp(path)).ok()?;
            Some(earlier.files[index].clone())
        };
        let files = record.paths.iter().map(listed).collect::<Option<Vec<_>>>()?;
        let is_whole = record.seal == Key::of(&(record.key, &files, &record.value))
            && files.iter().all(|file| outputs.folder().holds(file));
        is_whole.then_some((record.value, files))
    }
}

impl Memo for Writer<'_> {
    fn recall<T: Value>(&self, key: Key) -> Option<Arc<T>> {
        let (value, files) = self.read::<T>(|record| record.key == key)?;
        self.ledger.outputs.keep(files.clone());
        *self.files.lock() = files;
        Some(value.into())
    }

    fn keep<T: Value>(&self, key: Key, value: &Arc<T>) {
        let mut files = self.files.lock();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let paths = files.iter().map(|file| file.path.clone()).collect();
        let record = Record { key, paths, value, seal: Key::of(&(key, &*files, value)) };
        let text = BASE64.encode(postcard::to_stdvec(&record).unwrap_or_default());
        self.ledger.records.lock().insert(self.name.into(), text);
    }
}
