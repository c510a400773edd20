//! Snow rounds off towards a brink, such as the edge of a roof. A square edge would show the lattice
//! as teeth.

use super::columns::Bed;
use super::crossing::upward;
use super::edited_crossing::Edge;
use super::snowfall::Edging;
use super::{ColumnRect, Crossing, Patch, root};
use crate::math::{lerp, ramp, smoothstep};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The width of the rounding, in cells.
const REACH: f32 = 1.6;
/// A wall is measured this many cells under its top, clear of the corner.
const UNDER_TOP: f64 = 0.6;
/// A top up to this steep is carried on over a corner that is too tight for the lattice.
const FLAT_SLOPE: f32 = 0.6;
/// Cells by which a straight top may miss the next column.
const MAX_BEND: f32 = 0.06;

#[derive(Clone, Copy, Debug)]
pub(super) struct Brink {
    pub bed: Bed,
    /// 1 at the wall, and 0 where the rounding starts.
    nearness: f32,
    /// The wall's normal, in XZ.
    outward: Vec2,
}

impl Brink {
    /// Metres of snow that are lost at the wall.
    fn drop(self, cell: f32) -> f32 {
        (0.9 * self.bed.depth).min(REACH * cell)
    }

    /// Metres of snow that are left here.
    fn depth(self, cell: f32) -> f32 {
        self.bed.depth - self.drop(cell) * self.nearness * self.nearness
    }
}

impl Patch<'_> {
    pub(super) fn round_brinks(&mut self) {
        let cell = self.terrain.lattice.cell as f32;
        let brinks: Vec<_> =
            self.rect.columns().filter_map(|at| Some((at, self.brink_at(at)?))).collect();
        for &(at, brink) in &brinks {
            let snow = brink.bed.top - self.column(at).top + brink.depth(cell);
            self.set_edging(at, Edging::Brink(brink), snow);
        }
        // Snow that clings to a leaning wall stays under the lip.
        for (at, brink) in brinks {
            let lip = Brink { nearness: 1.0, ..brink }.depth(cell);
            for near in ColumnRect::around(at, 1).clipped(self.rect).columns() {
                let most = self.carried(brink.bed, at, near).top + lip - self.column(near).top;
                let is_rounded = matches!(self.edging(near), Edging::Brink(_));
                let column = &mut self.columns[self.rect.index(near)];
                if !is_rounded && !column.open && !column.is_gentle() && most > 0.0 {
                    column.snow = column.snow.min(most);
                }
            }
        }
    }

    fn brink_at(&self, at: IVec2) -> Option<Brink> {
        self.edits_near(at)?;
        let column = self.column(at);
        let cell = self.terrain.lattice.cell as f32;
        let borrowed = self.bed_over_corner(at);
        let bed = borrowed.or_else(|| column.gentle_bed())?;
        let (distance, outward) = self.nearest_wall(at, bed)?;
        let mut brink = Brink { bed, nearness: 1.0 - distance.max(0.0) / (REACH * cell), outward };
        // Snow over a corner is no deeper than on the top.
        brink.bed.top = bed.top.min(column.top + (bed.depth - brink.depth(cell)));
        let is_corner = borrowed.is_some() || self.is_straight(at, -outward.round().as_ivec2());
        (brink.nearness > 0.0 && is_corner).then_some(brink)
    }

    /// Whether a top runs straight on to the next column. A ball or a tube is round enough already.
    fn is_straight(&self, at: IVec2, step: IVec2) -> bool {
        let column = self.column(at);
        let next = at + step;
        let cell = self.terrain.lattice.cell as f32;
        let meets = |bed: Bed| {
            (self.carried(bed, at, next).top - self.column(next).top).abs() < MAX_BEND * cell
        };
        column.is_on_ground(MAX_BEND * cell)
            || (self.rect.contains(next) && column.gentle_bed().is_some_and(meets))
    }

    /// The flat top next to a column that stands on its rounded corner, carried on to it.
    fn bed_over_corner(&self, at: IVec2) -> Option<Bed> {
        let column = self.column(at);
        let cell = self.terrain.lattice.cell as f32;
        if column.open || !column.top.is_finite() {
            return None;
        }
        let steepest = FLAT_SLOPE.min(column.slope.length() - MAX_BEND / 2.0);
        let beds = ColumnRect::around(at, 1).clipped(self.rect).columns().filter_map(|near| {
            let bed = self.column(near).gentle_bed().filter(|bed| bed.slope.length() < steepest)?;
            Some(self.carried(bed, near, at)).filter(|bed| {
                (0.0..cell).contains(&(bed.top - column.top)) && self.is_straight(near, near - at)
            })
        });
        beds.min_by(|a, b| a.slope.length_squared().total_cmp(&b.slope.length_squared()))
    }

    /// The distance to where a top ends in an edit's wall, within two columns, and the wall's normal.
    fn nearest_wall(&self, at: IVec2, bed: Bed) -> Option<(f32, Vec2)> {
        let lattice = &self.terrain.lattice;
        let is_open = self.column(at).open;
        let beyond = |near: IVec2| {
            let other = self.column(near);
            let y = f64::from(self.carried(bed, at, near).top) - UNDER_TOP * lattice.cell;
            let is_hole = is_open && !other.has_ground();
            if (is_open && other.open) || is_hole || f64::from(other.top) > y - lattice.cell {
                return None;
            }
            let normal =
                self.base_normal(near, other.ground, lattice.point(near, 0).with_y(y), 0.02);
            (normal.y.abs() < 0.5).then(|| {
                let run = lattice.place(near) - lattice.place(at);
                let outward = normal.xz().normalize();
                (run - outward * self.base(near, y).min(run.length()), outward)
            })
        };
        let walls = ColumnRect::around(at, 2).clipped(self.rect).columns().filter_map(beyond);
        let (to_wall, outward) =
            walls.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        Some((to_wall.dot(outward) as f32, outward.as_vec2()))
    }

    /// The crossing on an edge that leaves the snow over a brink, or the wall just under it.
    pub(super) fn brink_crossing(&self, edge: &Edge, brink: Brink) -> Option<Crossing> {
        let column = edge.near;
        let cell = self.terrain.lattice.cell;
        let rise = self.carried(brink.bed, edge.inside, edge.outside).top - brink.bed.top;
        let top = |share: f64| f64::from(brink.bed.top) + f64::from(rise) * share;
        let is_over_wall = f64::from(edge.far.top) < top(1.0) - UNDER_TOP * cell;
        if !is_over_wall || edge.y() < top(0.5) - 1.5 * cell {
            return None;
        }
        let under_corner = f64::from(column.top - brink.bed.top).min(-0.25 * cell) - 0.05 * cell;
        let wall = edge.find(|share| edge.y().min(top(share) + under_corner))?;
        let at = |share: f64| {
            let nearness = lerp(brink.nearness, 1.0, (share / wall.max(1e-6)).min(1.0) as f32);
            Brink { nearness, ..brink }
        };
        let depth = |share: f64| at(share).depth(cell as f32) * column.fade;
        let above = |share: f64| edge.y() - top(share) - f64::from(depth(share));
        let share = if above(0.0) < 0.0 && above(wall) > 0.0 {
            wall * root::crossing(above(0.0), above(wall), cell, |part| above(part * wall))
        } else {
            wall
        };

        let face = edge.bare(wall, edge.y().min(top(wall) - UNDER_TOP * cell));
        let outward = brink.outward.lerp(face.normal.xz(), (share / wall.max(1e-6)) as f32);
        let over_rock = (edge.y() - top(share)) as f32;
        let crossing = Crossing {
            position: edge.along(share),
            snow: if over_rock > 0.0 { depth(share) } else { 0.0 },
            material: if over_rock < 0.0 { face.material } else { self.top_material(edge.inside) },
            ..face
        };
        let brink = Brink { outward: outward.normalize_or(brink.outward), ..at(share) };

        let under_lip = (-above(share)).max(0.0) as f32;
        Some(self.shade_brink(crossing, edge.inside, brink, face.normal, under_lip, over_rock))
    }

    /// The top of a column's snow, where that is rounded.
    pub(super) fn brink_summit(&self, summit: Crossing, at: IVec2, brink: Brink) -> Crossing {
        let wall = Vec3::new(brink.outward.x, 0.0, brink.outward.y);
        self.shade_brink(summit, at, brink, wall, 0.0, summit.position.y as f32 - brink.bed.top)
    }

    /// Turns normal and colour from the wall's to the snow's over about a cell, by the distance round
    /// the lip alone, so that vertices on different kinds of edge agree.
    fn shade_brink(
        &self,
        crossing: Crossing,
        at: IVec2,
        brink: Brink,
        wall: Vec3,
        under_lip: f32,
        over_rock: f32,
    ) -> Crossing {
        let column = self.column(at);
        let cell = self.terrain.lattice.cell as f32;
        let inward = (1.0 - brink.nearness) * REACH * cell;
        let fall = 2.0 * brink.drop(cell) * column.fade * brink.nearness / (REACH * cell);
        let top = upward(brink.bed.slope + self.snow_slope(at) - brink.outward * fall);
        let topness = smoothstep(-0.8 * cell, 0.8 * cell, inward - under_lip);
        Crossing {
            normal: wall.lerp(top, topness).normalize_or(top),
            thickness: self.unrounded_snow(at),
            fade: column.fade * ramp(-0.9 * cell, 0.5 * cell, inward + over_rock),
            cos_slope: if column.open { upward(column.slope).y } else { crossing.cos_slope },
            ..crossing
        }
    }
}
