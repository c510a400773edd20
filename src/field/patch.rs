//! The field sampled on a rectangle of columns.
//!
//! A column's values depend on nothing but the terrain and its place, so patches agree bit for bit
//! wherever they overlap. That is what closes the seams between chunks.

use super::edit::AIR;
use super::pruned::PrunedEdits;
use super::scan::Scanner;
use super::snowfall::{Edging, FEATHER};
use super::{Column, ColumnRect, Snow, Terrain, Tops, root};
use crate::math::Bounds;
use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};

/// Columns along the side of the squares that share one list of edits.
const TILE: i32 = 4;
/// Tiles take their edits from squares of this many columns, which take them from the patch.
const BLOCK: i32 = 16;

/// The steepest top that is told apart from a wall, as rise over run.
const MAX_SLOPE: f64 = 1000.0;

pub struct Patch<'a> {
    pub terrain: &'a Terrain,
    /// The columns held. Those within a few of its edge may be unfinished: see [`Self::new`].
    pub rect: ColumnRect,
    pub(super) columns: Vec<Column>,
    /// One a column; empty until some column has one.
    pub(super) edgings: Vec<Edging>,
    flips: Vec<i32>,
    /// Row by row; empty if no edit comes near the patch.
    tiles: Vec<PrunedEdits<'a>>,
    tiles_across: usize,
}

impl<'a> Patch<'a> {
    /// Samples `wanted` and one column around it, as far as the level goes.
    pub fn new(terrain: &'a Terrain, wanted: ColumnRect) -> Self {
        let lattice = &terrain.lattice;
        let rect = wanted.grown(1 + FEATHER).clipped(lattice.rect);
        let mut columns = Vec::with_capacity(rect.width() * rect.height());
        match &terrain.ground {
            Some(ground) => ground.planes(lattice, rect, |ground| {
                if !ground.exists() {
                    return columns.push(Column::AIR);
                }
                let crest = lattice.y_index_above(ground.height.into());
                columns.push(Column {
                    top: ground.height,
                    slope: ground.slope,
                    crest,
                    open: true,
                    ground,
                    ..Column::AIR
                });
            }),
            None => columns.resize(rect.width() * rect.height(), Column::AIR),
        }
        let tiles_across = rect.width().div_ceil(TILE as usize);
        let mut patch = Self {
            terrain,
            rect,
            columns,
            edgings: Vec::new(),
            flips: Vec::new(),
            tiles: Vec::new(),
            tiles_across,
        };
        patch.apply_edits();
        if let Some(snow) = &terrain.snow {
            patch.lay_snow(snow);
        }
        patch
    }

    #[inline]
    pub fn column(&self, at: IVec2) -> &Column {
        &self.columns[self.rect.index(at)]
    }

    /// The columns of one row, from `from` eastwards.
    #[inline]
    pub fn row(&self, from: IVec2, count: usize) -> &[Column] {
        &self.columns[self.rect.index(from)..][..count]
    }

    /// A column's flips, from the bottom up.
    #[inline]
    pub fn flips<'s>(&'s self, column: &'s Column) -> &'s [i32] {
        match column.listed {
            (_, 0) if column.has_solid() => std::slice::from_ref(&column.crest),
            (start, count) => &self.flips[start as usize..][..count as usize],
        }
    }

    #[inline]
    pub fn is_inside(&self, column: &Column, level: i32) -> bool {
        if level >= column.underside {
            return level < column.crest;
        }
        let flips = self.flips(column);
        (flips.len() - flips.partition_point(|&flip| flip <= level)) % 2 == 1
    }

    /// Whether it is all open ground, with no edit or hole near.
    pub fn is_plain(&self) -> bool {
        !self.has_edits()
            && self.terrain.ground.as_ref().is_some_and(|ground| ground.holes.is_none())
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// The edits that matter within two cells of a column, if any.
    #[inline]
    pub(super) fn edits_near(&self, at: IVec2) -> Option<&PrunedEdits<'a>> {
        self.tiles.get(self.tile_index(at)).filter(|edits| !edits.is_empty())
    }

    #[inline]
    fn tile_index(&self, at: IVec2) -> usize {
        let tile = (at - self.rect.min).as_uvec2() / TILE as u32;
        tile.y as usize * self.tiles_across + tile.x as usize
    }

    /// The field without snow, on a column.
    #[inline]
    pub(super) fn base(&self, at: IVec2, y: f64) -> f64 {
        let ground = self.column(at).ground.distance(y);
        let place = self.terrain.lattice.place(at);
        self.edits_near(at)
            .map_or(ground, |edits| edits.value(ground, DVec3::new(place.x, y, place.y)))
    }

    /// Whether the middle of a cube's face is inside an edited solid. Open ground never counts, so
    /// that it is meshed the same with or without edits near.
    pub fn is_solid_between(&self, columns: ColumnRect, [low, high]: [i32; 2]) -> bool {
        let lattice = &self.terrain.lattice;
        if columns
            .columns()
            .map(|at| self.column(at))
            .all(|column| column.open && low >= column.underside)
        {
            return false;
        }
        let middle = (lattice.point(columns.min, low) + lattice.point(columns.max, high)) / 2.0;
        let ground: f64 =
            columns.columns().map(|at| self.column(at).ground.distance(middle.y)).sum();
        let ground = ground / (columns.width() * columns.height()) as f64;
        self.edits_near(columns.min).map_or(ground, |edits| edits.value(ground, middle)) < 0.0
    }

    /// Whether a point is solid only because of the ground, and would be air with the edits alone.
    pub fn is_earth(&self, at: IVec2, level: i32) -> bool {
        let column = self.column(at);
        let p = self.terrain.lattice.point(at, level);
        column.has_ground()
            && self.is_inside(column, level)
            && self.edits_near(at).is_none_or(|edits| edits.value(AIR, p) >= 0.0)
    }

    /// Holds the holes in the ground that touch `span`, and the cells around them.
    pub fn holes(&self, rect: ColumnRect) -> Option<Bounds> {
        self.terrain.ground.as_ref()?.holes.as_ref()?;
        let holes =
            rect.grown(1).clipped(self.rect).columns().filter(|&at| !self.column(at).has_ground());
        holes
            .map(|at| ColumnRect { min: at, max: at })
            .reduce(ColumnRect::union)
            .map(|holes| self.shaft(holes))
    }

    /// The height at which the field without snow crosses the edge under `level`, if it does.
    pub(super) fn base_crossing(&self, at: IVec2, level: i32) -> Option<f64> {
        let lattice = &self.terrain.lattice;
        let mut ends =
            [level - 1, level].map(|level| lattice.height(level)).map(|y| (y, self.base(at, y)));
        if ends[0].1 >= 0.0 {
            ends.reverse();
        }
        let [(from, inside), (to, outside)] = ends;
        let along = |share: f64| from + (to - from) * share;
        (inside < 0.0 && outside >= 0.0).then(|| {
            along(root::crossing(inside, outside, lattice.cell, |share| {
                self.base(at, along(share))
            }))
        })
    }

    fn shaft(&self, rect: ColumnRect) -> Bounds {
        let lattice = &self.terrain.lattice;
        let rect = rect.grown(2);
        let snow = self.terrain.snow.as_ref().map_or(0.0, Snow::deepest);
        let max = lattice.point(rect.max, lattice.ceiling + 2) + DVec3::Y * f64::from(snow);
        Bounds { min: lattice.point(rect.min, lattice.bottom - 2), max }
    }

    fn apply_edits(&mut self) {
        let edits = PrunedEdits::new(&self.terrain.edits, &self.shaft(self.rect));
        if edits.is_empty() {
            return;
        }
        self.tiles.resize(self.tile_index(self.rect.max) + 1, PrunedEdits::default());
        let mut scanner = Scanner::default();
        for block in self.rect.tiles(BLOCK) {
            let edits = edits.overlapping(&self.shaft(block));
            for tile in block.tiles(TILE).filter(|_| !edits.is_empty()) {
                let index = self.tile_index(tile.min);
                self.tiles[index] = edits.overlapping(&self.shaft(tile));
                if self.tiles[index].is_empty() {
                    continue;
                }
                scanner
                    .scan(&self.terrain.lattice, &self.tiles[index], tile, |at| *self.column(at));
                for (at, flips) in scanner.found() {
                    self.settle_top(at, flips);
                }
            }
        }
    }

    pub(super) fn set_flips(&mut self, at: IVec2, flips: &[i32]) {
        let column = &mut self.columns[self.rect.index(at)];
        let from_top = |n: usize| flips.iter().rev().nth(n).copied().unwrap_or(Column::NO_FLIP);
        column.crest = from_top(0);
        column.underside = from_top(1);
        column.listed = (0, 0);
        if flips.len() > 1 {
            column.listed = (self.flips.len() as u32, flips.len() as u32);
            self.flips.extend_from_slice(flips);
        }
    }

    /// A column may stand right on a wall's foot or brink. Just under or just over its top, the
    /// field is the top's alone.
    fn top_normal(&self, at: IVec2, top: f64) -> DVec3 {
        let lattice = &self.terrain.lattice;
        let normal = |cells: f64| {
            let p = lattice.point(at, 0).with_y(top + cells * lattice.cell);
            self.base_normal(at, self.column(at).ground, p, 0.01)
        };
        let under = normal(-0.03);
        if under.y > 0.8 {
            under
        } else {
            std::cmp::max_by(under, normal(0.03), |a, b| a.y.total_cmp(&b.y))
        }
    }

    /// Records an edited column's flips, and finds the top that its snow lies on.
    fn settle_top(&mut self, at: IVec2, flips: &[i32]) {
        let lattice = self.terrain.lattice;
        let Column { crest: ground_crest, ground, open: has_ground, .. } = *self.column(at);
        self.set_flips(at, flips);
        let mut column = *self.column(at);
        let untouched = |level: i32| {
            self.base(at, lattice.height(level)) == ground.distance(lattice.height(level))
        };
        column.open = has_ground
            && column.crest == ground_crest
            && untouched(ground_crest - 1)
            && untouched(ground_crest);
        if !column.open {
            if self.terrain.snow.as_ref().is_some_and(|snow| snow.tops == Tops::Heightmap) {
                let removed = !has_ground
                    || self.base(at, f64::from(ground.height) - 0.01 * lattice.cell) >= 0.0;
                column.top = if removed { f32::NEG_INFINITY } else { ground.height };
            } else if let Some(y) =
                column.has_solid().then(|| self.base_crossing(at, column.crest)).flatten()
            {
                let normal = self.top_normal(at, y);
                column.top = y as f32;
                column.slope = (-normal.xz() / normal.y.max(1.0 / MAX_SLOPE)).as_vec2();
            } else {
                column.top = f32::NEG_INFINITY;
                column.slope = Vec2::ZERO;
            }
        }
        self.columns[self.rect.index(at)] = column;
    }
}
