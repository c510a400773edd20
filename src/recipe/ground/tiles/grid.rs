//! Lays out tiles that only their names place. Their pixels tell how far they overlap, and which way Y runs.

use super::layout::{Layout, PlacedTile};
use super::map_pixel::MapPixel;
use super::reader::{Reader, SharedTile};
use super::seams::Evidence;
use anyhow::Result;
use glam::{DVec2, I64Vec2, USizeVec2};
use std::collections::BTreeMap;

/// The widest overlap that is looked for, unless that is over half a tile.
const WIDEST: usize = 512;

/// What the recipe says of a grid.
#[derive(Clone, Copy)]
pub struct GridKeys {
    pub overlap: Option<usize>,
    pub runs_north: Option<bool>,
}

pub struct Grid {
    /// Each file's X and Y, counted from the least.
    cells: Vec<I64Vec2>,
    files: BTreeMap<[i64; 2], usize>,
    pub tile_size: USizeVec2,
    pub overlap: usize,
    pub runs_north: bool,
    /// Whether the recipe leaves nothing for the seams to tell, so that a cliff along one is meant.
    pub is_dictated: bool,
    /// Whether any seam was seen that is not flat.
    pub has_evidence: bool,
}

impl Grid {
    /// It reads just the first few seams that tell, so that a region need not read the rest.
    pub fn new<T: MapPixel>(
        reader: &Reader<T>,
        cells: Vec<I64Vec2>,
        keys: GridKeys,
    ) -> Result<Self> {
        let has_rows = cells.iter().any(|cell| cell.y > 0);
        let direction = keys.runs_north.or((!has_rows).then_some(false));
        let mut grid = Self {
            files: cells.iter().zip(0..).map(|(cell, file)| (cell.to_array(), file)).collect(),
            cells,
            tile_size: reader.tile(0)?.size(),
            overlap: 0,
            runs_north: false,
            is_dictated: keys.overlap == Some(0) && direction.is_some(),
            has_evidence: false,
        };
        let shortest = grid.tile_size.min_element();
        if let Some(overlap) = keys.overlap.filter(|&overlap| overlap >= shortest) {
            return Err(reader.error(format_args!(
                "tiles with no more pixels than their `overlap` of {overlap}; lower that"
            )));
        }
        let most = keys.overlap.unwrap_or(WIDEST.min(shortest / 2));
        let [across, _] =
            grid.gather(reader, 0, most, |[east, _]| keys.overlap.is_some() || east.is_enough())?;
        let known = keys.overlap.or(across.overlap().filter(|_| across.is_enough()));
        let down = grid.gather(reader, 1, most, |both| match direction {
            Some(north) => known.is_some() || both[usize::from(north)].is_enough(),
            None if known.is_some() => both.iter().any(Evidence::is_enough),
            None => both.iter().all(Evidence::is_enough),
        })?;
        // Tiles of an odd size are made to share an edge.
        let usual = usize::from(grid.cells.len() > 1 && shortest > 1) * (grid.tile_size.x % 2);
        let overlap =
            |down: &Evidence| known.or(down.overlap()).or(across.overlap()).unwrap_or(usual);
        let [south, north] = down.each_ref().map(|own| own.misfit(overlap(own)));
        grid.runs_north = direction.unwrap_or(2.0 * north < south);
        let down = &down[usize::from(grid.runs_north)];
        grid.overlap = overlap(down).min(shortest - 1);
        grid.has_evidence = across.is_enough() || down.is_enough();
        Ok(grid)
    }

    /// The evidence of the seams along an axis until it `is_enough`: as the numbers run, and against them.
    fn gather<T: MapPixel>(
        &self,
        reader: &Reader<T>,
        axis: usize,
        most: usize,
        is_enough: impl Fn(&[Evidence; 2]) -> bool,
    ) -> Result<[Evidence; 2]> {
        let mut both = <[Evidence; 2]>::default();
        for file in 0..self.cells.len() {
            if is_enough(&both) {
                break;
            }
            let Some(next) = self.neighbour(file, I64Vec2::AXES[axis]) else { continue };
            let [own, next] = [self.tile(reader, file)?, self.tile(reader, next)?];
            both[0].add([&own.pixels, &next.pixels], axis, most);
            both[1].add([&next.pixels, &own.pixels], axis, most);
        }
        Ok(both)
    }

    /// A tile that is of the first one's size.
    pub fn tile<T: MapPixel>(&self, reader: &Reader<T>, file: usize) -> Result<SharedTile<T>> {
        let tile = reader.tile(file)?;
        if tile.size() == self.tile_size {
            return Ok(tile);
        }
        let [first, own] =
            [self.tile_size, tile.size()].map(|size| format!("{} x {}", size.x, size.y));
        Err(reader.pair_error(
            [0, file],
            &format!("differ in size ({first} and {own}); export the tiles at one size"),
        ))
    }

    fn neighbour(&self, file: usize, step: I64Vec2) -> Option<usize> {
        self.files.get(&(self.cells[file] + step).to_array()).copied()
    }

    /// The files to the east and to the south of one.
    pub fn next_to(&self, file: usize) -> [Option<usize>; 2] {
        let south = if self.runs_north { I64Vec2::NEG_Y } else { I64Vec2::Y };
        [I64Vec2::X, south].map(|step| self.neighbour(file, step))
    }

    /// Its tiles run row by row from the north-west. The error carries on from "names".
    pub fn layout(&self) -> Result<Layout, String> {
        let last = self.cells.iter().copied().fold(I64Vec2::ZERO, I64Vec2::max);
        let tile = self.tile_size.as_dvec2();
        let stride = tile - self.overlap as f64;
        let size = Layout::checked_size(last.as_dvec2() * stride + tile)?;
        let placed = self.cells.iter().enumerate().filter_map(|(file, &cell)| {
            let cell = if self.runs_north { cell.with_y(last.y - cell.y) } else { cell };
            let to = [DVec2::ZERO, tile].map(|corner| corner + cell.as_dvec2() * stride);
            PlacedTile::new(file, [DVec2::ZERO, tile], to, to)
        });
        let mut tiles: Vec<_> = placed.collect();
        tiles.sort_by_key(|tile| (tile.rect.y, tile.rect.x));
        Ok(Layout { size, georeference: None, tiles })
    }
}
