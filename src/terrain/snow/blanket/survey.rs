//! What the columns around a point say about the snow there.

use super::footing::{EDGE, Footing};
use crate::terrain::field::{BareSolid, ColumnRect, Grid, Lattice, upward};
use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, dispatch, f32x8};
use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};

/// In columns.
pub const REACH: i32 = 3;
const LANES: usize = 8;
const RADIUS_SQUARED: f32 = (REACH * REACH + 1) as f32;

/// How much a column counts towards the edge if it is a wall, which snow runs into at full depth,
/// and if it is a drop, which snow rounds off towards. A floor counts 1.
const WALL: f32 = 0.12;
const DROP: f32 = 0.5;

/// The snowy top that is nearest to a point, carried on to it as a plane.
#[derive(Default)]
pub struct Survey {
    pub slope: Vec2,
    pub depth: f32,
    /// Metres from that top up to the point, and down to it. Between two tops, both are large.
    pub over: f32,
    pub under: f32,
    /// Cells from the snow's edge on that top; negative outside.
    pub inset: f32,
    /// The way out over that edge, in XZ.
    pub outward: Vec2,
    /// The share of the columns that are walls or drops.
    pub walls: f32,
}

/// Surveys points from the footings, a row of columns at a time.
pub struct Surveyor {
    lattice: Lattice,
    /// The footings' rectangle, with room to read a whole vector around any column of it.
    rect: ColumnRect,
    /// One value for each column, by [`Quantity`].
    parts: [Vec<f32>; 8],
    simd: SimdLevel,
}

#[derive(Clone, Copy)]
enum Quantity {
    /// 0 in the room around the footings, and else 1.
    Exists,
    Height,
    SlopeX,
    SlopeZ,
    Depth,
    Presence,
    IsOpen,
    /// The height of the underside of the highest solid.
    Eaves,
}

/// One row of the columns around a point.
struct Row<S: Simd> {
    start: usize,
    /// From them to the point, in columns.
    east: f32x8<S>,
    south: f32,
    /// The square root of their weights.
    falloff: f32x8<S>,
}

// No closures around vector code below: they would be compiled without the vector instructions.
#[inline(always)]
fn sum<S: Simd>(lanes: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h]: [f32; LANES] = lanes.into();
    ((a + b) + (c + d)) + ((e + f) + (g + h))
}

/// [`crate::base::math::ramp`], from the greater value to the lesser.
#[inline(always)]
fn falling<S: Simd>(simd: S, from: f32, to: f32, value: f32x8<S>) -> f32x8<S> {
    ((value - from) * (to - from).recip()).max(f32x8::splat(simd, 0.0)).min(f32x8::splat(simd, 1.0))
}

impl Surveyor {
    pub fn new(solid: &BareSolid, footings: &Grid<Footing>) -> Self {
        let lattice = *solid.lattice();
        let rect = footings.rect.grown(REACH + 1);
        let mut parts = [(); 8].map(|()| vec![0.0; rect.width() * rect.height()]);
        for (at, footing) in footings.rect.columns().zip(&footings.values) {
            let &Footing { height, slope, depth, presence, is_open, .. } = footing;
            let eaves = lattice.height(solid.signs[at].underside) as f32;
            let values = [1.0, height, slope.x, slope.y, depth, presence, is_open.into(), eaves];
            let index = rect.index(at);
            parts.iter_mut().zip(values).for_each(|(part, value)| part[index] = value);
        }
        Self { lattice, rect, parts, simd: SimdLevel::new() }
    }

    /// `None` if there is no snow near.
    pub fn survey(&self, p: DVec3, is_open: bool) -> Option<Survey> {
        dispatch!(self.simd, simd => self.scan(simd, p, is_open))
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, row: &Row<S>, part: Quantity) -> f32x8<S> {
        f32x8::from_slice(simd, &self.parts[part as usize][row.start..row.start + LANES])
    }

    /// `within` leads from the column `centre` to the point.
    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, centre: IVec2, within: Vec2, down: i32) -> Row<S> {
        let east =
            f32x8::from_slice(simd, &[3.0, 2.0, 1.0, 0.0, -1.0, -2.0, -3.0, -4.0]) + within.x;
        let south = within.y - down as f32;
        let falloff = falling(simd, RADIUS_SQUARED, 0.0, east * east + south * south);
        let row =
            Row { start: self.rect.index(centre + IVec2::new(-REACH, down)), east, south, falloff };
        Row { falloff: falloff * self.read(simd, &row, Quantity::Exists), ..row }
    }

    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, p: DVec3, is_open: bool) -> Option<Survey> {
        let centre = self.lattice.column_near(p);
        let within = (p.xz() / self.lattice.spacing - centre.as_dvec2()).as_vec2();
        let top = self.nearest_top(simd, centre, within, p.y as f32)?;
        Some(self.find_edge(simd, centre, within, p.y as f32 - top.over + top.under, is_open, top))
    }

    /// All of a survey but its edge.
    #[inline(always)]
    fn nearest_top<S: Simd>(&self, simd: S, centre: IVec2, within: Vec2, y: f32) -> Option<Survey> {
        let spacing = self.lattice.spacing.as_vec2();
        let per_cell = self.lattice.cell.recip() as f32;
        let zero = f32x8::splat(simd, 0.0);
        let [mut total, mut slope_x, mut slope_z, mut depth, mut over, mut under] = [zero; 6];
        for down in -REACH..REACH + 1 {
            let row = self.row(simd, centre, within, down);
            let east = self.read(simd, &row, Quantity::SlopeX);
            let south = self.read(simd, &row, Quantity::SlopeZ);
            let plane = east * row.east * spacing.x + south * (row.south * spacing.y);
            let rise = -(self.read(simd, &row, Quantity::Height) - y + plane);
            // Level tops count most, and so do those at the point's own height.
            let remoteness =
                east * east + south * south + (rise * per_cell) * (rise * per_cell) + 1.0;
            let nearness = row.falloff / remoteness;
            let weight = self.read(simd, &row, Quantity::Presence) * nearness * nearness;
            total += weight;
            slope_x += east * weight;
            slope_z += south * weight;
            depth += self.read(simd, &row, Quantity::Depth) * weight;
            over += rise.max(zero) * weight;
            under -= rise.min(zero) * weight;
        }
        let total = sum(total);
        if total < 1e-20 {
            return None;
        }
        Some(Survey {
            slope: Vec2::new(sum(slope_x), sum(slope_z)) / total,
            depth: sum(depth) / total,
            over: sum(over) / total,
            under: sum(under) / total,
            ..Survey::default()
        })
    }

    /// Completes the survey of a `top` that passes over or under the point at the height `floor`.
    #[inline(always)]
    fn find_edge<S: Simd>(
        &self,
        simd: S,
        centre: IVec2,
        within: Vec2,
        floor: f32,
        is_open: bool,
        top: Survey,
    ) -> Survey {
        let tilt = top.slope * self.lattice.spacing.as_vec2();
        let per_rise = upward(top.slope).y / self.lattice.cell as f32;
        let zero = f32x8::splat(simd, 0.0);
        let one = f32x8::splat(simd, 1.0);
        // Sums of the columns' weights and of their presence, and the gradients of both.
        let [mut weights, mut covered, mut all, mut floors] = [zero; 4];
        let [mut weights_x, mut weights_z, mut covered_x, mut covered_z] = [zero; 4];
        for down in -REACH..REACH + 1 {
            let row = self.row(simd, centre, within, down);
            let height = self.read(simd, &row, Quantity::Height);
            let rise = (height - floor + row.east * tilt.x + row.south * tilt.y) * per_rise;
            let is_same_top = self.read(simd, &row, Quantity::IsOpen) * f32::from(is_open);
            let presence = self.read(simd, &row, Quantity::Presence)
                * falling(simd, 3.0, 1.5, rise.abs()).max(is_same_top);
            let is_above = rise.simd_gt(zero);
            let is_roof = is_above
                & self.read(simd, &row, Quantity::Eaves).simd_gt(f32x8::splat(simd, floor));
            // A hilltop curves away, and is still a floor.
            let is_floor =
                is_roof.select(one, falling(simd, 1.0, 0.25, rise.max(rise * -0.5)).max(presence));
            let least = is_above.select(f32x8::splat(simd, WALL), f32x8::splat(simd, DROP));
            let root = row.falloff * (least + (one - least) * is_floor);
            weights += root * row.falloff;
            covered += root * row.falloff * presence;
            weights_x += root * row.east;
            weights_z += root * row.south;
            covered_x += root * row.east * presence;
            covered_z += root * row.south * presence;
            all += row.falloff * row.falloff;
            floors += row.falloff * row.falloff * is_floor;
        }
        let total = sum(weights);
        let cover = sum(covered) / total;
        let change = Vec2::new(sum(covered_x), sum(covered_z))
            - Vec2::new(sum(weights_x), sum(weights_z)) * cover;
        let descent = change * (4.0 / RADIUS_SQUARED / total);
        let steepest = (descent.length_squared() + 1e-4).sqrt();
        Survey {
            inset: ((cover - EDGE) / steepest).clamp(-REACH as f32, REACH as f32),
            outward: descent / steepest,
            walls: 1.0 - sum(floors) / sum(all),
            ..top
        }
    }
}
