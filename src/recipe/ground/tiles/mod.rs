//! A map that is one file, or many tiles.
//!
//! Tiles that make a small map are joined in memory. Those of a large one, or of a region, are checked
//! once and then read again whenever their pixels are needed.

mod mosaic;
mod names;
mod placed;
mod reader;
mod seams;

pub use mosaic::Found;
pub use names::find;
pub use reader::{File, MapTile};

use crate::base::raster::{Pixel, Pixels, Raster, Rect};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::Integer;
use crate::read::heights::{self, Georeference, Reading, Samples};
use crate::recipe::{Files, read_as, sidecars};
use anyhow::Result;
use bytemuck::Pod;
use mosaic::Mosaic;
use parking_lot::Mutex;
use reader::Reader;
use std::sync::Arc;

/// The most pixels that are joined without need: a little over 4097².
const SMALL: usize = 17_000_000;

/// The value of `overlap`.
pub type Overlap = Integer<0, 4096>;

pub struct MapSource<T> {
    pub size: [usize; 2],
    pub georeference: Option<Georeference>,
    content: Content<T>,
}

enum Content<T> {
    One(Box<MapTile<T>>),
    Many(Box<Mosaic<T>>),
}

/// What must be read of a map, judging by the tiles so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Nothing,
    EveryTile,
    AllAtOnce,
}

impl File<'_> {
    pub fn samples(&self, reading: &Reading) -> Result<Samples> {
        let reading = Reading { raw: self.raw.or(reading.raw), ..reading.clone() };
        heights::decode(self.path, self.bytes, self.sidecars, &reading)
    }
}

impl MapTile<f32> {
    pub fn of(mut about: Samples) -> Self {
        let pixels = about.values.take();
        Self { about, range: pixels.range(), pixels }
    }
}

impl<T: Pixel + Pod> MapSource<T> {
    /// Reads the file that a section names, or enough of its tiles to know their layout.
    pub fn open(
        at: &Cursor,
        files: &dyn Files,
        decode: impl Fn(File) -> Result<MapTile<T>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let [overlap, flip] = ["overlap", "flip_tiles"].map(|key| at.key(key));
        let Some(names) = find(at, files)? else {
            if let Some(key) = [overlap, flip].iter().find(|key| key.node().is_some()) {
                return Err(key.error("is for tiles, and the path names one file; remove it"));
            }
            let tile = read_as(at, files, |path, bytes| {
                decode(File { path, bytes, sidecars: &sidecars(path, bytes, files)?, raw: None })
            })?;
            let size = [tile.pixels.width, tile.pixels.height];
            return Ok(Self {
                size,
                georeference: tile.about.georeference.clone(),
                content: Content::One(tile.into()),
            });
        };
        let runs_north = flip.node().is_some() && flip.decode()?;
        if runs_north && names.across.is_none() {
            return Err(flip.error("is for a path with {y}, and these tiles are placed by their georeference; remove it"));
        }
        let overlap = overlap.if_given(Cursor::decode::<Overlap>)?;
        let reader = Reader::new(
            at.error("").to_string(),
            files.shared(),
            Arc::new(decode),
            &names.paths[0],
        )?;
        let mosaic = Mosaic::new(reader, names, runs_north, overlap.map(|pixels| pixels.0))?;
        let size = mosaic.size();
        let georeference = mosaic.about.georeference.as_ref().map(|first| first.resized(size));
        let georeference = georeference.transpose().map_err(|error| at.error(error))?;
        Ok(Self { size, georeference, content: Content::Many(mosaic.into()) })
    }

    /// Tiles along each axis, the pixels of each, and those that neighbours share. `None` for one file.
    pub fn layout(&self) -> Option<([usize; 2], [usize; 2], usize)> {
        let Content::Many(mosaic) = &self.content else { return None };
        Some((mosaic.count.into(), mosaic.tile_size.into(), mosaic.overlap))
    }

    /// Checks the tiles under a `window`, or all, and whatever more they show a `need` of. Warnings name the
    /// section, since no path may reach a manifest.
    pub fn load(
        self,
        at: &Cursor,
        window: Option<Rect>,
        need: impl Fn(&Found) -> Need + Send + Sync + 'static,
        warnings: &mut Vec<String>,
    ) -> Result<(Pixels<T>, Found)> {
        let [width, height] = self.size;
        let whole = Rect { x: 0, y: 0, width, height };
        let (pixels, found) = match self.content {
            Content::One(tile) => {
                let MapTile { about, pixels, range } = *tile;
                (
                    pixels.into(),
                    Found { voids: about.voids.map_or(0, |tally| tally.count), about, range },
                )
            }
            Content::Many(mosaic) => {
                let all = mosaic.tiles_under(whole);
                let near =
                    mosaic.tiles_under(window.map_or(whole, |window| window.pages(self.size)));
                let is_small = near == all && width * height <= SMALL;
                let mut found = (!is_small).then(|| mosaic.scan(&near, |_, _| ())).transpose()?;
                if near != all && found.as_ref().is_some_and(|found| need(found) == Need::EveryTile)
                {
                    found = Some(mosaic.scan(&all, |_, _| ())?);
                }
                match found.filter(|found| need(found) != Need::AllAtOnce) {
                    Some(found) => (paged(*mosaic, need), found),
                    None => joined(&mosaic, whole, at)?,
                }
            }
        };
        warnings.extend(
            found.about.warnings.iter().map(|warning| format!("the {} file {warning}", at.path())),
        );
        Ok((pixels, found))
    }
}

fn joined<T: Pixel + Pod>(
    mosaic: &Mosaic<T>,
    whole: Rect,
    at: &Cursor,
) -> Result<(Pixels<T>, Found)> {
    let raster = Mutex::new(Raster::try_zeroed(whole.width, whole.height).map_err(|_| {
        at.error("has voids or `smooth`, which need all its tiles in memory at once, and they do not fit; fill or smooth the tiles beforehand")
    })?);
    let found = mosaic.scan(&mosaic.tiles_under(whole), |index, tile| {
        mosaic.paste(index, tile, whole, &mut raster.lock())
    })?;
    Ok((raster.into_inner().into(), found))
}

/// A tile that was not checked may turn out bad, or to `need` the rest. That fails the files.
fn paged<T: Pixel + Pod>(
    mosaic: Mosaic<T>,
    need: impl Fn(&Found) -> Need + Send + Sync + 'static,
) -> Pixels<T> {
    Pixels::paged(mosaic.size(), move |rect| {
        let mut page = Raster::filled(rect.width, rect.height, T::zeroed());
        let needs_all = |tile: &MapTile<T>| {
            let found = |voids| Found { about: tile.about.clone(), range: tile.range, voids };
            tile.about.voids.is_some_and(|tally| need(&found(tally.count)) == Need::AllAtOnce)
        };
        for index in mosaic.tiles_under(rect) {
            match mosaic.tile(index) {
                Ok(tile) if needs_all(&tile) => mosaic
                    .reader
                    .files
                    .fail(mosaic.reader.error("a tile with voids beyond the region; fill them")),
                Ok(tile) => mosaic.paste(index, &tile, rect, &mut page),
                Err(error) => mosaic.reader.files.fail(error),
            }
        }
        page
    })
}
