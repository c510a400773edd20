//! Separate snow on a chunk's columns, and how badly a triangle would show it.

use super::heights::Heights;
use super::sums::Sums;
use crate::base::math::lerp;
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::snow::{Blanket, LIP_SLOPE, Lying, SINK, SnowTriangle};
use glam::{IVec2, Vec2, Vec3};

pub struct SnowColumns {
    /// Counted from the chunk's corner.
    columns: Grid<Lying>,
    /// The ground with the snow's whole depth on it.
    pub tops: Heights,
    /// Counts of the columns that have snow, and of those that have less than its whole depth.
    not_bare: Sums,
    not_covered: Sums,
    cell: f32,
}

/// What a box of columns holds.
#[derive(PartialEq, Eq)]
pub enum Holds {
    NoSnow,
    WholeDepth,
    Edge,
}

impl SnowColumns {
    pub fn new(blanket: &Blanket, ground: &Heights, rect: ColumnRect, cell: f32) -> Self {
        let own = ColumnRect { min: IVec2::ZERO, max: rect.cells() };
        let columns = Grid::from_fn(own, |at| blanket.columns[rect.min + at]);
        let count = |is_counted: &dyn Fn(&Lying) -> bool| {
            Sums::new(own.max, columns.values.iter().map(|lying| is_counted(lying).into()))
        };
        Self {
            tops: ground.raised(columns.values.iter().map(|lying| lying.depth)),
            not_bare: count(&|lying| lying.lip > 0.0),
            not_covered: count(&|lying| lying.lip <= lying.depth),
            columns,
            cell,
        }
    }

    #[inline]
    pub fn holds(&self, (min, max): (IVec2, IVec2)) -> Holds {
        if self.not_bare.within(min, max) == 0 {
            Holds::NoSnow
        } else if self.not_covered.within(min, max) == 0 {
            Holds::WholeDepth
        } else {
            Holds::Edge
        }
    }

    /// How far the edge that is cut across a triangle is from the true one, and about where.
    #[inline]
    pub fn edge_shift(&self, corners: [IVec2; 3]) -> Option<(f32, Vec2)> {
        let mut cuts = (0..3).filter_map(|side| {
            let ends = [corners[side], corners[(side + 1) % 3]];
            let [from, to] = ends.map(|at| self.columns[at].lip);
            ((from > 0.0) != (to > 0.0))
                .then(|| ends[0].as_vec2().lerp(ends[1].as_vec2(), from / (from - to)))
        });
        let [first, second] = [cuts.next()?, cuts.next()?];
        let shifts = [first, first.midpoint(second), second]
            .map(|place| (self.lip_at(place).abs() / LIP_SLOPE, place));
        shifts.into_iter().reduce(|a, b| if b.0 > a.0 { b } else { a })
    }

    /// As [`Self::edge_shift`], where the edge crosses a chunk's side. The place is a share of the way along.
    pub fn link_shift(&self, from: IVec2, to: IVec2) -> Option<(f32, f32)> {
        let [near, far] = [from, to].map(|at| self.columns[at].lip);
        let share = ((near > 0.0) != (far > 0.0)).then(|| near / (near - far))?;
        let steps = share * (to - from).abs().max_element() as f32;
        let step = (to - from).signum();
        let before = from + step * steps as i32;
        let [near, far] = [before, (before + step).min(to)].map(|at| self.columns[at].lip);
        Some((lerp(near, far, steps.fract()).abs() / LIP_SLOPE, share))
    }

    #[inline]
    fn lip_at(&self, place: Vec2) -> f32 {
        let cell = place.as_ivec2().clamp(IVec2::ZERO, self.columns.rect.max - 1);
        let across = place - cell.as_vec2();
        let row = |first: IVec2| {
            lerp(self.columns[first].lip, self.columns[first + IVec2::X].lip, across.x)
        };
        lerp(row(cell), row(cell + IVec2::Y), across.y)
    }

    /// For a column and the weights of these corners there: the gap in the height of whatever is on
    /// top, and how far the column is on the wrong side of the snow's edge.
    #[inline]
    pub fn gaps(&self, ground: &Heights, corners: [IVec2; 3]) -> impl Fn(IVec2, Vec3) -> [f32; 2] {
        let base = ground.at(corners[0]);
        let rises = Vec3::from(corners.map(|at| ground.at(at) - base));
        let snow = SnowTriangle::new(corners.map(|at| self.columns[at]));
        let has_edge = corners.iter().any(|&at| self.columns[at].lip <= 0.0);
        move |at, weights| {
            let own = self.columns[at];
            let miss = snow.miss(weights, own);
            let sunk = if has_edge && own.lip > 0.0 { SINK * self.cell } else { 0.0 };
            [miss.gap(rises.dot(weights) - (ground.at(at) - base)) + sunk, miss.wrong_side]
        }
    }
}
