//! Four camera rays of one pixel, and the surfaces that they see.

use super::sampling;
use super::scene::{Surface, TracedScene};
use super::shot::Shot;
use crate::base::geometry::rays::{Hit, RayDirection};
use glam::{Vec2, Vec3};

/// Camera rays that are traced together, and the order in which they are shaded.
pub const BUNDLE: usize = 4;
pub const DIAGONAL_FIRST: [usize; BUNDLE] = [0, 3, 1, 2];

pub struct Bundle {
    pub directions: [Vec3; BUNDLE],
    hits: [Option<Hit>; BUNDLE],
}

impl Bundle {
    /// `first` is the number of its first ray within the pixel. Rays through a lens do not start at the `origins`.
    #[inline]
    pub fn cast(
        scene: &TracedScene,
        shot: &Shot,
        pixel: Vec2,
        first: usize,
        origins: [Vec3; BUNDLE],
    ) -> Self {
        let camera = &shot.camera;
        let Some(lens) = camera.lens else {
            let hits = scene.hits(origins.map(|origin| (origin, &camera.direction)));
            return Self { directions: [camera.direction.unit; BUNDLE], hits };
        };
        let directions = std::array::from_fn(|ray| {
            camera.toward(pixel + sampling::subpixel(first + ray, shot.supersample))
        });
        let hits =
            scene.hits(directions.map(RayDirection::new).each_ref().map(|own| (lens.eye, own)));
        Self { directions, hits }
    }

    /// The distance to the nearest hit.
    #[inline]
    pub fn nearest(&self) -> f32 {
        self.hits.iter().flatten().fold(f32::MAX, |least, hit| least.min(hit.distance))
    }

    /// What one of them sees, and how far off.
    #[inline]
    pub fn surface(&self, scene: &TracedScene, shot: &Shot, ray: usize) -> Option<(Surface, f32)> {
        let direction = self.directions[ray];
        let section = shot.camera.lens.and_then(|lens| scene.section(lens.eye, direction));
        let (mut surface, distance) = match section {
            Some(section) => section,
            None => self.hits[ray].map(|hit| (scene.surface(&hit, direction), hit.distance))?,
        };
        if surface.opacity == 0.0 {
            surface = scene.cast_visible(scene.behind(&surface), &RayDirection::new(direction))?;
        }
        let width = shot.camera.pixel_at(distance) / shot.supersample as f32;
        scene.add_tiling(&mut surface, direction, width);
        Some((surface, distance))
    }
}
