//! Ground and edits on a lattice.

use super::Cliffs;
use super::volume::edit::{prepare, solid_bounds};
use super::{
    AIR, ColumnRect, Earthwork, Edit, Exposure, Grid, Ground, GroundPlane, Lattice, Operation,
    PrunedEdits, Shelter, Splat,
};
use crate::base::math::Bounds;
use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

/// The most columns along one side of a level, unless its tiles have more pixels.
const MAX_SIDE: f64 = 32_769.0;
/// The most columns in a level, unless its tiles have more pixels: a little over 16385².
const MAX_COLUMNS: f64 = 3e8;
/// Without a heightmap or a cell size, the longest side has this many cells.
const DEFAULT_CELLS: f64 = 128.0;

/// Everything that decides the bare solid of a level.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Terrain {
    pub lattice: Lattice,
    pub ground: Option<Ground>,
    pub edits: Vec<Edit>,
    /// Chooses among materials wherever the solid is of `ground`.
    pub splat: Splat,
    /// What structures hide from the ground.
    pub shelters: Vec<Shelter>,
    /// Holds the solid, from its lowest ground or cave upwards.
    pub bounds: Bounds,
    /// The height at which a closed solid ends.
    pub floor: f64,
}

impl Terrain {
    /// Fits a lattice to the solid. `cell_size` and `floor` take their defaults where `None`.
    pub fn new(
        ground: Option<Ground>,
        mut edits: Vec<Edit>,
        cell_size: Option<f64>,
        floor: Option<f64>,
    ) -> Result<Self> {
        let bounds = match &ground {
            Some(ground) => edited_ground_bounds(ground, &edits),
            None => solid_bounds(&edits, Bounds::EMPTY, &Bounds::EVERYTHING),
        };
        ensure!(
            !bounds.is_empty(),
            "the volume leaves nothing solid: it needs an `add` edit or a heightmap, and each `intersect` must overlap the solid"
        );
        ensure!(
            bounds.size().is_finite(),
            "the solid has no end: bound it with an `intersect` edit, or put the `plane` in a group that has one"
        );
        let (spacing, first, last) = match &ground {
            Some(ground) => {
                let (spacing, cells) = Lattice::fit(ground.extent(), ground.pixel_size, cell_size);
                (spacing, DVec2::ZERO, cells)
            }
            None => {
                let cell = cell_size.unwrap_or(bounds.size().max_element() / DEFAULT_CELLS);
                // Fillets of fillets may swell past the bounds, and the rim must be air.
                let room = bounds
                    .grown(2.0 * cell + edits.iter().map(|edit| edit.blend).fold(0.0, f64::max));
                (DVec2::splat(cell), (room.min.xz() / cell).floor(), (room.max.xz() / cell).ceil())
            }
        };
        let cell = spacing.min_element();
        let floor = floor.unwrap_or(bounds.min.y - 2.0 * cell);
        ensure!(
            floor < bounds.max.y + cell,
            "the floor at {floor} m is above the whole solid: lower mesh.floor"
        );
        let swell = edits.iter().map(|edit| edit.blend).fold(0.0, f64::max);
        let y_range = DVec2::new(
            floor.min(bounds.min.y - swell) / cell - 2.0,
            (bounds.max.y + swell) / cell + 2.0,
        );
        let pixels = ground
            .as_ref()
            .map_or(DVec2::ZERO, |ground| (ground.extent() / ground.file_pixel_size).round() + 1.0);
        check_size(cell, [first, last], y_range, pixels)?;
        let rect = ColumnRect { min: first.as_ivec2(), max: last.as_ivec2() };
        // Crossings and their normals read the field up to a cell and a half from the surface.
        prepare(&mut edits, cell, 2.0 * spacing.max_element());
        let lattice = Lattice::new(spacing, rect, y_range.floor().as_ivec2().into());
        Ok(Self { ground, edits, bounds, floor, ..Self::empty(lattice) })
    }

    pub fn empty(lattice: Lattice) -> Self {
        let (edits, splat, shelters) = Default::default();
        Self { lattice, ground: None, edits, splat, shelters, bounds: Bounds::EMPTY, floor: 0.0 }
    }

    pub(super) fn ground_planes(&self, rect: ColumnRect) -> Grid<GroundPlane> {
        let Some(ground) = &self.ground else { return Grid::filled(rect, GroundPlane::NONE) };
        let mut values = ground.planes(&self.lattice, rect);
        if ground.file_pixel_size != ground.pixel_size {
            // A road is finer than the file's pixels, over which other slopes are taken.
            for (plane, at) in values.iter_mut().zip(rect.columns()) {
                let place = self.lattice.place(at);
                if plane.exists() && ground.earthwork_at(place) != Earthwork::None {
                    plane.slope = ground.slope_over(place, self.lattice.cell);
                }
            }
        }
        Grid { rect, values }
    }

    /// The parts of a `block` of chunks that may hold solid, given the `columns` that a block covers.
    pub fn occupied(
        &self,
        block: ColumnRect,
        columns: &dyn Fn(ColumnRect) -> ColumnRect,
    ) -> Vec<ColumnRect> {
        /// Blocks this small are not worth dividing.
        const LEAF_COLUMNS: i32 = 64;
        if self.ground.is_some() {
            return vec![block];
        }
        let mut found = Vec::new();
        let mut pending = vec![(block, PrunedEdits::new(&self.edits, &Bounds::EVERYTHING))];
        while let Some((block, edits)) = pending.pop() {
            let rect = columns(block);
            let region = Bounds {
                min: self.lattice.point(rect.min, self.lattice.bottom),
                max: self.lattice.point(rect.max, self.lattice.ceiling),
            };
            let (edits, (least, _)) = edits.narrow(&region, (AIR, AIR));
            let beyond_first = rect.cells() - columns(ColumnRect::around(block.min, 0)).cells();
            if least >= 0.0 {
                continue;
            } else if beyond_first.max_element() < LEAF_COLUMNS {
                found.push(block);
            } else {
                let half = block.cells().max_element() / 2 + 1;
                pending.extend(block.tiles(half).map(|quarter| (quarter, edits.clone())));
            }
        }
        found
    }

    pub fn cliffs(&self) -> Option<&Cliffs> {
        self.ground.as_ref()?.cliffs.as_ref()
    }

    /// The shares of the snowfall and of the sky that structures leave to a column's top.
    #[inline]
    pub fn exposure(&self, at: IVec2) -> Exposure {
        let over = self.shelters.iter().filter(|shelter| shelter.rect.contains(at));
        over.fold(Exposure::OPEN, |all, shelter| Exposure {
            snow: all.snow * shelter[at].snow,
            sky: all.sky * shelter[at].sky,
            top: all.top.max(shelter[at].top),
            underside: all.underside.min(shelter[at].underside),
        })
    }

    /// Visits each column of `rect` with what one structure leaves to it, for each structure.
    pub fn each_sheltered(&self, rect: ColumnRect, mut visit: impl FnMut(IVec2, Exposure)) {
        for shelter in &self.shelters {
            shelter.rect.clipped(rect).columns().for_each(|at| visit(at, shelter[at]));
        }
    }

    /// Whether an edit may change anything within two cells of these columns.
    pub fn is_edited(&self, rect: ColumnRect) -> bool {
        !PrunedEdits::new(&self.edits, &self.lattice.shaft(rect)).is_empty()
    }

    /// The north-west and south-east corners of what a picture of the level covers.
    pub fn footprint(&self) -> (DVec2, DVec2) {
        (self.bounds.min.xz(), self.bounds.max.xz())
    }
}

fn edited_ground_bounds(ground: &Ground, edits: &[Edit]) -> Bounds {
    let extent = ground.extent();
    let shaft = Bounds {
        min: DVec3::new(0.0, f64::NEG_INFINITY, 0.0),
        max: DVec3::new(extent.x, f64::INFINITY, extent.y),
    };
    let earth = Bounds { max: shaft.max.with_y(ground.range.1.into()), ..shaft };
    let solid = solid_bounds(edits, earth, &shaft);
    if solid.is_empty() {
        return solid;
    }
    let cuts = edits
        .iter()
        .filter(|edit| matches!(edit.operation, Operation::Subtract | Operation::Intersect));
    let cut_heights = cuts.flat_map(|edit| {
        let cut = edit.bounds(&shaft);
        [
            cut.min.y,
            cut.max.y,
            edit.plane_heights(&shaft).map_or(cut.max.y, |(low, ..)| low - edit.amplitude()),
        ]
    });
    let lowest = cut_heights.filter(|y| y.is_finite()).fold(f64::from(ground.range.0), f64::min);
    Bounds { min: shaft.min.with_y(lowest.min(solid.max.y)), max: shaft.max.with_y(solid.max.y) }
}

fn check_size(cell: f64, [first, last]: [DVec2; 2], y_range: DVec2, pixels: DVec2) -> Result<()> {
    let columns = last - first + 1.0;
    let most_side = MAX_SIDE.max(pixels.max_element());
    let most = MAX_COLUMNS.max(pixels.element_product());
    let excess = (columns.max_element() / most_side).max((columns.element_product() / most).sqrt());
    if excess > 1.0 || !columns.is_finite() {
        bail!(
            "cells of {cell} m make a lattice of {:.0} x {:.0} columns, and the limit is {most_side} a side and \
             {most} in all: set mesh.cell_size to {:.3} or more",
            columns.x,
            columns.y,
            cell * excess * 1.01 + 0.0005
        );
    }
    let farthest = first.abs().max(last.abs()).max(y_range.abs()).max_element();
    ensure!(
        farthest <= f64::from(Lattice::MAX_INDEX),
        "the level reaches {:.0} m from its origin, too far for 32-bit positions with cells of {cell} m: \
         check heightmap.range and mesh.floor, move the solid nearer, or set mesh.cell_size to {:.3} or more",
        farthest * cell,
        farthest * cell / f64::from(Lattice::MAX_INDEX) * 1.01 + 0.0005
    );
    Ok(())
}
