//! Tiles as one map. What none covers is a void, data wins over voids, and of two with data the later wins.

use super::coverage::Coverage;
use super::grid::Grid;
use super::layout::{Layout, PlacedTile};
use super::map_pixel::MapPixel;
use super::reader::{Reader, SharedTile};
use super::seams::Edges;
use crate::base::raster::{Raster, Rect};
use crate::read::heights::Samples;
use anyhow::Result;
use glam::Vec4;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Pixels along the side of the squares that share a list of tiles.
const SQUARE: usize = 256;

pub struct Mosaic<T> {
    pub reader: Reader<T>,
    pub layout: Layout,
    /// `None` unless only their names place the tiles.
    pub grid: Option<Grid>,
    /// What the first file says of itself.
    pub about: Samples,
    /// The tiles that reach into each square, by their numbers in the layout.
    squares: Raster<Vec<usize>>,
}

/// What a map, or the part of it that was read, holds.
pub struct Found {
    pub about: Samples,
    /// The lowest and highest of each channel.
    pub extremes: [Vec4; 2],
    pub voids: usize,
}

impl Found {
    /// The lowest and highest value of a map that has one a pixel.
    pub fn range(&self) -> (f32, f32) {
        self.extremes.map(|end| end.x).into()
    }
}

fn squares_under(rect: Rect) -> impl Iterator<Item = (usize, usize)> {
    let [right, bottom] = rect.end().map(|end| end.div_ceil(SQUARE));
    (rect.y / SQUARE..bottom).flat_map(move |y| (rect.x / SQUARE..right).map(move |x| (x, y)))
}

impl<T: MapPixel> Mosaic<T> {
    pub fn new(reader: Reader<T>, layout: Layout, grid: Option<Grid>) -> Result<Self> {
        layout.fault().map_or(Ok(()), |fault| Err(reader.error(fault)))?;
        let [width, height] = layout.size.map(|side| side.div_ceil(SQUARE));
        let mut squares = Raster { width, height, values: vec![Vec::new(); width * height] };
        for (number, tile) in layout.tiles.iter().enumerate() {
            squares_under(tile.rect).for_each(|square| squares[square].push(number));
        }
        Ok(Self { about: reader.tile(0)?.about.clone(), reader, layout, grid, squares })
    }

    /// The tiles that reach into a rectangle, from the last to the first, each with the part that it covers.
    pub fn tiles_under(&self, rect: Rect) -> Vec<(&PlacedTile, Rect)> {
        let near: BTreeSet<_> =
            squares_under(rect).flat_map(|square| &self.squares[square]).collect();
        let tiles = near.into_iter().rev().map(|&number| &self.layout.tiles[number]);
        tiles.filter_map(|tile| Some((tile, tile.rect.intersection(rect)?))).collect()
    }

    /// A tile whose values mean what the first one's do.
    fn tile(&self, file: usize) -> Result<SharedTile<T>> {
        let tile = match &self.grid {
            Some(grid) => grid.tile(&self.reader, file)?,
            None => self.reader.tile(file)?,
        };
        let [first, own] = [&self.about, &tile.about];
        let unit = |about: &Samples| [about.metres_per_unit, about.metres_at_zero];
        let kind =
            |about: &Samples| (about.scale, about.step == 0.0, about.raw.map(|raw| raw.endian));
        let fault = match first.holds_metres && own.holds_metres {
            true if unit(first) != unit(own) => {
                "differ in their scale, offset or unit; export the tiles alike".into()
            }
            false if kind(first) != kind(own) => {
                let remedy = if own.raw.is_some() { ", or set `raw`" } else { "" };
                format!(
                    "differ in type ({}, and {}); export the tiles alike{remedy}",
                    first.format, own.format
                )
            }
            _ => return Ok(tile),
        };
        Err(self.reader.pair_error([0, file], &fault))
    }

    /// The pixels of a small rectangle. A tile is read only if those after it leave a void.
    pub fn page(&self, rect: Rect) -> Result<Raster<T>> {
        let mut page = Raster::filled(rect.width, rect.height, T::VOID);
        for (placed, part) in self.tiles_under(rect) {
            let slots = |y: usize| {
                let start = (y - rect.y) * rect.width + part.x - rect.x;
                start..start + part.width
            };
            let rows = part.y..part.end()[1];
            if !rows.clone().any(|y| page.values[slots(y)].iter().any(|pixel| pixel.is_void())) {
                continue;
            }
            let tile = self.tile(placed.file)?;
            for y in rows {
                let row = placed.row(&tile.pixels, y, part.x..part.end()[0]);
                for (slot, &pixel) in page.values[slots(y)].iter_mut().zip(&*row) {
                    *slot = if slot.is_void() { pixel } else { *slot };
                }
            }
        }
        Ok(page)
    }

    /// Reads and checks the tiles under a rectangle, a few at a time. `visit` is shown each run of the map's
    /// pixels that has data, with its place.
    pub fn scan(&self, rect: Rect, mut visit: impl FnMut((usize, usize), &[T])) -> Result<Found> {
        let mut about = self.about.clone();
        let [mut low, mut high] = [Vec4::INFINITY, Vec4::NEG_INFINITY];
        let mut coverage = Coverage::new(self.layout.size);
        let mut seams = self.grid.as_ref().filter(|grid| !grid.is_dictated).map(SeamCheck::new);
        for batch in self.tiles_under(rect).chunks(self.reader.batch()) {
            let tiles: Vec<_> =
                batch.par_iter().map(|(placed, _)| self.tile(placed.file)).collect();
            for (&(placed, part), tile) in batch.iter().zip(tiles) {
                let tile = tile?;
                for y in part.y..part.end()[1] {
                    let row = placed.row(&tile.pixels, y, part.x..part.end()[0]);
                    coverage.claim((part.x, y), &row, |x, run| {
                        let [least, most] = T::extremes(run);
                        low = low.min(least);
                        high = high.max(most);
                        visit((x, y), run);
                    });
                }
                seams.iter_mut().for_each(|seams| seams.add(placed.file, &tile.pixels));
                about.join(tile.about.clone());
            }
        }
        if let Some((step, pair)) = seams.and_then(|seams| seams.worst) {
            return Err(self.reader.pair_error(pair, &format!(
                "disagree along their seam by {step:.3} on average, and no overlap or direction makes the set continuous; export the tiles again together, check that {{x}} runs east, or set `overlap` to 0 and `flip_tiles` to true or false to join them as they are"
            )));
        }
        Ok(Found {
            about,
            extremes: [low, high],
            voids: rect.width * rect.height - coverage.count(),
        })
    }
}

/// Finds the worst seam of a grid, whose tiles it is shown from the south-east to the north-west.
struct SeamCheck<'a> {
    grid: &'a Grid,
    /// Along each axis, the edges of the files whose neighbour before is still to come.
    waiting: [BTreeMap<usize, Edges>; 2],
    worst: Option<(f64, [usize; 2])>,
}

impl<'a> SeamCheck<'a> {
    fn new(grid: &'a Grid) -> Self {
        Self { grid, waiting: Default::default(), worst: None }
    }

    fn add<T: MapPixel>(&mut self, file: usize, pixels: &Raster<T>) {
        let overlap = self.grid.overlap;
        for (axis, next) in self.grid.next_to(file).into_iter().enumerate() {
            let own = Edges::of(pixels, axis, overlap);
            if let Some(next) = next
                && let Some(step) =
                    self.waiting[axis].remove(&next).and_then(|edges| own.cliff(&edges, overlap))
                && self.worst.is_none_or(|(worst, _)| step > worst)
            {
                self.worst = Some((step, [file, next]));
            }
            self.waiting[axis].insert(file, own);
        }
    }
}
