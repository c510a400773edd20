//! Follows a camera ray through mirrors, ice and translucent surfaces, to the matte surfaces beyond.

use super::scene::{Surface, TracedScene};
use super::{Lights, optics};
use crate::base::geometry::MaterialKind;
use crate::base::geometry::rays::RayDirection;
use crate::base::math::{Seed, ramp};
use glam::Vec3;

/// Up to this depth a ray follows both Fresnel branches. Beyond it, it picks one at random.
const SPLIT_DEPTH: u32 = 3;
const MAX_DEPTH: u32 = 16;
/// Roughness makes a share of a polished surface matte, as frost does: all of it from this up.
const FULLY_FROSTED: f32 = 0.5;

/// What one camera ray gathers. Colours are premultiplied.
#[derive(Default)]
pub struct Seen {
    /// The share of the ray that ends in the empty background or a hold-out.
    pub clear: f32,
    /// Light that is complete as it is.
    pub direct: Vec3,
    /// What the matte surfaces make of the sky's light.
    pub albedo: Vec3,
    /// The matte surface that counts most, and by how much.
    pub main: Option<(Surface, f32)>,
}

#[derive(Clone, Copy)]
struct Path {
    direction: Vec3,
    carried: Vec3,
    depth: u32,
    /// Whether it last passed through a surface, so that what lies beyond is the background.
    is_through: bool,
    is_in_ice: bool,
    seed: Seed,
}

pub struct Follower<'a> {
    scene: &'a TracedScene,
    lights: &'a Lights,
    /// The direction of the camera ray.
    view: Vec3,
    sample: usize,
    seen: Seen,
}

impl<'a> Follower<'a> {
    pub fn follow(
        scene: &'a TracedScene,
        lights: &'a Lights,
        first: &Surface,
        direction: Vec3,
        sample: usize,
        seed: Seed,
    ) -> Seen {
        let mut follower = Self { scene, lights, view: direction, sample, seen: Seen::default() };
        follower.meet(
            first,
            Path {
                direction,
                carried: Vec3::ONE,
                depth: 0,
                is_through: true,
                is_in_ice: false,
                seed,
            },
        );
        follower.seen
    }

    fn meet(&mut self, surface: &Surface, mut path: Path) {
        if surface.opacity < 1.0 {
            self.go(
                self.scene.behind(surface),
                Path { carried: path.carried * (1.0 - surface.opacity), ..path },
                0,
            );
            path.carried *= surface.opacity;
        }
        self.seen.direct += path.carried * surface.emission;
        let matte = match surface.kind {
            MaterialKind::Absorbing => return self.seen.clear += path.carried.element_sum() / 3.0,
            // Where ice has no bed, a ray goes on into the ground, whose far side is dark.
            MaterialKind::Diffuse if path.is_in_ice && !surface.is_front => {
                return self.end_in_daylight(path.carried);
            }
            MaterialKind::Diffuse => 1.0,
            _ if surface.is_glazed => 1.0 - glaze(surface, path.direction),
            _ if path.is_in_ice => 0.0,
            _ => (surface.roughness / FULLY_FROSTED).min(1.0),
        };
        self.scatter(surface, path.carried * matte);
        path.carried *= 1.0 - matte;
        // A smooth normal may lean so far that the ray would come from behind it.
        let normal =
            if surface.normal.dot(path.direction) < -0.01 { surface.normal } else { surface.facet };
        let mirrored =
            Path { direction: path.direction.reflect(normal), is_through: false, ..path };
        let mirrored = Path { direction: surface.away_from_facet(mirrored.direction), ..mirrored };
        if surface.is_glazed {
            return self.go(surface.origin, mirrored, 1);
        } else if surface.kind == MaterialKind::Reflective {
            return self.go(
                surface.origin,
                Path { carried: path.carried * surface.albedo, ..mirrored },
                1,
            );
        }
        let ratio = if surface.is_front { surface.ior } else { surface.ior.recip() };
        let Some((onward, mut reflected)) = optics::refract(path.direction, normal, ratio) else {
            return self.go(surface.origin, mirrored, 1);
        };
        if path.depth >= SPLIT_DEPTH {
            reflected = f32::from(path.seed.unit() < reflected);
        }
        self.go(surface.origin, Path { carried: path.carried * reflected, ..mirrored }, 1);
        let carried = path.carried
            * (1.0 - reflected)
            * if surface.is_front { surface.albedo } else { Vec3::ONE };
        let direction = -surface.away_from_facet(-onward);
        self.go(
            self.scene.behind(surface),
            Path { direction, carried, is_through: true, is_in_ice: surface.is_front, ..path },
            2,
        );
    }

    fn go(&mut self, origin: Vec3, path: Path, branch: i64) {
        let path = Path { depth: path.depth + 1, seed: path.seed.with(branch), ..path };
        if path.carried == Vec3::ZERO {
        } else if path.depth > MAX_DEPTH {
            self.end_in_daylight(path.carried);
        } else if let Some(surface) = self.scene.cast(origin, &RayDirection::new(path.direction)) {
            self.meet(&surface, path);
        } else if path.is_through && path.direction.dot(self.view) > 0.0 {
            // Alpha has no colour, so what a tint lets through beyond its least is drawn as light.
            self.seen.clear += path.carried.min_element();
            self.end_in_daylight(path.carried - path.carried.min_element());
        } else {
            self.seen.direct += path.carried * self.lights.mirrored(path.direction);
        }
    }

    /// Ends a path as if on open, level, white ground, so that no light is lost.
    fn end_in_daylight(&mut self, carried: Vec3) {
        self.seen.direct +=
            carried * (self.lights.open_sky_on(Vec3::Y) + self.lights.open_sun_on(Vec3::Y) * 0.6);
    }

    fn scatter(&mut self, surface: &Surface, carried: Vec3) {
        let albedo = carried * surface.albedo;
        let weight = carried.element_sum();
        if weight > 0.0 {
            self.seen.direct += albedo
                * self.lights.open_sun_on(surface.normal)
                * self.lights.reaching(self.scene, surface, self.sample);
            self.seen.albedo += albedo;
            self.seen.main =
                self.seen.main.filter(|&(_, most)| most >= weight).or(Some((*surface, weight)));
        }
    }
}

/// The share of a ray that a polish mirrors. A rougher one blurs that away, as an engine's does.
fn glaze(surface: &Surface, direction: Vec3) -> f32 {
    let reflected =
        optics::refract(direction, surface.normal, surface.ior).map_or(1.0, |own| own.1);
    reflected * ramp(0.4 * FULLY_FROSTED, 0.0, surface.roughness)
}
