//! Where the surface crosses a lattice edge, and what it is like there.
//!
//! The snowy field fixes which edges are crossed, but its values make a poor guide to where: they
//! terrace steep ground. Open ground is read straight between column surfaces instead.

use super::Patch;
use super::ground::GroundPlane;
use crate::geometry::MaterialId;
use crate::math::lerp;
use glam::{DVec3, IVec2, Vec2, Vec3};

#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub position: DVec3,
    pub normal: Vec3,
    /// Metres of snow, measured vertically; 0 where sheltered.
    pub snow: f32,
    /// Metres of snow, measured across the surface under it.
    pub thickness: f32,
    /// How much of the snow shows, from 0 to 1. Fading it over a cell or two keeps the lattice out of
    /// the line where it ends.
    pub fade: f32,
    /// The Y of the normal under the snow.
    pub cos_slope: f32,
    /// The material under the snow.
    pub material: MaterialId,
    /// Whether this is the heightmap's own top surface.
    pub open: bool,
}

#[inline]
pub(super) fn upward(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y) * (1.0 / (1.0 + slope.length_squared()).sqrt())
}

impl Patch<'_> {
    /// The outward normal of the field without snow at `p`, which is within a cell of column `near`.
    /// It is averaged over `step` cells to each side.
    pub(super) fn base_normal(
        &self,
        near: IVec2,
        ground: GroundPlane,
        p: DVec3,
        step: f64,
    ) -> DVec3 {
        let up = upward(ground.slope).as_dvec3();
        let Some(edits) = self.edits_near(near) else { return up };
        let step = step * self.terrain.lattice.cell;
        let distance = ground.distance(p.y);
        let change = |axis: DVec3| {
            let offset = axis * step;
            let rise = up.dot(axis) * step;
            let value = |sign: f64| {
                edits
                    .value(distance + rise * sign, p + offset * sign)
                    .min(4.0 * self.terrain.lattice.cell)
            };
            value(1.0) - value(-1.0)
        };
        DVec3::new(change(DVec3::X), change(DVec3::Y), change(DVec3::Z)).normalize_or(DVec3::Y)
    }

    #[inline]
    fn material_at(&self, near: IVec2, ground: GroundPlane, p: DVec3) -> MaterialId {
        let slack = 0.05 * self.terrain.lattice.cell;
        self.edits_near(near)
            .map_or(MaterialId::GROUND, |edits| edits.material(ground.distance(p.y), p, slack))
    }

    /// The material under a column's snow.
    #[inline]
    pub fn top_material(&self, at: IVec2) -> MaterialId {
        let column = self.column(at);
        self.material_at(
            at,
            column.ground,
            self.terrain.lattice.point(at, 0).with_y(column.top.into()),
        )
    }

    pub(super) fn bare(&self, near: IVec2, ground: GroundPlane, position: DVec3) -> Crossing {
        let normal = self.base_normal(near, ground, position, 0.5).as_vec3();
        let material = self.material_at(near, ground, position);
        Crossing {
            position,
            normal,
            snow: 0.0,
            thickness: 0.0,
            fade: 0.0,
            cos_slope: normal.y,
            material,
            open: false,
        }
    }

    /// The crossing on the vertical edge under level `flip`, kept `margin` of a cell from its ends.
    #[inline]
    pub fn vertical_crossing(&self, at: IVec2, flip: i32, margin: f64) -> Crossing {
        let lattice = &self.terrain.lattice;
        let column = self.column(at);
        let below = lattice.height(flip - 1);
        let above = lattice.height(flip);
        let surface = f64::from(column.surface());
        let mut crossing = if (column.open && flip == column.crest)
            || (below < surface
                && surface <= above
                && column.snow > 0.0
                && self.is_inside(column, flip - 1))
        {
            self.summit(at)
        } else {
            // Only the slab's underside, inside a thin roof, is no crossing of the base.
            let y = self.base_crossing(at, flip).unwrap_or(f64::from(column.top) - lattice.cell);
            let bare = self.bare(at, column.ground, lattice.point(at, 0).with_y(y));
            let is_snowless = flip != column.crest || column.snow == 0.0;
            let air = if self.is_inside(column, flip) { below } else { above };
            if is_snowless { self.dusted_near(bare, at, air) } else { bare }
        };
        let margin = margin * lattice.cell;
        crossing.position.y = crossing.position.y.max(below + margin).min(above - margin);
        crossing
    }

    /// The crossing at `level` on the edge from a solid column to its airy neighbour.
    pub fn horizontal_crossing(
        &self,
        inside: IVec2,
        outside: IVec2,
        level: i32,
        margin: f64,
    ) -> Crossing {
        let a = self.column(inside);
        let b = self.column(outside);
        let from = self.terrain.lattice.point(inside, level);
        let to = self.terrain.lattice.point(outside, level);
        let mut crossing = if a.open && b.open && level >= a.underside && level >= b.crest {
            let share = (f64::from(a.surface()) - from.y)
                / (f64::from(a.surface()) - f64::from(b.surface()));
            self.summit(inside).towards(&self.summit(outside), share)
        } else if !b.has_ground() && self.is_earth(inside, level) {
            // The wall of a hole stands on the last column that has ground.
            let normal = (to - from).normalize().as_vec3();
            Crossing {
                position: from,
                normal,
                snow: 0.0,
                thickness: 0.0,
                fade: 0.0,
                cos_slope: 0.0,
                material: MaterialId::ROCK,
                open: false,
            }
        } else {
            self.edited_crossing(inside, outside, level)
        };
        crossing.keep_on_edge(from, to, margin);
        crossing
    }
}

impl Crossing {
    /// The point of a top surface `share` of the way to another.
    #[inline]
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let t = share as f32;
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: (self.normal + (other.normal - self.normal) * t).normalize(),
            snow: lerp(self.snow, other.snow, t),
            thickness: lerp(self.thickness, other.thickness, t),
            fade: lerp(self.fade, other.fade, t),
            cos_slope: lerp(self.cos_slope, other.cos_slope, t),
            material: if t < 0.5 { self.material } else { other.material },
            open: self.open && other.open,
        }
    }

    #[inline]
    fn keep_on_edge(&mut self, from: DVec3, to: DVec3, margin: f64) {
        let edge = to - from;
        let share = (self.position - from).dot(edge) / edge.length_squared();
        self.position = from + edge * share.max(margin).min(1.0 - margin);
    }
}
