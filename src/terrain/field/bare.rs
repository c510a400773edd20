//! The first stage: the bare solid, sampled on a rectangle of columns.

use super::volume::scan::Scanner;
use super::{
    ColumnRect, ColumnSigns, Grid, GroundPlane, Lattice, PrunedEdits, SHORE_REACH, Signs, Terrain,
    WaterColumn, root, upward, water_columns,
};
use crate::base::geometry::MaterialId;
use crate::base::math::Bounds;
use glam::{DVec3, IVec2, Vec3};
use std::sync::OnceLock;

/// Columns along the side of the squares that share one list of edits.
const TILE: i32 = 4;
/// Tiles take their edits from squares of this many columns, which take them from the whole.
const BLOCK: i32 = 16;

pub struct BareSolid<'a> {
    pub terrain: &'a Terrain,
    pub ground: Grid<GroundPlane>,
    pub signs: Signs,
    /// Row by row; empty if no edit comes near.
    tiles: Vec<PrunedEdits<'a>>,
    tiles_across: usize,
    water: OnceLock<Option<Grid<WaterColumn>>>,
}

impl<'a> BareSolid<'a> {
    pub fn new(terrain: &'a Terrain, rect: ColumnRect) -> Self {
        let lattice = &terrain.lattice;
        let ground = terrain.ground_planes(rect);
        let signs = Signs::new(ground.map(|plane| ColumnSigns::single(plane.sign_change(lattice))));
        let tiles_across = rect.width().div_ceil(TILE as usize);
        let mut solid = Self {
            terrain,
            ground,
            signs,
            tiles: Vec::new(),
            tiles_across,
            water: OnceLock::new(),
        };
        solid.apply_edits();
        solid
    }

    fn apply_edits(&mut self) {
        let rect = self.rect();
        let shaft = self.lattice().shaft(rect);
        let edits = PrunedEdits::new(&self.terrain.edits, &shaft).overlapping(&shaft);
        if edits.is_empty() {
            return;
        }
        self.tiles.resize(self.tile_index(rect.max) + 1, PrunedEdits::default());
        let mut scanner = Scanner::default();
        for block in rect.tiles(BLOCK) {
            let edits = edits.overlapping(&self.lattice().shaft(block));
            for tile in block.tiles(TILE).filter(|_| !edits.is_empty()) {
                let index = self.tile_index(tile.min);
                self.tiles[index] = edits.overlapping(&self.lattice().shaft(tile));
                if self.tiles[index].is_empty() {
                    continue;
                }
                scanner.scan(self.lattice(), &self.tiles[index], tile, &self.ground);
                scanner.found().for_each(|(at, changes)| self.signs.set(at, changes));
            }
        }
    }

    #[inline]
    pub fn lattice(&self) -> &'a Lattice {
        &self.terrain.lattice
    }

    #[inline]
    pub fn rect(&self) -> ColumnRect {
        self.ground.rect
    }

    pub fn has_edits(&self) -> bool {
        !self.tiles.is_empty()
    }

    /// Whether it is all open ground, with no edit or hole near.
    pub fn is_plain(&self) -> bool {
        !self.has_edits()
            && self.terrain.ground.as_ref().is_some_and(|ground| ground.holes.is_none())
    }

    /// The edits that matter within two cells of a column, if any.
    #[inline]
    pub fn edits_near(&self, at: IVec2) -> Option<&PrunedEdits<'a>> {
        self.tiles.get(self.tile_index(at)).filter(|edits| !edits.is_empty())
    }

    #[inline]
    fn tile_index(&self, at: IVec2) -> usize {
        let tile = (at - self.rect().min).as_uvec2() / TILE as u32;
        tile.y as usize * self.tiles_across + tile.x as usize
    }

    /// The field on a column.
    #[inline]
    pub fn value(&self, at: IVec2, y: f64) -> f64 {
        let ground = self.ground[at].distance(y);
        let p = self.lattice().point(at, 0).with_y(y);
        self.edits_near(at).map_or(ground, |edits| edits.value(ground, p))
    }

    /// The height at which the surface crosses the edge under `y_index`, if it does.
    pub fn crossing_height(&self, at: IVec2, y_index: i32) -> Option<f64> {
        let lattice = self.lattice();
        let ends = [y_index - 1, y_index].map(|end| lattice.height(end));
        root::between(ends, lattice.cell, |y| self.value(at, y))
    }

    /// The outward normal at `p`, which is within a cell of column `near` and has `ground` under it.
    /// It is averaged over `step` cells to each side.
    pub fn normal(&self, near: IVec2, ground: GroundPlane, p: DVec3, step: f64) -> DVec3 {
        let up = upward(ground.slope).as_dvec3();
        let Some(edits) = self.edits_near(near) else { return up };
        let cell = self.lattice().cell;
        let step = step * cell;
        let distance = ground.distance(p.y);
        let offsets = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z]
            .map(|axis| axis * step);
        let values = edits.values(
            offsets.map(|offset| distance + up.dot(offset)),
            offsets.map(|offset| p + offset),
        );
        let [ahead, behind] =
            [0, 3].map(|first| DVec3::from_slice(&values[first..]).min(DVec3::splat(4.0 * cell)));
        (ahead - behind).normalize_or(DVec3::Y)
    }

    /// The material of the surface at `p`, which is placed as for [`Self::normal`].
    #[inline]
    pub fn material(&self, near: IVec2, ground: GroundPlane, p: DVec3) -> MaterialId {
        let slack = 0.05 * self.lattice().cell;
        self.edits_near(near)
            .map_or(MaterialId::GROUND, |edits| edits.material(ground.distance(p.y), p, slack))
    }

    /// The ground under a point between columns.
    pub fn ground_at(&self, p: DVec3) -> GroundPlane {
        let planes = self.lattice().columns_around(p).map(|(at, weight)| (self.ground[at], weight));
        if planes.iter().any(|(plane, _)| !plane.exists()) {
            return self.ground[self.lattice().column_near(p)];
        }
        GroundPlane {
            height: planes.iter().map(|(plane, weight)| plane.height * weight).sum(),
            slope: planes.iter().map(|(plane, weight)| plane.slope * *weight).sum(),
        }
    }

    /// The field at a point between columns.
    pub fn value_at(&self, p: DVec3) -> f64 {
        let ground = self.ground_at(p).distance(p.y);
        self.edits_near(self.lattice().column_near(p))
            .map_or(ground, |edits| edits.value(ground, p))
    }

    /// As [`PrunedEdits::sharp_normal`], at a point between columns.
    pub fn sharp_normal(&self, p: DVec3) -> Option<Vec3> {
        let ground = self.ground_at(p);
        match self.edits_near(self.lattice().column_near(p)) {
            Some(edits) => edits.sharp_normal(ground, p, self.lattice().cell),
            None => Some(upward(ground.slope)),
        }
    }

    /// `None` if there is no water near.
    pub fn water(&self) -> Option<&Grid<WaterColumn>> {
        let columns = || {
            water_columns(self.terrain.ground.as_ref()?, self.lattice(), self.rect(), SHORE_REACH)
        };
        self.water.get_or_init(columns).as_ref()
    }

    /// Holds the holes in the ground that touch `rect`, and the cells around them.
    pub fn holes(&self, rect: ColumnRect) -> Option<Bounds> {
        self.terrain.ground.as_ref()?.holes.as_ref()?;
        let near = rect.grown(1).clipped(self.rect()).columns();
        let holes = near.filter(|&at| !self.ground[at].exists());
        let around = holes.map(|at| ColumnRect::around(at, 0)).reduce(ColumnRect::union)?;
        Some(self.lattice().shaft(around))
    }
}
