//! The soft shadow that a scene casts on a level ground which is not itself drawn.

use super::{Camera, TracedScene};
use crate::base::geometry::rays::RayDirection;
use crate::base::math::sunflower;
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};

const RAYS: usize = 32;
/// The first so many rays go to the rim of the sun's disc. Where they agree, so would the rest.
const SCOUTS: usize = 8;
/// The sun's radius in radians: far wider than the real one, for an edge that is soft at a sprite's size.
const SUN_RADIUS: f32 = 0.05;

pub struct Shadow {
    /// Towards points of the sun's disc, from its rim inwards, each with a place within a pixel.
    rays: [(RayDirection, Vec2); RAYS],
}

impl Shadow {
    /// The sun must be well above the horizon.
    pub fn new(toward_sun: Vec3) -> Self {
        let (across, above) = toward_sun.any_orthonormal_pair();
        let ray = |n: usize| {
            let turn = sunflower(n).as_vec2();
            let radius = SUN_RADIUS * (1.0 - n as f32 / RAYS as f32).sqrt();
            let direction = toward_sun + (across * turn.x + above * turn.y) * radius;
            (
                RayDirection::new(direction.normalize()),
                (Vec2::new(0.754_877_7, 0.569_840_3) * n as f32 + 0.5).fract(),
            )
        };
        Self { rays: std::array::from_fn(ray) }
    }

    /// Points on the ground at `height` that surround the shadow of a point.
    pub fn outline(&self, point: Vec3, height: f32) -> [Vec3; SCOUTS] {
        std::array::from_fn(|n| {
            let toward = self.rays[n].0.unit;
            (point - toward * ((point.y - height).max(0.0) / toward.y)).with_y(height)
        })
    }

    /// The share of the sun that is hidden from the ground at each pixel. `height` is in scene space,
    /// and the camera must look down.
    pub fn draw(
        &self,
        scene: &TracedScene,
        camera: &Camera,
        height: f32,
        is_hard: bool,
    ) -> Raster<f32> {
        let [width, rows] = camera.size;
        let back = camera.orientation.back;
        let at_pixel = |x: usize, y: usize| {
            let hidden = |(toward, within): &(RayDirection, Vec2)| {
                let start = camera.ray_origin(Vec2::new(x as f32, y as f32) + within, 0.0);
                1.0 - scene.transmittance(start - back * ((start.y - height) / back.y), toward)
            };
            if is_hard {
                return hidden(&(self.rays[RAYS - 1].0, Vec2::splat(0.5))).round();
            }
            let scouted: f32 = self.rays[..SCOUTS].iter().map(hidden).sum();
            if scouted == 0.0 || scouted == SCOUTS as f32 {
                return scouted / SCOUTS as f32;
            }
            (scouted + self.rays[SCOUTS..].iter().map(hidden).sum::<f32>()) / RAYS as f32
        };
        Raster::from_fn_parallel(width, rows, at_pixel)
    }
}
