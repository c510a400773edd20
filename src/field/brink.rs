//! Snow rounds off towards a brink, such as the edge of a roof. A square edge would show the lattice
//! as teeth.

use super::crossing::upward;
use super::edited_crossing::Edge;
use super::snowfall::Edging;
use super::{Crossing, Patch, Span, root};
use crate::math::{lerp, ramp, smoothstep};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// The width of the rounding, in cells.
const REACH: f32 = 1.6;
/// A wall is measured this many cells under its top, clear of the corner.
const UNDER_TOP: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Brink {
    /// 1 at the wall, and 0 where the rounding starts.
    nearness: f32,
    /// The wall's normal, in XZ.
    outward: Vec2,
    /// Metres of snow that are lost at the wall.
    drop: f32,
}

impl Brink {
    /// Metres of snow that are lost here.
    pub fn loss(self) -> f32 {
        self.drop * self.nearness * self.nearness
    }
}

impl Patch<'_> {
    pub(super) fn round_brinks(&mut self) {
        let reach = REACH * self.terrain.lattice.cell as f32;
        let mut rounded = Vec::new();
        for (index, at) in self.span.columns().enumerate() {
            let column = self.columns[index];
            if column.snow > 0.0
                && self.edits_near(at).is_some()
                && column.is_gentle()
                && let Some((distance, outward)) = self.nearest_wall(at)
                && distance < reach
            {
                let nearness = 1.0 - distance.max(0.0) / reach;
                let brink = Brink { nearness, outward, drop: (0.9 * column.snow).min(reach) };
                self.columns[index].snow -= brink.loss();
                self.edgings[index] = Edging::Brink(brink);
                rounded.push((at, column.snow - brink.drop));
            }
        }
        // Snow that clings to a leaning wall stays under the lip.
        for (at, lip) in rounded {
            for near in Span::around(at, 1).clipped(self.span).columns() {
                let most = self.carried_top(at, near) + lip - self.column(near).top;
                let column = &mut self.columns[self.span.index(near)];
                if !column.open && !column.is_gentle() && most > 0.0 {
                    column.snow = column.snow.min(most);
                }
            }
        }
    }

    /// The distance to where a top ends in an edit's wall, within two columns, and the wall's normal.
    fn nearest_wall(&self, at: IVec2) -> Option<(f32, Vec2)> {
        let (lattice, is_open) = (&self.terrain.lattice, self.column(at).open);
        let beyond = |near: IVec2| {
            let other = self.column(near);
            let y = f64::from(self.carried_top(at, near)) - UNDER_TOP * lattice.cell;
            let is_hole = is_open && !other.has_ground();
            if (is_open && other.open) || is_hole || f64::from(other.top) > y - lattice.cell {
                return None;
            }
            let normal =
                self.base_normal(near, other.ground, lattice.point(near, 0).with_y(y), 0.02);
            (normal.y.abs() < 0.5).then(|| {
                let (run, outward) =
                    (lattice.place(near) - lattice.place(at), normal.xz().normalize());
                (run - outward * self.base(near, y).min(run.length()), outward)
            })
        };
        let walls = Span::around(at, 2).clipped(self.span).columns().filter_map(beyond);
        let (to_wall, outward) =
            walls.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        Some((to_wall.dot(outward) as f32, outward.as_vec2()))
    }

    /// The crossing on an edge that leaves the snow over a brink, or the wall just under it.
    pub(super) fn brink_crossing(&self, edge: &Edge, brink: Brink) -> Option<Crossing> {
        let (column, cell) = (edge.near, self.terrain.lattice.cell);
        let rise = f64::from(self.carried_top(edge.inside, edge.outside) - column.top);
        let top = |share: f64| f64::from(column.top) + rise * share;
        let is_over_wall = f64::from(edge.far.top) < top(1.0) - UNDER_TOP * cell;
        if !is_over_wall || edge.y() < top(0.5) - 1.5 * cell {
            return None;
        }
        let wall = edge.find(|share| edge.y().min(top(share) - 0.3 * cell))?;
        let at = |share: f64| {
            let nearness = lerp(brink.nearness, 1.0, (share / wall.max(1e-6)).min(1.0) as f32);
            Brink { nearness, ..brink }
        };
        let depth = |share: f64| column.snow + (brink.loss() - at(share).loss()) * column.fade;
        let above = |share: f64| edge.y() - top(share) - f64::from(depth(share));
        let share = if above(0.0) < 0.0 && above(wall) > 0.0 {
            wall * root::crossing(above(0.0), above(wall), cell, |part| above(part * wall))
        } else {
            wall
        };

        let face = edge.bare(wall, edge.y().min(top(wall) - UNDER_TOP * cell));
        let outward = brink.outward.lerp(face.normal.xz(), (share / wall.max(1e-6)) as f32);
        let crossing = Crossing {
            position: edge.along(share),
            snow: if edge.y() > top(share) { depth(share) } else { 0.0 },
            material: self.top_material(edge.inside),
            ..face
        };
        let brink = Brink { outward: outward.normalize_or(brink.outward), ..at(share) };
        let over_rock = (edge.y() - top(share)) as f32;
        let under_lip = (-above(share)).max(0.0) as f32;
        let shaded =
            self.shade_brink(crossing, edge.inside, brink, face.normal, under_lip, over_rock);
        Some(if over_rock < 0.0 { Crossing { material: face.material, ..shaded } } else { shaded })
    }

    /// The top of a column's snow, where that is rounded.
    pub(super) fn brink_summit(&self, summit: Crossing, at: IVec2, brink: Brink) -> Crossing {
        let wall = Vec3::new(brink.outward.x, 0.0, brink.outward.y);
        self.shade_brink(summit, at, brink, wall, 0.0, summit.snow)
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
        let (column, cell) = (self.column(at), self.terrain.lattice.cell as f32);
        let inward = (1.0 - brink.nearness) * REACH * cell;
        let fall = 2.0 * brink.drop * column.fade * brink.nearness / (REACH * cell);
        let top = upward(column.slope + self.snow_slope(at) - brink.outward * fall);
        let topness = smoothstep(-0.8 * cell, 0.8 * cell, inward - under_lip);
        Crossing {
            normal: wall.lerp(top, topness).normalize_or(top),
            thickness: self.unrounded_snow(at),
            fade: column.fade * ramp(-0.9 * cell, 0.5 * cell, inward + over_rock),
            flatness: if column.open { upward(column.slope).y } else { crossing.flatness },
            ..crossing
        }
    }
}
