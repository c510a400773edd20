//! What snow on a model is like.

use super::Bare;
use crate::base::math::{Seed, ramp};
use crate::terrain::snow::icicles::Icicles;
use glam::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CapSettings {
    /// On a level top under open sky, in the model's units.
    pub depth: f32,
    /// Slopes, in degrees from square to the fall, between which faces lose their snow.
    pub shed: [f32; 2],
    /// The share of what could have snow that does.
    pub cover: f32,
    /// Where the snow comes from: straight up, unless the wind tilts it.
    pub sky: Vec3,
    pub max_triangles: usize,
    pub icicles: Option<Icicles>,
    pub seed: Seed,
    /// Whether it is cut flat along the model's outline.
    pub is_tile: bool,
    /// Whether it has few triangles, each shaded flat.
    pub is_faceted: bool,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct ModelSnow {
    pub cap: CapSettings,
    pub bare: Vec<Bare>,
}

impl CapSettings {
    /// The share of its snow that a face keeps, whichever way its unit normal points.
    pub(super) fn kept_on(&self, normal: Vec3) -> f32 {
        let degrees = libm::acosf(normal.dot(self.sky).abs().min(1.0)).to_degrees();
        1.0 - ramp(self.shed[0], self.shed[1], degrees)
    }

    /// The snow at one frame of a clip. A thaw thins it, and draws it back into patches.
    #[must_use]
    pub fn times(self, factor: f32) -> Self {
        let depth = self.depth * factor.max(0.5 + 0.5 * factor);
        Self { depth, cover: self.cover * factor.min(1.0), ..self }
    }
}

#[cfg(test)]
impl CapSettings {
    /// The defaults, at a depth.
    pub fn plain(depth: f32) -> Self {
        let (shed, seed) = ([60.0, 85.0], Seed::new(0));
        Self {
            depth,
            shed,
            cover: 1.0,
            sky: Vec3::Y,
            max_triangles: 600,
            icicles: None,
            seed,
            is_tile: false,
            is_faceted: false,
        }
    }
}
