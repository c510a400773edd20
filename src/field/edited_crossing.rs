//! Crossings on level edges that an edit touches. Snow on an edit is the base, lifted by its depth.

use super::ground::GroundPlane;
use super::pruned::PrunedEdits;
use super::snowfall::Edging;
use super::{Column, Crossing, Patch, root};
use crate::math::lerp;
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles};

/// A level edge from a solid lattice point to an airy one. Places on it are shares of its length.
pub(super) struct Edge<'a> {
    patch: &'a Patch<'a>,
    pub inside: IVec2,
    pub outside: IVec2,
    pub near: &'a Column,
    pub far: &'a Column,
    ends: [DVec3; 2],
    edits: Option<&'a PrunedEdits<'a>>,
    cos_slope: [f64; 2],
}

impl Edge<'_> {
    pub fn y(&self) -> f64 {
        self.ends[0].y
    }

    pub fn along(&self, share: f64) -> DVec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }

    /// The field without snow, over or under a place on the edge.
    #[inline]
    fn base(&self, share: f64, y: f64) -> f64 {
        let mix = |[near, far]: [f64; 2]| near + (far - near) * share;
        let heights = [self.near, self.far].map(|column| y - f64::from(column.ground.height));
        let ground = mix(heights) * mix(self.cos_slope);
        self.edits.map_or(ground, |edits| edits.value(ground, self.along(share).with_y(y)))
    }

    /// Where a path at these heights leaves the solid without snow, if it does.
    pub fn find(&self, height: impl Fn(f64) -> f64) -> Option<f64> {
        let cell = self.patch.terrain.lattice.cell;
        let field = |share| self.base(share, height(share));
        let first = field(0.0);
        let last = field(1.0);
        // Rounding may leave a point that is just outside just inside.
        (first < 0.0 && last > -1e-6 * cell)
            .then(|| root::crossing(first, last.max(0.0), cell, field))
    }

    /// The solid without snow, over or under a place on the edge.
    pub fn bare(&self, share: f64, y: f64) -> Crossing {
        let a = self.near.ground;
        let b = self.far.ground;
        let t = share as f32;
        let slope = a.slope + (b.slope - a.slope) * t;
        let ground = GroundPlane { height: lerp(a.height, b.height, t), slope };
        self.patch.bare(self.inside, ground, self.along(share).with_y(y))
    }
}

impl Patch<'_> {
    pub(super) fn edited_crossing(&self, inside: IVec2, outside: IVec2, level: i32) -> Crossing {
        let near = self.column(inside);
        let far = self.column(outside);
        let edge = Edge {
            patch: self,
            inside,
            outside,
            near,
            far,
            ends: [inside, outside].map(|at| self.terrain.lattice.point(at, level)),
            edits: self.edits_near(inside),
            cos_slope: [near.ground.cos_slope(), far.ground.cos_slope()],
        };
        let y = edge.y();
        let is_under_snow =
            y < f64::from(near.surface()) && self.is_solid_up_to(near, level, near.top);
        let is_exposed = y >= f64::from(far.top);
        if is_under_snow && level >= far.crest && self.share_a_blanket(inside, outside) {
            let share = (f64::from(near.surface()) - y) / f64::from(near.surface() - far.surface());
            return self.summit(inside).towards(&self.summit(outside), share);
        }
        let at_brink = match self.edging(inside) {
            Edging::Brink(brink) if is_under_snow => self.brink_crossing(&edge, brink),
            _ => None,
        };
        let crossing = at_brink.unwrap_or_else(|| {
            let rock = edge.find(|_| y).map(|share| (share, edge.bare(share, y)));
            let is_shed = near.snow == 0.0 && matches!(self.edging(inside), Edging::Foot(_));
            let lifted = (is_under_snow && !is_shed && (is_exposed || rock.is_none()))
                .then(|| self.lifted_crossing(&edge, rock));
            lifted.flatten().or(rock.map(|(_, rock)| rock)).unwrap_or_else(|| edge.bare(0.5, y))
        });
        // A steep, snowy far column is more of the same face, and not the snow at its foot.
        let is_same_face = crossing.snow > 0.0
            && crossing.cos_slope > 0.3
            && is_exposed
            && !far.is_gentle()
            && !matches!(self.edging(outside), Edging::Buried(_));
        if is_same_face { crossing } else { self.dusted_near(crossing, outside, y) }
    }

    /// Whether one gentle sheet of snow covers both columns, so that it is straight between them.
    fn share_a_blanket(&self, a: IVec2, b: IVec2) -> bool {
        let bed = |at: IVec2| match self.edging(at) {
            Edging::Buried(bed) => Some(bed),
            Edging::Brink(brink) => Some(brink.bed),
            _ => self.column(at).gentle_bed(),
        };
        bed(a).zip(bed(b)).is_some_and(|(first, second)| {
            let misses = [
                self.carried(first, a, b).top - second.top,
                self.carried(second, b, a).top - first.top,
            ];
            misses.iter().all(|miss| miss.abs() < 0.1 * self.terrain.lattice.cell as f32)
        })
    }

    /// Where the edge leaves the snow, unless that is where it leaves the `rock`.
    fn lifted_crossing(&self, edge: &Edge, rock: Option<(f64, Crossing)>) -> Option<Crossing> {
        let lattice = &self.terrain.lattice;
        let snow = self.terrain.snow.as_ref()?;
        let near = edge.near;
        let far = edge.far;
        let y = edge.y();
        // The far column's snow may be another surface's, a long way down.
        let far_snow_is_near = y < f64::from(far.surface()) + lattice.cell;
        let depth_on = |bed: Crossing| {
            let slope = bed.normal.xz() / bed.normal.y.max(1e-3);
            snow.depth_at(bed.position.xz(), bed.position.y as f32, slope) * near.fade
        };
        let [near_depth, far_depth] = if y < f64::from(far.top) {
            [near.snow, 0.0]
        } else if far_snow_is_near {
            [near.snow, far.snow]
        } else if let Some((_, rock)) = rock {
            [depth_on(rock); 2]
        } else {
            [near.snow, depth_on(edge.bare(1.0, y - f64::from(near.snow))).min(near.snow)]
        };
        if near_depth == 0.0 && far_depth == 0.0 {
            return None;
        }
        let depth = |share: f64| lerp(near_depth, far_depth, share as f32);
        // Snow deeper than the bridge that it lies on must not reach through to the air below.
        let through = rock.is_none() && edge.base(0.0, y - f64::from(near_depth)) >= 0.0;
        let lowest = if through {
            lattice.height(lattice.y_index_above(near.top.into()) - 1)
        } else {
            f64::MIN
        };
        let bed = |share: f64| (y - f64::from(depth(share))).max(lowest);
        let share = match rock {
            Some((rock, _)) => edge.find(bed).filter(|&snow| snow > rock + 0.01)?,
            None => edge.find(bed).unwrap_or(0.5),
        };
        let under = edge.bare(share, bed(share));
        let is_nearer = share < 0.5 || !far_snow_is_near;
        let deepening = self.snow_slope(if is_nearer { edge.inside } else { edge.outside });
        let tilt = Vec3::new(deepening.x, 0.0, deepening.y) * under.normal.y;
        let thickness = (edge.base(share, y) as f32).clamp(0.0, depth(share));
        Some(Crossing {
            position: edge.along(share),
            normal: (under.normal - tilt).normalize_or(Vec3::Y),
            snow: depth(share),
            thickness,
            fade: lerp(near.fade, far.fade, share as f32)
                * self.edge_fade(thickness, depth(share), deepening),
            ..under
        })
    }

    /// Whether a column is unbroken from `level` to height `y`.
    fn is_solid_up_to(&self, column: &Column, level: i32, y: f32) -> bool {
        let lattice = &self.terrain.lattice;
        !self.flips(column).iter().any(|&flip| flip > level && lattice.height(flip) < f64::from(y))
    }
}
