//! Traces one pixel. Colour and sunlight are sampled finely; sky light, which varies slowly, is
//! sampled coarsely and shared between neighbours afterwards.

use super::sampling::{self, SKY_PATHS};
use super::scene::{Scene, Surface};
use super::traverse::Heading;
use super::{Lights, Pixel, Shot};
use crate::geometry::MaterialKind;
use crate::math::Key;
use glam::{Vec2, Vec3, Vec4};

/// Surfaces that a sky path may meet. The last is taken to see the whole sky, so no light is lost.
const MAX_BOUNCES: usize = 3;

/// A path that carries less than this ends early, in the same way.
const FAINT: f32 = 0.1;

/// A pixel before its sky light is filtered. Colours are means over the covered part alone: the
/// premultiplied box resolve, divided by alpha.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traced {
    pub alpha: f32,
    pub albedo: Vec3,
    /// Light that needs no filtering, with the albedo already in it.
    pub direct: Vec3,
    /// Unit length, in scene space.
    pub normal: Vec3,
    /// Pixels from the camera.
    pub depth: f32,
    /// XYZ: light that arrives from other surfaces. W: the share of the sky in view.
    pub sky: Vec4,
}

impl Traced {
    /// The finished pixel, given the filtered value of `sky`.
    #[inline]
    pub fn lit(&self, sky: Vec4, shot: &Shot) -> Pixel {
        let ambient = sky.truncate() + shot.lights.open_sky_on(self.normal) * sky.w;
        Pixel {
            color: self.direct + self.albedo * ambient,
            normal: shot.camera.orientation.to_camera(self.normal),
            alpha: self.alpha,
        }
    }
}

pub fn trace(scene: &Scene, shot: &Shot, x: usize, y: usize) -> Traced {
    let Shot { camera, lights, supersample } = shot;
    let mut sum = Traced::default();
    let mut hits = 0;
    // Sky paths start from the first and the last surface seen.
    let mut starts: Option<[Surface; SKY_PATHS]> = None;
    for row in 0..*supersample {
        for column in 0..*supersample {
            let at = Vec2::new(x as f32, y as f32) + sampling::subpixel(column, row, *supersample);
            let origin = camera.ray_origin(at, scene.radius * 1.01);
            let Some(surface) = scene.cast(origin, &camera.heading) else { continue };
            let Some(albedo) = diffuse_albedo(&surface) else { continue };
            sum.albedo += albedo;
            sum.direct += albedo * lights.sun_on(scene, &surface, row * supersample + column);
            sum.normal += surface.normal;
            sum.depth += surface.distance;
            starts.get_or_insert([surface; SKY_PATHS])[SKY_PATHS - 1] = surface;
            hits += 1;
        }
    }
    let Some(starts) = starts else { return sum };
    for (path, start) in starts.iter().enumerate() {
        let key = Key::new(x as u64).with(y as i64).with(path as i64);
        sum.sky +=
            sky_path(scene, lights, start, sampling::tiled_direction(start, x, y, path), key);
    }
    let hits = hits as f32;
    Traced {
        alpha: hits / (supersample * supersample) as f32,
        albedo: sum.albedo / hits,
        direct: sum.direct / hits,
        normal: sum.normal.normalize_or(camera.orientation.back),
        depth: sum.depth / (hits * camera.pixel_metres),
        sky: sum.sky / SKY_PATHS as f32,
    }
}

/// The share of light that a surface scatters evenly; `None` where it is a hold-out.
#[inline]
fn diffuse_albedo(surface: &Surface) -> Option<Vec3> {
    match surface.kind {
        // Mirrors and glass are drawn matte: no ray is reflected or refracted.
        MaterialKind::Diffuse | MaterialKind::Reflective | MaterialKind::Refractive => {
            Some(surface.albedo)
        }
        MaterialKind::Absorbing => None,
    }
}

/// One sample of [`Traced::sky`].
fn sky_path(scene: &Scene, lights: &Lights, start: &Surface, direction: Vec3, key: Key) -> Vec4 {
    let Some(mut surface) = scene.cast(start.origin, &Heading::new(direction)) else {
        return Vec4::W;
    };
    let (mut light, mut carried) = (Vec3::ZERO, Vec3::ONE);
    for bounce in 1..=MAX_BOUNCES {
        carried *= diffuse_albedo(&surface).unwrap_or(Vec3::ZERO);
        light += carried * lights.sun_on(scene, &surface, bounce);
        if bounce == MAX_BOUNCES || carried.max_element() < FAINT {
            break;
        }
        let onward = sampling::random_direction(&surface, key.with(bounce as i64));
        match scene.cast(surface.origin, &Heading::new(onward)) {
            Some(next) => surface = next,
            None => break,
        }
    }
    (light + carried * lights.open_sky_on(surface.normal)).extend(0.0)
}
