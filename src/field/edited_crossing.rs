//! Crossings on level edges that an edit touches. Snow on an edit is the base, lifted by its depth.

use super::crossing::upward;
use super::ground::GroundPlane;
use super::{Column, Crossing, Patch, root};
use crate::math::{lerp, ramp};
use glam::{IVec2, Vec3, Vec3Swizzles};

#[inline]
fn ground_between(a: &Column, b: &Column, share: f32) -> GroundPlane {
    let slope = a.ground.slope + (b.ground.slope - a.ground.slope) * share;
    GroundPlane { height: lerp(a.ground.height, b.ground.height, share), slope }
}

impl Patch<'_> {
    pub(super) fn edited_crossing(&self, inside: IVec2, outside: IVec2, level: i32) -> Crossing {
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
}
