//! Ray tracing on the CPU: a scene, a camera and lights in; pixels in linear light out.

mod bundle;
mod camera;
mod crisp;
mod filter;
mod lights;
mod optics;
mod pixel;
mod sampling;
mod scene;
mod shadow;
mod shot;
mod specular;
mod sunlight;
#[cfg(test)]
mod tests;

pub use camera::{Camera, Lens, Orientation};
pub use crisp::{Crisp, crisp};
pub use lights::Lights;
pub use scene::TracedScene;
pub use shadow::Shadow;
pub use shot::{Pixel, Shot};

use crate::base::raster::Raster;
use pixel::Traced;
use rayon::prelude::*;

/// Pixels traced before they are filtered and let go, which bounds the memory of a large picture.
const STRIP_PIXELS: usize = 1 << 15;

/// Takes the shot, keeping what `store` makes of each pixel.
pub fn render<T: Send>(
    scene: &TracedScene,
    shot: &Shot,
    store: impl Fn(Pixel) -> T + Sync,
) -> Raster<T> {
    let [width, height] = shot.camera.size;
    let strip_rows = (STRIP_PIXELS / width).max(64);
    let offsets = pixel::ray_offsets(shot);
    let mut values = Vec::with_capacity(width * height);
    let mut strip = Raster::filled(width, 0, Traced::default());
    for top in (0..height).step_by(strip_rows) {
        let bottom = (top + strip_rows).min(height);
        let first = top.saturating_sub(filter::RADIUS);
        let kept = strip.values.len() / width;
        strip.height = (bottom + filter::RADIUS).min(height) - first;
        strip.values.resize(width * strip.height, Traced::default());
        strip.values.par_chunks_mut(width).enumerate().skip(kept).for_each(|(row, pixels)| {
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = pixel::trace(scene, shot, &offsets, x, first + row);
            }
        });
        let finished = ((top - first) * width..(bottom - first) * width).into_par_iter();
        values.par_extend(finished.map(|index| {
            let traced = &strip.values[index];
            if traced.alpha == 0.0 {
                return store(Pixel::EMPTY);
            }
            store(traced.lit(filter::sky_light(&strip, index % width, index / width), shot))
        }));
        // The rows that the next strip's filter needs are kept.
        strip.values.drain(..(bottom.saturating_sub(filter::RADIUS) - first) * width);
    }
    Raster { width, height, values }
}
