//! The sun and the sky. Light is in units where 1 makes a white surface white.

use super::scene::{Surface, TracedScene};
use crate::base::geometry::rays::RayDirection;
use glam::{Vec2, Vec3};

/// A white sun, warmed so that with the blue sky it adds up to white on open ground.
const SUNLIGHT: Vec3 = Vec3::new(0.97, 0.82, 0.58);
const ZENITH: Vec3 = Vec3::new(0.17, 0.29, 0.54);
/// Stands in for the snowy land around a level, so that walls and undersides are not black.
const NADIR: Vec3 = Vec3::new(0.32, 0.34, 0.40);

/// Points spread over the sun's disc. Every pixel uses the same ones, so soft edges have no grain.
/// The first and the last are opposite.
const DISC: [Vec2; 4] =
    [Vec2::new(-0.9, 0.3), Vec2::new(0.3, 0.9), Vec2::new(-0.3, -0.9), Vec2::new(0.9, -0.3)];
/// The sun's radius in radians, about twice the real one's.
const SUN_RADIUS: f32 = 0.009;

#[derive(Clone, Copy, Debug)]
pub struct Lights {
    pub(super) toward_sun: Vec3,
    toward_disc: [RayDirection; DISC.len()],
    sun: Vec3,
    /// The sky's light varies evenly with height between these two.
    zenith: Vec3,
    nadir: Vec3,
    /// The share of the sky that even a cave is given.
    pub least_sky: f32,
    /// Whether nothing shades anything.
    pub(super) is_flat: bool,
}

/// The way to a point of the sun's disc.
fn toward(sun: Vec3, point: Vec2) -> RayDirection {
    let across = sun.cross(Vec3::Y).normalize_or(Vec3::X);
    RayDirection::new(
        (sun + (across * point.x + across.cross(sun) * point.y) * SUN_RADIUS).normalize(),
    )
}

impl Lights {
    /// A clear day, with the sun's light multiplied by `tint`.
    pub fn daylight(toward_sun: Vec3, tint: Vec3) -> Self {
        Self::new(toward_sun, SUNLIGHT * tint, ZENITH, NADIR)
    }

    /// Every surface shows its own colour.
    pub fn flat() -> Self {
        Self { is_flat: true, ..Self::new(Vec3::Y, Vec3::ZERO, Vec3::ONE, Vec3::ONE) }
    }

    pub(super) fn new(toward_sun: Vec3, sun: Vec3, zenith: Vec3, nadir: Vec3) -> Self {
        let toward_disc = DISC.map(|point| toward(toward_sun, point));
        Self { toward_sun, toward_disc, sun, zenith, nadir, least_sky: 0.0, is_flat: false }
    }

    /// The sunlight on a surface that nothing shades.
    #[inline]
    pub(super) fn open_sun_on(&self, normal: Vec3) -> Vec3 {
        self.sun * normal.dot(self.toward_sun).max(0.0)
    }

    /// The share of the sun that reaches a surface. Each `sample` asks about another part of the disc.
    #[inline]
    pub(super) fn reaching(&self, scene: &TracedScene, surface: &Surface, sample: usize) -> f32 {
        if self.is_flat || surface.normal.dot(self.toward_sun) <= 0.0 {
            return 0.0;
        }
        scene.transmittance(surface.origin, &self.toward_disc[sample % DISC.len()])
    }

    /// The same for any point of the sun's disc, whose radius counts as 1.
    pub(super) fn reaching_from(&self, scene: &TracedScene, surface: &Surface, point: Vec2) -> f32 {
        scene.transmittance(surface.origin, &toward(self.toward_sun, point))
    }

    /// The sky in a mirror, with the sun as a glint wide enough not to sparkle.
    pub(super) fn mirrored(&self, direction: Vec3) -> Vec3 {
        let glint = crate::base::math::smoothstep(0.96, 1.0, direction.dot(self.toward_sun));
        self.sky_toward(direction) + self.sun * (12.0 * glint * glint)
    }

    #[inline]
    pub(super) fn sky_toward(&self, direction: Vec3) -> Vec3 {
        self.nadir + (self.zenith - self.nadir) * (0.5 + 0.5 * direction.y)
    }

    /// The sky's light on a surface that nothing shelters.
    #[inline]
    pub(super) fn open_sky_on(&self, normal: Vec3) -> Vec3 {
        // The mean of the cosine-weighted directions is two thirds of the normal.
        self.sky_toward(normal * (2.0 / 3.0))
    }
}
