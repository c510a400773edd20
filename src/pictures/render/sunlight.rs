//! The sunlight that a bundle's matte surfaces give back. Each asks about one point on the rim of the sun's disc.

use super::bundle::{BUNDLE, DIAGONAL_FIRST};
use super::scene::{Surface, TracedScene};
use super::shot::Shot;
use crate::base::math::{Seed, sunflower};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// The shadow rays of each camera ray, at the edge of a shadow in a view.
const SOFT_RAYS: usize = 4;
/// A view's shadow rays are traced together if they start within so many pixels of one another.
const CLOSE: f32 = 8.0;

static SPIRAL: LazyLock<[Vec2; BUNDLE * SOFT_RAYS]> =
    LazyLock::new(|| std::array::from_fn(|number| sunflower(number).as_vec2()));

/// `pixel` is the width of one there, in metres.
///
/// A sprite spares the last two rays where the first two agree. A view sees a shadow's edge close up, so where any
/// differ it asks about many more, which are turned from pixel to pixel by the `seed`.
#[inline]
pub fn sunlight(
    scene: &TracedScene,
    Shot { lights, camera, .. }: &Shot,
    surfaces: &[Option<Surface>; BUNDLE],
    pixel: f32,
    seed: Seed,
) -> Vec3 {
    let rays = || DIAGONAL_FIRST.into_iter().filter_map(|ray| Some((ray, surfaces[ray].as_ref()?)));
    let is_close = |a: &Surface, b: &Surface| {
        a.origin.distance_squared(b.origin) < CLOSE * CLOSE * pixel * pixel
    };
    let mut answers = [0.0; BUNDLE];
    let count = rays().count();
    match surfaces {
        [Some(a), Some(b), Some(c), Some(d)]
            if camera.lens.is_some() && [b, c, d].iter().all(|other| is_close(a, other)) =>
        {
            answers = lights.reaching_each(scene, [(a, 0), (d, 3), (b, 1), (c, 2)]);
        }
        _ => {
            for (number, (ray, surface)) in rays().enumerate() {
                let is_settled = number >= 2 && answers[0] == answers[1] && camera.lens.is_none();
                answers[number] =
                    if is_settled { answers[0] } else { lights.reaching(scene, surface, ray) };
            }
        }
    }
    let is_soft = camera.lens.is_some() && answers[..count].iter().any(|&own| own != answers[0]);
    let turn = is_soft.then(|| Vec2::from_angle(TAU * seed.unit()));
    let light = |((ray, surface), share): ((usize, &Surface), f32)| {
        let open = surface.albedo * lights.open_sun_on(surface.normal);
        let Some(turn) = turn.filter(|_| open != Vec3::ZERO) else { return open * share };
        let points: [Vec2; SOFT_RAYS] = std::array::from_fn(|own| {
            let number = ray * SOFT_RAYS + own;
            let radius = ((number as f32 + seed.with(1).unit()) / SPIRAL.len() as f32).sqrt();
            turn.rotate(SPIRAL[number]) * radius
        });
        open * lights.reaching_from(scene, surface, points)
    };
    rays().zip(answers).map(light).sum()
}
