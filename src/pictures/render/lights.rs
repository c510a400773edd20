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
    across_disc: Vec3,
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
#[inline]
fn toward(sun: Vec3, across: Vec3, point: Vec2) -> RayDirection {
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
        let across_disc = toward_sun.cross(Vec3::Y).normalize_or(Vec3::X);
        let toward_disc = DISC.map(|point| toward(toward_sun, across_disc, point));
        Self {
            toward_sun,
            across_disc,
            toward_disc,
            sun,
            zenith,
            nadir,
            least_sky: 0.0,
            is_flat: false,
        }
    }

    /// The sunlight on a surface that nothing shades.
    #[inline]
    pub(super) fn open_sun_on(&self, normal: Vec3) -> Vec3 {
        self.sun * normal.dot(self.toward_sun).max(0.0)
    }

    /// The share of the sun that reaches a surface. Each `sample` asks about another part of the disc.
    #[inline]
    pub(super) fn reaching(&self, scene: &TracedScene, surface: &Surface, sample: usize) -> f32 {
        self.reaching_each(scene, [(surface, sample)])[0]
    }

    /// The same for surfaces that lie close.
    #[inline]
    pub(super) fn reaching_each<const N: usize>(
        &self,
        scene: &TracedScene,
        asked: [(&Surface, usize); N],
    ) -> [f32; N] {
        let is_lit =
            asked.map(|(surface, _)| !self.is_flat && surface.normal.dot(self.toward_sun) > 0.0);
        if !is_lit.contains(&true) {
            return [0.0; N];
        }
        let rays =
            asked.map(|(surface, sample)| (surface.origin, &self.toward_disc[sample % DISC.len()]));
        let shares = scene.transmittances(rays);
        std::array::from_fn(|n| if is_lit[n] { shares[n] } else { 0.0 })
    }

    /// The mean share that reaches a surface from some points of the sun's disc, whose radius counts as 1.
    pub(super) fn reaching_from<const N: usize>(
        &self,
        scene: &TracedScene,
        surface: &Surface,
        points: [Vec2; N],
    ) -> f32 {
        let directions = points.map(|point| toward(self.toward_sun, self.across_disc, point));
        scene
            .transmittances(directions.each_ref().map(|own| (surface.origin, own)))
            .iter()
            .sum::<f32>()
            / N as f32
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
