//! Traces one pixel. Colour and sunlight are sampled finely; sky light, which varies slowly, is
//! sampled coarsely and shared between neighbours afterwards.

use super::sampling::{self, SKY_PATHS};
use super::scene::{Surface, TracedScene};
use super::specular::Follower;
use super::{Lights, Pixel, Shot};
use crate::base::geometry::MaterialKind;
use crate::base::geometry::rays::RayDirection;
use crate::base::math::{Seed, sunflower};
use glam::{Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// Camera rays that are traced together, and the order in which they are shaded.
const BUNDLE: usize = 4;
const DIAGONAL_FIRST: [usize; BUNDLE] = [0, 3, 1, 2];

/// The shadow rays of each camera ray, at the edge of a shadow in a view.
const SOFT_RAYS: usize = 4;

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
        let mut directions = [camera.direction.unit; BUNDLE];
        let hits = match camera.lens {
            None => scene.hits(offsets.map(|offset| (offset + corner, &camera.direction))),
            Some(lens) => {
                directions = std::array::from_fn(|ray| {
                    let within = sampling::subpixel(bundle * BUNDLE + ray, *supersample);
                    camera.toward(Vec2::new(x as f32, y as f32) + within)
                });
                scene.hits(directions.map(RayDirection::new).each_ref().map(|own| (lens.eye, own)))
            }
        };
        let mut sunlit = [None; BUNDLE];
        for ray in DIAGONAL_FIRST.into_iter().filter(|ray| bundle * BUNDLE + ray < samples) {
            let direction = directions[ray];
            let section = camera.lens.and_then(|lens| scene.section(lens.eye, direction));
            let (mut surface, distance) = match (section, &hits[ray]) {
                (Some(section), _) => section,
                (None, Some(hit)) => (scene.surface(hit, direction), hit.distance),
                (None, None) => continue,
            };
            if surface.opacity == 0.0 {
                let onward = RayDirection::new(direction);
                let Some(next) = scene.cast_visible(scene.behind(&surface), &onward) else {
                    continue;
                };
                surface = next;
            }
            let width = camera.pixel_at(distance) / *supersample as f32;
            scene.add_tiling(&mut surface, direction, width);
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
                let seen = Follower::follow(scene, lights, &surface, direction, ray, seed);
                cover = 1.0 - seen.clear;
                surface = seen.main.map_or(surface, |(main, _)| main);
                if cover < 1e-4 {
                    continue;
                }
                sum.direct += seen.direct;
                sum.albedo += seen.albedo;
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
        sum.direct += sunlight(scene, shot, &sunlit, Seed::new(x as u64).with(y as i64));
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

/// The sunlight that a bundle's matte surfaces give back. Each asks about one point on the rim of the sun's disc.
///
/// A sprite spares the last two where the first two agree. A view sees a shadow's edge close up, so where any
/// differ it asks about many more, which are turned from pixel to pixel by the `seed`.
#[inline]
fn sunlight(
    scene: &TracedScene,
    Shot { lights, camera, .. }: &Shot,
    surfaces: &[Option<Surface>; BUNDLE],
    seed: Seed,
) -> Vec3 {
    let rays = || DIAGONAL_FIRST.into_iter().filter_map(|ray| Some((ray, surfaces[ray].as_ref()?)));
    let mut answers = [0.0; BUNDLE];
    let mut count = 0;
    for (ray, surface) in rays() {
        let is_settled = count >= 2 && answers[0] == answers[1] && camera.lens.is_none();
        answers[count] = if is_settled { answers[0] } else { lights.reaching(scene, surface, ray) };
        count += 1;
    }
    let is_soft = camera.lens.is_some() && answers[..count].iter().any(|&own| own != answers[0]);
    let light = |((ray, surface), mut share): ((usize, &Surface), f32)| {
        let open = surface.albedo * lights.open_sun_on(surface.normal);
        if is_soft && open != Vec3::ZERO {
            let turn = Vec2::from_angle(TAU * seed.unit());
            let point = |number: usize| {
                let radius =
                    ((number as f32 + seed.with(1).unit()) / (BUNDLE * SOFT_RAYS) as f32).sqrt();
                turn.rotate(sunflower(number).as_vec2()) * radius
            };
            let points = (0..SOFT_RAYS).map(|own| point(ray * SOFT_RAYS + own));
            share = points.map(|point| lights.reaching_from(scene, surface, point)).sum::<f32>()
                / SOFT_RAYS as f32;
        }
        open * share
    };
    rays().zip(answers).map(light).sum()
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
