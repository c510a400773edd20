//! Traces one pixel. Colour and sunlight are sampled finely; sky light, which varies slowly, is
//! sampled coarsely and shared between neighbours afterwards.

use super::bundle::{BUNDLE, Bundle, DIAGONAL_FIRST};
use super::sampling::{self, SKY_PATHS};
use super::scene::{Surface, TracedScene};
use super::specular::Follower;
use super::sunlight::sunlight;
use super::{Lights, Pixel, Shot};
use crate::base::geometry::MaterialKind;
use crate::base::geometry::rays::RayDirection;
use crate::base::math::Seed;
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
    pub emission: Vec3,
    pub mask: f32,
}

impl Traced {
    /// The finished pixel, given the filtered value of `sky`.
    #[inline]
    pub fn lit(&self, sky: Vec4, shot: &Shot) -> Pixel {
        let ambient = sky.truncate()
            + shot.lights.open_sky_on(self.normal) * sky.w.max(shot.lights.least_sky);
        Pixel {
            color: self.direct + self.albedo * ambient,
            normal: shot.camera.orientation.to_camera(self.normal),
            alpha: self.alpha,
            depth: shot.camera.in_metres(self.depth),
            emission: self.emission,
            mask: self.mask,
        }
    }
}

/// The offsets from a pixel's corner at which its camera rays start, a bundle at a time. The last
/// bundle is filled with repeats, which are not shaded.
pub fn ray_offsets(shot: &Shot) -> Vec<[Vec3; BUNDLE]> {
    let samples = shot.supersample * shot.supersample;
    let offset = |sample: usize| {
        shot.camera.offset(sampling::subpixel(sample.min(samples - 1), shot.supersample))
    };
    (0..samples)
        .step_by(BUNDLE)
        .map(|first| std::array::from_fn(|ray| offset(first + ray)))
        .collect()
}

/// `offsets` are the shot's [`ray_offsets`].
pub fn trace(
    scene: &TracedScene,
    shot: &Shot,
    offsets: &[[Vec3; BUNDLE]],
    x: usize,
    y: usize,
) -> Traced {
    let Shot { camera, lights, supersample } = shot;
    let samples = supersample * supersample;
    let corner = camera.ray_origin(Vec2::new(x as f32, y as f32), scene.camera_distance());
    let mut sum = Traced::default();
    let mut covered = 0;
    // Sky paths start from the first surfaces seen.
    let mut starts: Option<[Surface; SKY_PATHS]> = None;
    for (bundle, offsets) in offsets.iter().enumerate() {
        let pixel = Vec2::new(x as f32, y as f32);
        let rays = Bundle::cast(
            scene,
            shot,
            pixel,
            bundle * BUNDLE,
            offsets.map(|offset| offset + corner),
        );
        let mut sunlit = [None; BUNDLE];
        for ray in DIAGONAL_FIRST.into_iter().filter(|ray| bundle * BUNDLE + ray < samples) {
            let Some((mut surface, distance)) = rays.surface(scene, shot, ray) else { continue };
            let Surface { normal, mask, .. } = surface;
            let emission = if surface.is_unlit { Vec3::ZERO } else { surface.emission };
            let mut cover = 1.0;
            if surface.kind == MaterialKind::Diffuse && surface.opacity == 1.0 {
                sunlit[ray] = Some(surface);
                sum.direct += surface.emission;
                sum.albedo += surface.albedo;
            } else {
                let seed =
                    Seed::new(x as u64).with(y as i64).with(!((bundle * BUNDLE + ray) as i64));
                let followed =
                    Follower::follow(scene, lights, &surface, rays.directions[ray], ray, seed);
                cover = 1.0 - followed.clear;
                surface = followed.main.map_or(surface, |(main, _)| main);
                if cover < 1e-4 {
                    continue;
                }
                sum.direct += followed.direct;
                sum.albedo += followed.albedo;
            }
            match &mut starts {
                None => starts = Some([surface; SKY_PATHS]),
                Some(starts) if covered < SKY_PATHS => starts[covered] = surface,
                Some(_) => {}
            }
            covered += 1;
            sum.alpha += cover;
            sum.emission += emission * cover;
            sum.mask += mask * cover;
            sum.normal += normal * cover;
            sum.depth += distance * cover;
        }
        sum.direct += sunlight(
            scene,
            shot,
            &sunlit,
            camera.pixel_at(rays.nearest()),
            Seed::new(x as u64).with(y as i64),
        );
    }
    let Some(starts) = &starts else { return sum };
    for (path, start) in starts.iter().enumerate() {
        let seed = Seed::new(x as u64).with(y as i64).with(path as i64);
        let direction = sampling::tiled_direction(start, x, y, path);
        sum.sky +=
            if lights.is_flat { Vec4::W } else { sky_path(scene, lights, start, direction, seed) };
    }
    let share = sum.alpha.recip();
    Traced {
        alpha: sum.alpha / samples as f32,
        albedo: sum.albedo * share,
        direct: sum.direct * share,
        normal: sum.normal.normalize_or(camera.orientation.back),
        depth: camera.in_pixels(sum.depth * share),
        emission: sum.emission * share,
        mask: sum.mask * share,
        sky: sum.sky / SKY_PATHS as f32,
    }
}

/// One sample of [`Traced::sky`].
fn sky_path(
    scene: &TracedScene,
    lights: &Lights,
    start: &Surface,
    direction: Vec3,
    seed: Seed,
) -> Vec4 {
    let Some(mut surface) = scene.cast_opaque(start.origin, &RayDirection::new(direction)) else {
        return Vec4::W;
    };
    let mut light = Vec3::ZERO;
    let mut carried = Vec3::ONE;
    for bounce in 1..=MAX_BOUNCES {
        // Mirrors count as matte here, where no image is formed.
        carried *=
            if surface.kind == MaterialKind::Absorbing { Vec3::ZERO } else { surface.albedo };
        light +=
            carried * lights.open_sun_on(surface.normal) * lights.reaching(scene, &surface, bounce);
        if bounce == MAX_BOUNCES || carried.max_element() < FAINT {
            break;
        }
        let onward = sampling::random_direction(&surface, seed.with(bounce as i64));
        match scene.cast_opaque(surface.origin, &RayDirection::new(onward)) {
            Some(next) => surface = next,
            None => break,
        }
    }
    (light + carried * lights.open_sky_on(surface.normal)).extend(0.0)
}
