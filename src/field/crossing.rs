//! Where the surface crosses a lattice edge, and what it is like there.
//!
//! The snowy field fixes which edges are crossed, but its values make a poor guide to where: they
//! terrace steep ground. Open ground is read straight between column surfaces instead, and snow on
//! edits is the base lifted by its depth.

use super::ground::GroundPlane;
use super::{Column, Patch, root};
use crate::geometry::MaterialId;
use crate::math::{lerp, ramp};
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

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
    pub flatness: f32,
    /// The material under the snow.
    pub material: MaterialId,
    /// Whether this is the heightmap's own top surface.
    pub open: bool,
}

#[inline]
fn upward(slope: Vec2) -> Vec3 {
    Vec3::new(-slope.x, 1.0, -slope.y) * (1.0 / (1.0 + slope.length_squared()).sqrt())
}

#[inline]
fn ground_between(a: &Column, b: &Column, share: f32) -> GroundPlane {
    let slope = a.ground.slope + (b.ground.slope - a.ground.slope) * share;
    GroundPlane { height: lerp(a.ground.height, b.ground.height, share), slope }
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
        let (step, distance) = (step * self.terrain.lattice.cell, ground.distance(p.y));
        let change = |axis: DVec3| {
            let (offset, rise) = (axis * step, up.dot(axis) * step);
            let value = |sign: f64| {
                edits
                    .value(distance + rise * sign, p + offset * sign)
                    .min(4.0 * self.terrain.lattice.cell)
            };
            value(1.0) - value(-1.0)
        };
        DVec3::new(change(DVec3::X), change(DVec3::Y), change(DVec3::Z)).normalize_or(DVec3::Y)
    }

    /// How fast snow deepens along X and Z, among columns that carry on the same top.
    #[inline]
    fn snow_slope(&self, at: IVec2) -> Vec2 {
        if self.terrain.snow.is_none() {
            return Vec2::ZERO;
        }
        let (here, lattice) = (self.column(at), &self.terrain.lattice);
        let along = |step: IVec2, spacing: f32| {
            let side = |to: IVec2| match self.span.contains(to).then(|| self.column(to)) {
                Some(next)
                    if (next.open && here.open) || (next.top - here.top).abs() < 3.0 * spacing =>
                {
                    (next.snow, spacing)
                }
                _ => (here.snow, 0.0),
            };
            let (ahead, behind) = (side(at + step), side(at - step));
            (ahead.0 - behind.0) / (ahead.1 + behind.1).max(spacing)
        };
        Vec2::new(
            along(IVec2::X, lattice.spacing.x as f32),
            along(IVec2::Y, lattice.spacing.y as f32),
        )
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

    /// The top of a column's snow, or its top where that is bare.
    #[inline]
    pub fn summit(&self, at: IVec2) -> Crossing {
        let column = self.column(at);
        let position = self.terrain.lattice.point(at, 0).with_y(column.surface().into());
        if !column.open && column.snow == 0.0 {
            return self.bare(at, column.ground, position);
        }
        let flatness = upward(column.slope).y;
        Crossing {
            position,
            normal: upward(column.slope + self.snow_slope(at)),
            snow: column.snow,
            thickness: column.snow * flatness,
            fade: if column.open {
                column.fade
            } else {
                column.fade * self.edge_fade(column.snow * flatness, column.snow)
            },
            flatness,
            material: self.top_material(at),
            open: column.open,
        }
    }

    /// Snow on an edit fades as it thins round the side.
    fn edge_fade(&self, thickness: f32, depth: f32) -> f32 {
        ramp(0.0, (0.6 * self.terrain.lattice.cell as f32).min(0.6 * depth), thickness)
    }

    /// Whitens a wall, and rounds its shading, up to two cells above the snow at its foot.
    fn dusted(&self, mut wall: Crossing, foot: IVec2) -> Crossing {
        let (lattice, column) = (&self.terrain.lattice, self.column(foot));
        let run = (wall.position.xz() - lattice.place(foot)).as_vec2();
        let above = wall.position.y as f32
            - column.surface()
            - column.slope.dot(run).clamp(-run.length(), run.length());
        let nearness =
            ramp(2.0 * lattice.cell as f32, 0.0, above) * ramp(0.3, 0.7, upward(column.slope).y);
        if column.fade * nearness > wall.fade {
            (wall.thickness, wall.fade) = (column.snow, column.fade * nearness);
        }
        wall.normal = wall
            .normal
            .lerp(upward(column.slope), 0.6 * nearness * nearness)
            .normalize_or(wall.normal);
        wall
    }

    fn bare(&self, near: IVec2, ground: GroundPlane, position: DVec3) -> Crossing {
        let normal = self.base_normal(near, ground, position, 0.5).as_vec3();
        let material = self.material_at(near, ground, position);
        Crossing {
            position,
            normal,
            snow: 0.0,
            thickness: 0.0,
            fade: 0.0,
            flatness: normal.y,
            material,
            open: false,
        }
    }

    /// The crossing on the vertical edge under level `flip`, kept `margin` of a cell from its ends.
    #[inline]
    pub fn vertical_crossing(&self, at: IVec2, flip: i32, margin: f64) -> Crossing {
        let (lattice, column) = (&self.terrain.lattice, self.column(at));
        let (below, above) = (lattice.height(flip - 1), lattice.height(flip));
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
            self.bare(at, column.ground, lattice.point(at, 0).with_y(y))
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
        let (a, b) = (self.column(inside), self.column(outside));
        let (from, to) =
            (self.terrain.lattice.point(inside, level), self.terrain.lattice.point(outside, level));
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
                flatness: 0.0,
                material: MaterialId::ROCK,
                open: false,
            }
        } else {
            self.edited_crossing(inside, outside, level)
        };
        crossing.keep_on_edge(from, to, margin);
        crossing
    }

    fn edited_crossing(&self, inside: IVec2, outside: IVec2, level: i32) -> Crossing {
        let (lattice, a, b) = (&self.terrain.lattice, self.column(inside), self.column(outside));
        let (from, to) = (lattice.point(inside, level), lattice.point(outside, level));
        let along = |share: f64| from + (to - from) * share;
        let (edits, flatness) =
            (self.edits_near(inside), [a.ground.flatness(), b.ground.flatness()]);
        let base = |share: f64, y: f64| {
            let [near, far] = [(a, flatness[0]), (b, flatness[1])]
                .map(|(column, flat)| (y - f64::from(column.ground.height), flat));
            let ground = (near.0 + (far.0 - near.0) * share) * (near.1 + (far.1 - near.1) * share);
            edits.map_or(ground, |edits| edits.value(ground, along(share).with_y(y)))
        };
        let find = |height: &dyn Fn(f64) -> f64| {
            let (first, last) = (base(0.0, height(0.0)), base(1.0, height(1.0)));
            // Rounding may leave a point that is just outside just inside.
            (first < 0.0 && last > -1e-6 * lattice.cell).then(|| {
                root::crossing(first, last.max(0.0), lattice.cell, |share| {
                    base(share, height(share))
                })
            })
        };
        let rock = find(&|_| from.y);
        let bare = |share: f64| self.bare(inside, ground_between(a, b, share as f32), along(share));

        let exposed = from.y >= f64::from(b.top);
        let under_its_snow =
            from.y < f64::from(a.surface()) && self.is_solid_up_to(a, level, a.top);
        let near_depth = if under_its_snow && (exposed || rock.is_none()) { a.snow } else { 0.0 };
        let far_depth = match (exposed && from.y < f64::from(a.surface()), b.top.is_finite()) {
            (false, _) => 0.0,
            (true, true) => b.snow,
            (true, false) => near_depth,
        };
        if near_depth == 0.0 && far_depth == 0.0 {
            return bare(rock.unwrap_or(0.5));
        }
        let depth = |share: f64| lerp(near_depth, far_depth, share as f32);
        // Snow deeper than the bridge that it lies on must not reach through to the air below.
        let through = base(0.0, from.y - f64::from(near_depth)) >= 0.0 && rock.is_none();
        let lowest =
            if through { lattice.height(lattice.level_above(a.top.into()) - 1) } else { f64::MIN };
        let bed = |share: f64| (from.y - f64::from(depth(share))).max(lowest);
        let share = match (find(&bed), rock) {
            (Some(snow), Some(rock)) if snow > rock + 0.01 => snow,
            (_, Some(rock)) if far_depth > 0.0 => return self.dusted(bare(rock), outside),
            (_, Some(rock)) => return bare(rock),
            (snow, None) => snow.unwrap_or(0.5),
        };
        let under =
            self.bare(inside, ground_between(a, b, share as f32), along(share).with_y(bed(share)));
        let deepening =
            self.snow_slope(if share < 0.5 || !b.top.is_finite() { inside } else { outside });
        let tilt = Vec3::new(deepening.x, 0.0, deepening.y) * under.normal.y;
        let thickness = (base(share, from.y) as f32).clamp(0.0, depth(share));
        let snowy = Crossing {
            position: along(share),
            normal: (under.normal - tilt).normalize_or(Vec3::Y),
            snow: depth(share),
            thickness,
            fade: lerp(a.fade, b.fade, share as f32) * self.edge_fade(thickness, depth(share)),
            ..under
        };
        if far_depth > 0.0 && under.flatness < 0.3 { self.dusted(snowy, outside) } else { snowy }
    }

    /// Whether a column is unbroken from `level` to height `y`.
    fn is_solid_up_to(&self, column: &Column, level: i32, y: f32) -> bool {
        let lattice = &self.terrain.lattice;
        !self.flips(column).iter().any(|&flip| flip > level && lattice.height(flip) < f64::from(y))
    }
}

impl Crossing {
    /// The point of open ground `share` of the way to another.
    #[inline]
    pub fn towards(&self, other: &Self, share: f64) -> Self {
        let t = share as f32;
        Self {
            position: self.position + (other.position - self.position) * share,
            normal: (self.normal + (other.normal - self.normal) * t).normalize(),
            snow: lerp(self.snow, other.snow, t),
            thickness: lerp(self.thickness, other.thickness, t),
            fade: lerp(self.fade, other.fade, t),
            flatness: lerp(self.flatness, other.flatness, t),
            material: if t < 0.5 { self.material } else { other.material },
            open: true,
        }
    }

    #[inline]
    fn keep_on_edge(&mut self, from: DVec3, to: DVec3, margin: f64) {
        let edge = to - from;
        let share = (self.position - from).dot(edge) / edge.length_squared();
        self.position = from + edge * share.max(margin).min(1.0 - margin);
    }
}
