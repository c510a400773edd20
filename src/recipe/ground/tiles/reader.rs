//! Decodes tiles as they are asked for, and holds the latest few.

use crate::base::raster::Raster;
use crate::read::heights::{self, Metadata, RawLayout, Reading, Samples, Sidecars};
use crate::recipe::{Files, sidecars};
use anyhow::{Error, Result, anyhow};
use glam::USizeVec2;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Bytes of one map that are held, and the fewest and most tiles. Four may meet in one chunk.
const BUDGET: usize = 80 << 20;
const HELD: [usize; 2] = [4, 256];

/// The most files in one map.
pub const MAX_TILES: usize = 1 << 16;

pub struct TileFile {
    pub path: PathBuf,
    /// What a `.vrt` says of it.
    pub outer: Metadata,
}

/// One decoded file of a map.
pub struct MapTile<T> {
    /// What it says of itself. Its `values` are empty.
    pub about: Samples,
    pub pixels: Raster<T>,
}

pub type SharedTile<T> = Arc<MapTile<T>>;

impl<T> MapTile<T> {
    pub fn size(&self) -> USizeVec2 {
        USizeVec2::new(self.pixels.width, self.pixels.height)
    }
}

impl MapTile<f32> {
    pub fn of(mut about: Samples) -> Self {
        Self { pixels: about.values.take(), about }
    }
}

/// What a decoder is given.
pub struct File<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub sidecars: &'a Sidecars,
    /// As in [`Reading`].
    pub raw_of_set: Option<RawLayout>,
    pub outer: &'a Metadata,
}

impl File<'_> {
    pub fn samples(&self, reading: &Reading) -> Result<Samples> {
        let reading =
            Reading { raw_of_set: self.raw_of_set, outer: self.outer.clone(), ..reading.clone() };
        heights::decode(self.path, self.bytes, self.sidecars, &reading)
    }
}

/// Its errors carry on from the file's name.
pub type Decode<T> = Arc<dyn Fn(File) -> Result<MapTile<T>> + Send + Sync>;

type Slot<T> = Arc<OnceLock<Result<SharedTile<T>, String>>>;

pub struct Reader<T> {
    pub files: Arc<dyn Files>,
    tiles: Vec<TileFile>,
    /// How errors start: the place and name of the key.
    subject: String,
    decode: Decode<T>,
    raw: Option<RawLayout>,
    capacity: usize,
    /// By the number of the file. The latest comes last.
    held: Mutex<VecDeque<(usize, Slot<T>)>>,
}

impl<T: Send + Sync> Reader<T> {
    /// Its settings come from the first of the `tiles`.
    pub fn new(
        subject: String,
        files: Arc<dyn Files>,
        decode: Decode<T>,
        tiles: Vec<TileFile>,
    ) -> Result<Self> {
        let reader =
            Self { files, tiles, subject, decode, raw: None, capacity: 1, held: Mutex::default() };
        let first = reader.tile(0)?;
        let capacity = (BUDGET / size_of_val(&first.pixels.values[..])).clamp(HELD[0], HELD[1]);
        Ok(Self { raw: first.about.raw, capacity, ..reader })
    }

    pub fn count(&self) -> usize {
        self.tiles.len()
    }

    /// How many tiles to decode at once.
    pub fn batch(&self) -> usize {
        (self.capacity / 2).max(rayon::current_num_threads())
    }

    pub fn path(&self, file: usize) -> &Path {
        &self.tiles[file].path
    }

    /// `message` carries on from "names".
    pub fn error(&self, message: impl Display) -> Error {
        anyhow!("{}names {message}", self.subject)
    }

    /// `fault` carries on from the names of two files.
    pub fn pair_error(&self, pair: [usize; 2], fault: &str) -> Error {
        let [a, b] = pair.map(|file| self.path(file).display());
        self.error(format_args!("{a} and {b}, which {fault}"))
    }

    pub fn tile(&self, file: usize) -> Result<SharedTile<T>> {
        let slot = {
            let mut held = self.held.lock();
            let found = held.iter().rposition(|(own, _)| *own == file);
            let entry =
                found.and_then(|index| held.remove(index)).unwrap_or((file, Slot::default()));
            if held.len() == self.capacity {
                held.pop_front();
            }
            held.push_back(entry.clone());
            entry.1
        };
        let read = slot.get_or_init(|| {
            alone(|| self.read(file)).map(Arc::new).map_err(|error| format!("{error:#}"))
        });
        read.clone().map_err(|error| {
            self.error(format_args!("{}, which {error}", self.path(file).display()))
        })
    }

    fn read(&self, file: usize) -> Result<MapTile<T>> {
        let TileFile { path, outer } = &self.tiles[file];
        let bytes = &self.files.read(path)?;
        let sidecars = &sidecars(path, bytes, &*self.files)?;
        (self.decode)(File { path, bytes, sidecars, raw_of_set: self.raw, outer })
    }
}

/// Runs work outside the caller's pool. Within it, a decoder's thread could take up a task that waits for
/// the very tile that it is decoding.
fn alone<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let joined = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
