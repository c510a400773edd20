//! Finds the full-detail snowy surface under points.

use super::point::{Point, Under};
use crate::base::geometry::MaterialId;
use crate::parts::mesh::Palette;
use crate::terrain::field::{ColumnRect, upward};
use crate::terrain::level::Level;
use crate::terrain::surface::{self, Crossing, Patch};
use glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// Cells along the side of the squares that are sampled at a time. They are not the level's chunks.
const BLOCK: i32 = 128;

/// The cell nearest to a place in the world, and how far across it the place lies.
pub fn cell_at(level: &Level, place: DVec2) -> (IVec2, DVec2) {
    let lattice = &level.terrain.lattice;
    let column = (place - level.origin) / lattice.spacing;
    let cell = column.floor().as_ivec2().clamp(lattice.rect.min, lattice.rect.max - 1);
    (cell, column - cell.as_dvec2())
}

/// Squares that cover the solid, sharing their outer columns.
pub fn blocks(level: &Level) -> Vec<ColumnRect> {
    let whole = level.terrain.lattice.rect;
    let columns = |blocks: ColumnRect| {
        ColumnRect {
            min: whole.min + blocks.min * BLOCK,
            max: whole.min + (blocks.max + 1) * BLOCK,
        }
        .clipped(whole)
    };
    let all = ColumnRect { min: IVec2::ZERO, max: (whole.cells() - 1) / BLOCK };
    let mut occupied: Vec<IVec2> =
        level.terrain.occupied(all, &columns).into_iter().flat_map(ColumnRect::columns).collect();
    occupied.sort_unstable_by_key(|block| (block.y, block.x));
    occupied.into_iter().map(|block| columns(ColumnRect::around(block, 0))).collect()
}

pub struct Probe<'a> {
    level: &'a Level,
    pub patch: Patch<'a>,
    palette: Palette<'a>,
}

impl<'a> Probe<'a> {
    pub fn new(level: &'a Level, rect: ColumnRect) -> Self {
        Self { level, patch: level.patch(rect), palette: Palette::new(level) }
    }

    /// The top of the solid that is at or under height `y` in a column, or else of its lowest.
    fn floor(&self, at: IVec2, y: f64) -> Option<(Crossing, bool)> {
        let lattice = &self.level.terrain.lattice;
        let column = &self.patch.signs[at];
        let mut runs = self.patch.signs.changes(column).rchunks(2);
        let lowest = runs.clone().next_back();
        let top =
            *runs.find(|run| run.len() == 1 || lattice.height(run[0]) <= y).or(lowest)?.last()?;
        Some((surface::vertical_crossing(&self.patch, at, top, 0.0), top != column.highest))
    }

    /// `None` beyond the level's rim, and over holes and open air.
    pub fn under(&self, place: DVec2, y: f64) -> Option<Under> {
        let (cell, across) = cell_at(self.level, place);
        let lattice = &self.level.terrain.lattice;
        if (across - 0.5).abs().max_element() > 0.5 + 1e-6 {
            return None;
        }
        let corners =
            [cell, cell + IVec2::X, cell + IVec2::Y, cell + 1].map(|at| self.floor(at, y));
        let (nearest, is_sheltered) =
            corners[usize::from(across.x > 0.5) + 2 * usize::from(across.y > 0.5)]?;
        // At a cliff, the point belongs to the side that it is nearer to.
        let reach =
            lattice.spacing.max_element() * (0.5 + 2.0 / f64::from(nearest.normal.y.max(0.2)));
        let is_same_floor = |other: &Crossing| {
            (other.open && nearest.open) || (other.position.y - nearest.position.y).abs() < reach
        };
        let [a, b, c, d] = corners.map(|corner| {
            corner.map(|(crossing, _)| crossing).filter(is_same_floor).unwrap_or(nearest)
        });
        let here = a.towards(&b, across.x).towards(&c.towards(&d, across.x), across.y);
        let here = self.patch.ledged(here);
        let material = self.palette.look(&Crossing { thickness: 0.0, ..here }).material;
        let is_open = !is_sheltered
            && (ColumnRect { min: cell, max: cell + 1 })
                .columns()
                .all(|at| self.patch.tops[at].is_open);
        let (ground_height, ground_cos) = self.bare(&here, is_open);
        let (height, normal, snow) = (here.position.y, here.normal, here.snow);
        let under = Under {
            height,
            normal,
            snow,
            material,
            is_sheltered,
            is_water: false,
            ground_height,
            ground_cos,
        };
        Some(self.water(place).filter(|own| !is_sheltered && own.0 > ground_height).map_or(
            under,
            |(height, material)| Under {
                height,
                normal: Vec3::Y,
                snow: 0.0,
                material,
                is_water: true,
                ..under
            },
        ))
    }

    /// The height and the material of any water at a place in the world.
    fn water(&self, place: DVec2) -> Option<(f64, MaterialId)> {
        self.patch.solid.water()?;
        let ground = self.level.terrain.ground.as_ref()?;
        let (number, surface) = ground.flood_at(place - self.level.origin)?;
        Some((surface.into(), ground.waters[number].material))
    }

    /// The height of the solid under a point of the snow, and the Y of its normal.
    pub fn bare(&self, top: &Crossing, is_open: bool) -> (f64, f32) {
        let solid = &self.patch.solid;
        let ground = solid.ground_at(top.position);
        if !is_open {
            let p = top.position - DVec3::Y * f64::from(top.snow);
            return (p.y, solid.normal(solid.lattice().column_near(p), ground, p, 0.5).y as f32);
        }
        let plain = Crossing::bare(
            top.position.with_y(ground.height.into()),
            upward(ground.slope),
            top.material,
        );
        let ledged = self.patch.ledged(Crossing { open: true, ..plain });
        (ledged.position.y - f64::from(ledged.snow), ledged.normal.y)
    }
}

/// The surface under each of `count` places, each given with the height to look down from.
pub fn surfaces_under(
    level: &Level,
    count: usize,
    place: impl Fn(usize) -> (DVec2, f64) + Sync,
) -> Vec<Option<Under>> {
    let cell = |index: usize| cell_at(level, place(index).0).0;
    let mut order: Vec<_> = (0..count)
        .into_par_iter()
        .map(|index| (cell(index).div_euclid(IVec2::splat(BLOCK)).to_array(), index))
        .collect();
    order.par_sort_unstable();
    let probed = order.par_chunk_by(|a, b| a.0 == b.0).flat_map_iter(|block| {
        let cells =
            block.iter().map(|&(_, index)| ColumnRect { min: cell(index), max: cell(index) + 1 });
        let probe = cells.reduce(ColumnRect::union).map(|rect| Probe::new(level, rect));
        let place = &place;
        block.iter().map(move |&(_, index)| probe.as_ref()?.under(place(index).0, place(index).1))
    });
    let mut found = vec![None; count];
    order
        .iter()
        .zip(probed.collect::<Vec<_>>())
        .for_each(|(&(_, index), under)| found[index] = under);
    found
}

/// Brings moved points up to date. A grounded one keeps its height over the surface, and is dropped
/// if it has left it.
pub fn reprobe(level: &Level, points: Vec<Point>) -> Vec<Point> {
    reprobe_where(level, points, |_| true)
}

/// The same for just the points at some indices.
pub fn reprobe_where(
    level: &Level,
    mut points: Vec<Point>,
    has_moved: impl Fn(usize) -> bool,
) -> Vec<Point> {
    let moved: Vec<usize> = (0..points.len()).filter(|&index| has_moved(index)).collect();
    let found = surfaces_under(level, moved.len(), |index| {
        let point = &points[moved[index]];
        (point.position.xz(), if point.is_on_top() { f64::INFINITY } else { point.position.y })
    });
    let mut found = moved.into_iter().zip(found).peekable();
    let mut indices = 0..;
    points.retain_mut(|point| {
        let index = indices.next();
        let Some((_, under)) = found.next_if(|own| Some(own.0) == index) else { return true };
        if let Some(under) = under.filter(|_| point.is_grounded) {
            point.position.y = under.height + (point.position.y - point.under.height);
        }
        point.under = under.unwrap_or(Under::NOTHING);
        under.is_some() || !point.is_grounded
    });
    points
}
