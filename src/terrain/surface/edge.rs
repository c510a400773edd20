//! The bare solid along a horizontal lattice edge.

use super::Crossing;
use crate::base::math::lerp;
use crate::terrain::field::{BareSolid, GroundPlane, PrunedEdits, root};
use glam::{DVec3, IVec2};

/// An edge from a solid lattice point to an airy one. Places on it are shares of its length.
pub struct Edge<'a> {
    solid: &'a BareSolid<'a>,
    pub inside: IVec2,
    pub outside: IVec2,
    ends: [DVec3; 2],
    edits: Option<&'a PrunedEdits<'a>>,
    ground: [GroundPlane; 2],
    cos_slopes: [f64; 2],
}

impl<'a> Edge<'a> {
    pub fn new(solid: &'a BareSolid<'a>, inside: IVec2, outside: IVec2, y_index: i32) -> Self {
        let ground = [inside, outside].map(|at| solid.ground[at]);
        Self {
            solid,
            inside,
            outside,
            ends: [inside, outside].map(|at| solid.lattice().point(at, y_index)),
            edits: solid.edits_near(inside),
            ground,
            cos_slopes: ground.map(|plane| plane.cos_slope()),
        }
    }

    pub fn y(&self) -> f64 {
        self.ends[0].y
    }

    pub fn along(&self, share: f64) -> DVec3 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }

    /// The bare field at height `y`, over or under a place on the edge.
    #[inline]
    pub fn value(&self, share: f64, y: f64) -> f64 {
        let mix = |[near, far]: [f64; 2]| near + (far - near) * share;
        let heights = self.ground.map(|plane| y - f64::from(plane.height));
        let ground = mix(heights) * mix(self.cos_slopes);
        self.edits.map_or(ground, |edits| edits.value(ground, self.along(share).with_y(y)))
    }

    /// Where a path at these heights leaves the bare solid, if it does.
    pub fn exit(&self, height: impl Fn(f64) -> f64) -> Option<f64> {
        let cell = self.solid.lattice().cell;
        let field = |share| self.value(share, height(share));
        let [first, last] = [0.0, 1.0].map(field);
        // Rounding may leave a point that is just outside just inside.
        (first < 0.0 && last > -1e-6 * cell)
            .then(|| root::crossing(first, last.max(0.0), cell, field))
    }

    /// The bare solid at height `y`, over or under a place on the edge.
    pub fn bare(&self, share: f64, y: f64) -> Crossing {
        let [near, far] = self.ground;
        let t = share as f32;
        let slope = near.slope + (far.slope - near.slope) * t;
        let ground = GroundPlane { height: lerp(near.height, far.height, t), slope };
        Crossing::on_solid(self.solid, self.inside, ground, self.along(share).with_y(y))
    }
}
