//! A grid of tiles as one map.

use super::names::Names;
use super::placed;
use super::reader::{MapTile, Reader};
use super::seams::{self, Edges, Seam};
use crate::base::raster::{Pixel, Raster, Rect};
use crate::read::heights::Samples;
use anyhow::{Error, Result};
use bytemuck::NoUninit;
use glam::USizeVec2;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The most pixels along a side of all the tiles together.
const MAX_SIDE: usize = 65_537;

pub struct Mosaic<T> {
    pub reader: Reader<T>,
    /// Row by row from the north-west.
    paths: Vec<PathBuf>,
    pub count: USizeVec2,
    /// What the first tile says of itself.
    pub about: Samples,
    /// Pixels in a tile, and in the last. Only georeferenced tiles that are listed may end short.
    pub tile_size: USizeVec2,
    last_size: USizeVec2,
    pub overlap: usize,
    /// The tiles whose edges showed that none are shared.
    unshared: Option<[usize; 2]>,
}

/// What some tiles hold.
pub struct Found {
    pub about: Samples,
    pub range: (f32, f32),
    pub voids: usize,
}

fn size_of_tile<T>(tile: &MapTile<T>) -> USizeVec2 {
    USizeVec2::new(tile.pixels.width, tile.pixels.height)
}

impl<T: Pixel + NoUninit> Mosaic<T> {
    /// `runs_north` is about the y in their names.
    pub fn new(
        reader: Reader<T>,
        names: Names,
        runs_north: bool,
        overlap: Option<usize>,
    ) -> Result<Self> {
        let (paths, across) = match names.across {
            Some(across) if runs_north => {
                (names.paths.chunks(across).rev().flatten().cloned().collect(), across)
            }
            Some(across) => (names.paths, across),
            None => placed::arrange(&reader, &names.paths)?,
        };
        let first = reader.tile(&paths[0])?;
        let tile_size = size_of_tile(&first);
        let count = USizeVec2::new(across, paths.len() / across);
        let last_size = match names.across {
            Some(_) => tile_size,
            None => size_of_tile(&*reader.tile(&paths[paths.len() - 1])?),
        };
        let last_size = USizeVec2::select(count.cmpeq(USizeVec2::ONE), tile_size, last_size);
        let about = first.about.clone();
        let mut mosaic =
            Self { reader, paths, count, about, tile_size, last_size, overlap: 0, unshared: None };
        mosaic.overlap = overlap.map_or_else(|| mosaic.find_overlap(), Ok)?;
        if mosaic.overlap >= tile_size.min_element() || mosaic.overlap > last_size.min_element() {
            return Err(mosaic.reader.error(format_args!(
                "tiles with no more pixels than their `overlap` of {}; lower that",
                mosaic.overlap
            )));
        }
        let [width, height] = mosaic.size();
        if width.max(height) > MAX_SIDE {
            return Err(mosaic.reader.error(format_args!("tiles of {width} x {height} pixels in all, and the limit is {MAX_SIDE} a side; divide them among several levels")));
        }
        Ok(mosaic)
    }

    /// Each pair of neighbours, with the axis along which they lie.
    fn seams(&self) -> impl Iterator<Item = ([usize; 2], usize)> {
        let across = self.count.x;
        let all = self.paths.len();
        (0..all).flat_map(move |index| {
            let east = ((index + 1) % across > 0).then_some(([index, index + 1], 0));
            east.into_iter().chain((index + across < all).then_some(([index, index + across], 1)))
        })
    }

    /// From the first seam that tells, so that a region need not read the rest.
    fn find_overlap(&mut self) -> Result<usize> {
        for (pair, axis) in self.seams().collect::<Vec<_>>() {
            let [before, after] = pair.map(|index| self.reader.tile(&self.paths[index]));
            let [before, after] = [before?, after?];
            if let (Some(from), Some(to)) = (&before.about.georeference, &after.about.georeference)
            {
                let offset = placed::offset(from, to, self.tile_size.into())
                    .map_err(|fault| self.error(pair, &fault))?;
                let shared = self.tile_size[axis] as i64 - offset[axis];
                return Ok(if offset[axis] > 0 { shared.max(0) as usize } else { 0 });
            }
            match seams::between(
                &seams::edges(&before.pixels, 1),
                &seams::edges(&after.pixels, 1),
                axis,
            ) {
                Seam::Shared => return Ok(1),
                Seam::Flat => {}
                Seam::Differs => {
                    self.unshared = Some(pair);
                    if self.tile_size.x > 3 && (self.tile_size.x - 1).is_power_of_two() {
                        self.about.warnings.push(format!(
                            "has tiles {} pixels wide, which usually share their edges, but {} differ there, so none is taken for shared; export them again together, or set `overlap`",
                            self.tile_size.x, self.names(pair)
                        ));
                    }
                    return Ok(0);
                }
            }
        }
        if self.paths.len() > 1 && self.tile_size.x.is_multiple_of(2) {
            self.about.warnings.push("has tiles whose edges are all flat, and are taken for shared; set `overlap` to 0 or 1".into());
        }
        Ok(usize::from(self.paths.len() > 1))
    }

    /// Without their folders, since no path may reach a manifest.
    fn names(&self, pair: [usize; 2]) -> String {
        pair.map(|index| self.paths[index].file_name().unwrap_or_default().to_string_lossy())
            .join(" and ")
    }

    fn error(&self, pair: [usize; 2], fault: &str) -> Error {
        let [a, b] = pair.map(|index| self.paths[index].display());
        self.reader.error(format_args!("{a} and {b}, which {fault}"))
    }

    fn stride(&self) -> USizeVec2 {
        self.tile_size - self.overlap
    }

    pub fn size(&self) -> [usize; 2] {
        (self.stride() * (self.count - 1) + self.last_size).into()
    }

    fn place(&self, index: usize) -> USizeVec2 {
        USizeVec2::new(index % self.count.x, index / self.count.x)
    }

    /// The tiles that some pixels are read from.
    pub fn tiles_under(&self, rect: Rect) -> Vec<usize> {
        let min = USizeVec2::new(rect.x, rect.y);
        let max = min + USizeVec2::new(rect.width, rect.height) - 1;
        let [min, max] = [min, max].map(|pixel| (pixel / self.stride()).min(self.count - 1));
        (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| y * self.count.x + x)).collect()
    }

    /// A tile that is like the first, and lies where it should.
    pub fn tile(&self, index: usize) -> Result<Arc<MapTile<T>>> {
        let tile = self.reader.tile(&self.paths[index])?;
        let fault = self.fault(self.place(index), &tile);
        fault.map_or(Ok(tile), |fault| Err(self.error([0, index], &fault)))
    }

    fn fault(&self, place: USizeVec2, tile: &MapTile<T>) -> Option<String> {
        let [first, own] = [&self.about, &tile.about];
        let size = size_of_tile(tile);
        let unit = |about: &Samples| [about.metres_per_unit, about.metres_at_zero];
        if size != USizeVec2::select(place.cmpeq(self.count - 1), self.last_size, self.tile_size) {
            let [a, b] = [self.tile_size, size].map(|size| format!("{} x {}", size.x, size.y));
            return Some(format!("differ in size ({a} and {b}); export the tiles at one size"));
        } else if (own.scale, own.step == 0.0) != (first.scale, first.step == 0.0) {
            return Some(format!(
                "differ in type ({}, and {}); export the tiles alike",
                first.format, own.format
            ));
        }
        let misplaced = match (&first.georeference, &own.georeference) {
            (None, None) => None,
            (Some(from), Some(to)) => match placed::offset(from, to, size.into()) {
                Ok(offset) if offset == (place * self.stride()).as_i64vec2() => None,
                Ok(offset) => Some(format!(
                    "lie {offset} pixels apart, and not {}; add any tile that is missing between them, or check `flip_tiles` and `overlap`",
                    place * self.stride()
                )),
                Err(fault) => Some(fault),
            },
            _ => Some("are not both georeferenced; export the tiles alike".into()),
        };
        let is_rescaled = first.holds_metres && own.holds_metres && unit(first) != unit(own);
        misplaced.or(is_rescaled
            .then(|| "differ in their scale, offset or unit; export the tiles alike".into()))
    }

    /// Copies what a tile has of `rect` into a raster of that rectangle.
    pub fn paste(&self, index: usize, tile: &MapTile<T>, rect: Rect, into: &mut Raster<T>) {
        let start = self.place(index) * self.stride();
        let corner = USizeVec2::new(rect.x, rect.y);
        let min = start.max(corner);
        let end =
            (start + size_of_tile(tile)).min(corner + USizeVec2::new(rect.width, rect.height));
        for y in min.y..end.y {
            let row = &tile.pixels.row(y - start.y)[min.x - start.x..end.x - start.x];
            into.values[(y - rect.y) * rect.width + min.x - rect.x..][..row.len()]
                .copy_from_slice(row);
        }
    }

    /// Reads and checks some tiles and the seams between them, and shows each tile to `visit`.
    pub fn scan(
        &self,
        indices: &[usize],
        visit: impl Fn(usize, &MapTile<T>) + Sync,
    ) -> Result<Found> {
        let read = |&index: &usize| {
            let tile = self.tile(index)?;
            visit(index, &tile);
            Ok((index, (tile.about.clone(), tile.range, seams::edges(&tile.pixels, self.overlap))))
        };
        // Of several faults, the first is named.
        let tiles: Vec<Result<_>> = indices.par_iter().map(read).collect();
        let tiles: BTreeMap<usize, (Samples, _, Edges)> =
            tiles.into_iter().collect::<Result<_>>()?;
        for (pair, axis) in self.seams() {
            let [Some(before), Some(after)] = pair.map(|index| tiles.get(&index)) else { continue };
            match (seams::between(&before.2, &after.2, axis), self.unshared) {
                (Seam::Differs, _) if self.overlap > 0 => {
                    return Err(self.error(pair, "disagree on the edge that they share; export them again together, or set `overlap` to 0 if they share none"));
                }
                (Seam::Shared, Some(first)) => {
                    return Err(self.error(first, &format!("disagree on their edge, though {} share theirs; export them again together, or set `overlap` to 0", self.names(pair))));
                }
                _ => {}
            }
        }
        let mut found = Found {
            about: self.about.clone(),
            range: (f32::INFINITY, f32::NEG_INFINITY),
            voids: 0,
        };
        for (about, (low, high), _) in tiles.into_values() {
            found.range = (found.range.0.min(low), found.range.1.max(high));
            found.voids += about.voids.map_or(0, |tally| tally.count);
            found.about.join(about);
        }
        Ok(found)
    }
}
