//! Perspective pictures, from where a player stands.

mod enclosure;
mod sight;

pub use enclosure::enclosed_eyes;
pub use sight::{all_chunks, chunks_in_sight};

use super::render::{Camera, Lens, Orientation, Pixel, Shot, TracedScene, render};
use super::sprites::{lights, roll_off};
use crate::base::math::color::to_srgb;
use crate::base::raster::Raster;
use crate::spec::View;
use glam::{Vec2, Vec3};

/// The sky behind the level, in linear light.
const HORIZON: Vec3 = Vec3::new(0.6, 0.72, 0.86);
const ZENITH: Vec3 = Vec3::new(0.11, 0.27, 0.62);
/// The metres of air that leave a third of a colour, and the share that is left at any distance.
const HAZE: f32 = 5000.0;
const CLEAREST: f32 = 0.55;
/// The metres before it starts, so that none glows in a dark cave.
const NEAR: f32 = 80.0;
/// The share of the sky's light that shows the shape of a cave.
const CAVE_LIGHT: f32 = 0.12;

pub fn draw(scene: &TracedScene, view: &View) -> Raster<[u8; 3]> {
    let lens =
        Lens { eye: view.eye.as_vec3() - scene.center, focal_length: view.focal_length() as f32 };
    let camera = Camera::perspective(Orientation::looking(view.target - view.eye), view.size, lens);
    let mut lights = lights(&view.sun, view.yaw());
    lights.least_sky = CAVE_LIGHT;
    let drawn = render(scene, &Shot { camera, lights, supersample: 2 }, |pixel: Pixel| {
        let clear = libm::expf((NEAR - pixel.depth) / HAZE).clamp(CLEAREST, 1.0);
        (HORIZON.lerp(roll_off(pixel.color), clear) * pixel.alpha).extend(1.0 - pixel.alpha)
    });
    Raster::from_fn(drawn.width, drawn.height, |x, y| {
        let rise = camera.toward(Vec2::new(x as f32, y as f32) + 0.5).y.abs();
        to_srgb(drawn[(x, y)].truncate() + HORIZON.lerp(ZENITH, rise.sqrt()) * drawn[(x, y)].w)
    })
}
