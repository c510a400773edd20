//! The materials of a chunk's columns, where vertices alone must show them. Each column on a border
//! between two wants a vertex of its own material nearby.

use super::sums::Sums;
use crate::base::geometry::MaterialId;
use crate::base::math::square;
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::surface::Patch;
use glam::{IVec2, Vec2};

/// Cells of gap for each square cell of distance: the default bound allows 2.5 cells.
const GAP: f32 = 0.016;
/// Cells added to the distance of a corner that is of another material.
const FOREIGN: f32 = 2.0;

pub struct Zones {
    /// Counted from the chunk's corner: each column's material, and whether a neighbour has another.
    columns: Grid<(MaterialId, bool)>,
    on_borders: Sums,
    cell: f32,
}

impl Zones {
    /// `None` where all columns are alike.
    pub fn new(patch: &Patch, rect: ColumnRect) -> Option<Self> {
        if !patch.solid.has_edits() && patch.solid.terrain.splat.0.is_empty() {
            return None;
        }
        let around = rect.grown(1).clipped(patch.lattice().rect);
        let materials =
            Grid::from_fn(around, |at| patch.tops[at].is_open.then(|| patch.shown_material(at)));
        let column = |at: IVec2| {
            let at = rect.min + at;
            let Some(own) = materials[at] else { return (MaterialId::GROUND, false) };
            let mut beside = IVec2::AXES.into_iter().flat_map(|step| [at + step, at - step]);
            (own, beside.any(|to| materials[around.nearest(to)].is_some_and(|other| other != own)))
        };
        let columns = Grid::from_fn(ColumnRect { min: IVec2::ZERO, max: rect.cells() }, column);
        let on_borders = Sums::new(rect.cells(), columns.values.iter().map(|&(_, is)| is.into()));
        let zones = Self { columns, on_borders, cell: patch.lattice().cell as f32 };
        zones.has_border((IVec2::ZERO, rect.cells())).then_some(zones)
    }

    #[inline]
    pub fn has_border(&self, (min, max): (IVec2, IVec2)) -> bool {
        self.on_borders.within(min, max) > 0
    }

    /// A place where a side of a triangle crosses a band of another material than that of its ends, and the gap
    /// that this counts as. Faces are cut only between corners that differ, so the band would have a break.
    pub fn crossing(&self, [a, b, c]: [IVec2; 3]) -> Option<(f32, Vec2)> {
        [[a, b], [b, c], [c, a]].into_iter().find_map(|[from, to]| {
            let own = self.columns[from].0;
            let steps = if self.columns[to].0 == own { (to - from).abs().max_element() } else { 0 };
            let is_foreign = |place: &Vec2| {
                [place.floor(), place.ceil()].iter().all(|at| self.columns[at.as_ivec2()].0 != own)
            };
            // Each lies on a line of the lattice, between two columns.
            let place = |step: i32| (from * steps + (to - from) * step).as_vec2() / steps as f32;
            let place = (1..steps).map(place).find(is_foreign)?;
            Some((GAP * self.cell * (to - from).as_vec2().length_squared(), place))
        })
    }

    /// The gap, in metres, that a column between these corners counts as.
    #[inline]
    pub fn gap(&self, corners: [IVec2; 3], at: IVec2) -> f32 {
        let (own, true) = self.columns[at] else { return 0.0 };
        let distances = corners.map(|corner| {
            (corner - at).as_vec2().length()
                + if self.columns[corner].0 == own { 0.0 } else { FOREIGN }
        });
        GAP * self.cell * square(distances.into_iter().fold(f32::MAX, f32::min))
    }
}
