//! Which cells hold nothing but open ground at their top.

use crate::base::geometry::{Material, MaterialId, MaterialKind};
use crate::parts::mesh::closing::clip::Floor;
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use glam::IVec2;

/// The most rock, in cells, that a roof needs for its top to count as open.
const MAX_CLEARANCE: f64 = 6.0;

/// Cells are named by their north-west column. Those beyond the level count as open.
pub struct OpenCells {
    /// A chunk's cells and one more on each side, so that neighbours agree about their border.
    cells: ColumnRect,
    /// Empty where all are open.
    open: Vec<bool>,
}

impl OpenCells {
    /// A roof thinner than a few times the `error` is left to the mesher that sees both its sides.
    /// So is ground that a `floor` cuts, which keeps the TIN's triangles wholly on one side of that.
    pub fn new(
        patch: &Patch,
        rect: ColumnRect,
        materials: &[Material],
        error: f64,
        floor: Option<Floor>,
    ) -> Self {
        let lattice = patch.lattice();
        let cells = ColumnRect { min: rect.min - 1, max: rect.max };
        let lowest = patch.solid.terrain.ground.as_ref().map_or(f32::MIN, |ground| ground.range.0);
        let floor = floor.filter(|floor| floor.side(lowest) != Some(true));
        let is_matte = |id: MaterialId| id.of(materials).kind == MaterialKind::Diffuse;
        let is_splat_matte =
            patch.solid.terrain.splat.0.iter().all(|layer| is_matte(layer.material));
        if patch.solid.is_plain() && floor.is_none() && is_splat_matte {
            return Self { cells, open: Vec::new() };
        }
        let clearance = 1 + (3.0 * error / lattice.cell).ceil().min(MAX_CLEARANCE) as i32;
        let columns = rect.grown(1).clipped(lattice.rect);
        // Ice or metal painted on the ground needs triangles of its own, which follow its outline.
        let plain: Vec<bool> = columns
            .columns()
            .map(|at| patch.tops[at].is_open && is_matte(patch.shown_material(at)))
            .collect();
        let is_open = |cell: IVec2| {
            let corners = [cell, cell + IVec2::X, cell + IVec2::Y, cell + 1];
            if !columns.contains(corners[0]) || !columns.contains(corners[3]) {
                return true;
            }
            let lowest =
                corners.iter().fold(i32::MAX, |lowest, &at| lowest.min(patch.signs[at].highest));
            let is_cut = floor.is_some_and(|floor| {
                let sides = corners.map(|at| floor.side(patch.height(at)));
                sides[0].is_none() || sides != [sides[0]; 4]
            });
            !is_cut
                && corners.iter().all(|&at| {
                    plain[columns.index(at)] && patch.signs[at].underside <= lowest - clearance
                })
        };
        let open: Vec<bool> = cells.columns().map(is_open).collect();
        Self { cells, open: if open.contains(&false) { open } else { Vec::new() } }
    }

    pub fn is_whole(&self) -> bool {
        self.open.is_empty()
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.is_whole() || self.open[self.cells.index(cell)]
    }

    /// Whether the cells on both sides of the edge between two neighbouring columns are open.
    pub fn flanks(&self, from: IVec2, to: IVec2) -> bool {
        let first = from.min(to);
        let across = IVec2::ONE - (to - from).abs();
        self.contains(first) && self.contains(first - across)
    }

    /// Whether a column has both open cells and others around it.
    #[inline]
    pub fn is_on_boundary(&self, at: IVec2) -> bool {
        !self.is_whole()
            && [IVec2::X, IVec2::Y, IVec2::ONE]
                .iter()
                .any(|&back| self.contains(at - back) != self.contains(at))
    }

    /// The columns of the stitch boundary that touch an open cell of `rect`.
    pub fn boundary(&self, rect: ColumnRect) -> impl Iterator<Item = IVec2> {
        let has_open_cell = move |at: IVec2| {
            let around = ColumnRect { min: at - 1, max: at }
                .clipped(ColumnRect { min: rect.min, max: rect.max - 1 });
            around.columns().any(|cell| self.contains(cell))
        };
        rect.columns()
            .take(self.open.len())
            .filter(move |&at| self.is_on_boundary(at) && has_open_cell(at))
    }
}
