//! Decodes tiles as they are asked for, and holds the latest few.

use crate::base::raster::{Pixel, Raster};
use crate::read::heights::{RawLayout, Samples, Sidecars};
use crate::recipe::{Files, sidecars};
use anyhow::{Error, Result, anyhow};
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Bytes of one map that are held, and the fewest and most tiles. Four may meet in one chunk.
const BUDGET: usize = 96 << 20;
const HELD: [usize; 2] = [4, 256];

/// One decoded file of a map.
pub struct MapTile<T> {
    /// What it says of itself. Its `values` are empty.
    pub about: Samples,
    pub pixels: Raster<T>,
    /// The lowest and highest pixel, if they are numbers.
    pub range: (f32, f32),
}

/// What a decoder is given.
pub struct File<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub sidecars: &'a Sidecars,
    /// That of the first tile, since a flat one could be taken for any.
    pub raw: Option<RawLayout>,
}

/// Its errors carry on from the file's name.
pub type Decode<T> = Arc<dyn Fn(File) -> Result<MapTile<T>> + Send + Sync>;

type Slot<T> = Arc<OnceLock<Result<Arc<MapTile<T>>, String>>>;

pub struct Reader<T> {
    pub files: Arc<dyn Files>,
    /// How errors start: the place and name of the key.
    subject: String,
    decode: Decode<T>,
    raw: Option<RawLayout>,
    capacity: usize,
    /// The latest comes last.
    held: Mutex<VecDeque<(PathBuf, Slot<T>)>>,
}

impl<T: Pixel> Reader<T> {
    /// Its settings come from the `first` tile.
    pub fn new(
        subject: String,
        files: Arc<dyn Files>,
        decode: Decode<T>,
        first: &Path,
    ) -> Result<Self> {
        let reader =
            Self { files, subject, decode, raw: None, capacity: 1, held: Mutex::default() };
        let tile = reader.tile(first)?;
        let capacity = (BUDGET / size_of_val(&tile.pixels.values[..])).clamp(HELD[0], HELD[1]);
        Ok(Self { raw: tile.about.raw, capacity, ..reader })
    }

    /// `message` carries on from "names".
    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}names {message}", self.subject)
    }

    pub fn tile(&self, path: &Path) -> Result<Arc<MapTile<T>>> {
        let slot = {
            let mut held = self.held.lock();
            let found = held.iter().rposition(|(own, _)| own.as_os_str() == path.as_os_str());
            let entry = found
                .and_then(|index| held.remove(index))
                .unwrap_or_else(|| (path.into(), Slot::default()));
            if held.len() == self.capacity {
                held.pop_front();
            }
            held.push_back(entry.clone());
            entry.1
        };
        let read = slot.get_or_init(|| {
            alone(|| self.read(path)).map(Arc::new).map_err(|error| format!("{error:#}"))
        });
        read.clone().map_err(|error| self.error(format_args!("{}, which {error}", path.display())))
    }

    fn read(&self, path: &Path) -> Result<MapTile<T>> {
        let bytes = &self.files.read(path)?;
        let sidecars = &sidecars(path, bytes, &*self.files)?;
        (self.decode)(File { path, bytes, sidecars, raw: self.raw })
    }
}

/// Runs work outside the caller's pool. Within it, a decoder's thread could take up a task that waits for
/// the very tile that it is decoding.
fn alone<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
