//! A map that is one file, or many tiles.
//!
//! Tiles that make a small map are joined in memory. Those of a large one, or of a region, are checked
//! once and then read again whenever their pixels are needed.

mod arrange;
mod coverage;
mod grid;
mod layout;
mod map_pixel;
mod mosaic;
mod names;
mod placed;
mod reader;
mod seams;
mod virtual_raster;

pub use arrange::Overlap;
pub use layout::LayoutSummary;
pub use map_pixel::MapPixel;
pub use mosaic::Found;
pub use names::{Arrangement, Names, find};
pub use reader::{File, MapTile};
pub use virtual_raster::{is_vrt, open as open_vrt};

use crate::base::raster::{Pixels, Raster, Rect};
use crate::base::syntax::Cursor;
use crate::read::heights::{Georeference, Metadata};
use crate::recipe::{Files, read_as, sidecars};
use anyhow::Result;
use glam::Vec4;
use layout::SMALL;
use mosaic::Mosaic;
use reader::Reader;
use std::sync::Arc;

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

impl<T: MapPixel> MapSource<T> {
    /// Reads the file that a section names, or enough of its tiles to know their layout.
    pub fn open(
        at: &Cursor,
        files: &dyn Files,
        decode: impl Fn(File) -> Result<MapTile<T>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let Some(Names { tiles, arrangement }) = find(at, files)? else {
            let keys = ["overlap", "flip_tiles"].map(|key| at.key(key));
            if let Some(key) = keys.iter().find(|key| key.node().is_some()) {
                return Err(key.error("is for tiles, and the path names one file; remove it"));
            }
            let tile = read_as(at, files, |path, bytes| {
                let sidecars = &sidecars(path, bytes, files)?;
                decode(File {
                    path,
                    bytes,
                    sidecars,
                    raw_of_set: None,
                    outer: &Metadata::default(),
                })
            })?;
            let georeference = tile.about.georeference.clone();
            return Ok(Self {
                size: tile.size().into(),
                georeference,
                content: Content::One(tile.into()),
            });
        };
        let reader =
            Reader::new(at.error("").to_string(), files.shared(), Arc::new(decode), tiles)?;
        let mosaic = arrange::arrange(at, reader, arrangement)?;
        let georeference = mosaic.layout.georeference.clone();
        Ok(Self { size: mosaic.layout.size, georeference, content: Content::Many(mosaic.into()) })
    }

    /// `None` for one file.
    pub fn layout(&self) -> Option<LayoutSummary> {
        let Content::Many(mosaic) = &self.content else { return None };
        Some(mosaic.layout.summary())
    }

    /// Whether it is tiles that plainly belong together: some adjoin where their files place them, or their
    /// pixels go on across all their seams.
    pub fn has_adjoining_tiles(&self) -> bool {
        let Content::Many(mosaic) = &self.content else { return false };
        let [width, height] = self.size;
        let whole = Rect { x: 0, y: 0, width, height };
        if let Some(grid) = &mosaic.grid {
            return grid.has_evidence && mosaic.scan(whole, |_, _| ()).is_ok();
        }
        mosaic.layout.tiles.iter().any(|tile| {
            let Rect { width, height, .. } = tile.rect;
            let beyond =
                Rect { width: width + 1, height: height + 1, ..tile.rect }.intersection(whole);
            let mut near = beyond.into_iter().flat_map(|rect| mosaic.tiles_under(rect));
            near.any(|(other, part)| {
                other.file != tile.file
                    && 2 * part.width * part.height < width * height
                    && part != other.rect
            })
        })
    }

    /// Checks the tiles under a `window`, or all, and whatever more they show a `need` of. Warnings name the
    /// section, since no path may reach a manifest.
    pub fn load(
        self,
        at: &Cursor,
        window: Option<Rect>,
        need: impl Fn(&Found) -> Need,
        warnings: &mut Vec<String>,
    ) -> Result<(Pixels<T>, Found)> {
        let [width, height] = self.size;
        let whole = Rect { x: 0, y: 0, width, height };
        let (pixels, found) = match self.content {
            Content::One(tile) => {
                let MapTile { about, pixels } = *tile;
                let voids = about.voids.map_or(0, |tally| tally.count);
                let found = Found { about, extremes: T::extremes(&pixels.values), voids };
                (pixels.into(), found)
            }
            Content::Many(mosaic) => {
                let near = window.map(|window| window.pages(self.size));
                let near =
                    near.filter(|&near| mosaic.tiles_under(near).len() < mosaic.layout.tiles.len());
                let scan = |rect| mosaic.scan(rect, |_, _| ());
                let is_small = near.is_none() && width * height <= SMALL;
                let mut found = (!is_small).then(|| scan(near.unwrap_or(whole))).transpose()?;
                if near.is_some()
                    && found.as_ref().is_some_and(|found| need(found) == Need::EveryTile)
                {
                    found = Some(scan(whole)?);
                }
                match found.filter(|found| need(found) != Need::AllAtOnce) {
                    Some(found) => (paged(*mosaic, &found, need), found),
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

fn joined<T: MapPixel>(mosaic: &Mosaic<T>, whole: Rect, at: &Cursor) -> Result<(Pixels<T>, Found)> {
    // Voids are filled by 32-bit indices.
    let raster = u32::try_from(whole.width * whole.height)
        .ok()
        .and_then(|_| Raster::try_zeroed(whole.width, whole.height).ok());
    let mut raster = raster.ok_or_else(|| {
        at.error("has voids or `smooth`, which need all its tiles in memory at once, and they do not fit; fill or smooth the tiles beforehand")
    })?;
    raster.values.fill(T::VOID);
    let found = mosaic.scan(whole, |(x, y), run| {
        raster.values[y * whole.width + x..][..run.len()].copy_from_slice(run)
    })?;
    Ok((raster.into(), found))
}

/// A tile that was not checked may turn out bad, or to `need` the rest. That fails the files.
fn paged<T: MapPixel>(
    mosaic: Mosaic<T>,
    found: &Found,
    need: impl Fn(&Found) -> Need,
) -> Pixels<T> {
    let with_void = Found { about: found.about.clone(), voids: 1, ..*found };
    let must_be_whole = need(&with_void) == Need::AllAtOnce;
    Pixels::paged(mosaic.layout.size, move |rect| {
        let page = mosaic.page(rect).and_then(|page| {
            match must_be_whole && page.values.iter().any(|pixel| pixel.is_void()) {
                true => Err(mosaic.reader.error("tiles with voids beyond the region; fill them")),
                false => Ok(page),
            }
        });
        page.unwrap_or_else(|error| {
            mosaic.reader.files.fail(error);
            Raster::filled(rect.width, rect.height, T::from_channels(Vec4::ZERO))
        })
    })
}
