//! One large view for people to look at, on a backdrop that sets off snow.

use super::frame::roll_off;
use super::framing::{self, Framing, Reach};
use super::sun::lights;
use crate::base::math::color::{from_srgb, to_srgb};
use crate::base::raster::Raster;
use crate::pictures::render::{Orientation, Pixel, Shot, TracedScene, render};
use crate::spec::Sun;

/// From the south-south-east: north stays up the picture, and two walls show.
const YAW: f64 = 28.0;
const PITCH: f64 = 29.0;
/// As a share of the longer side.
const MARGIN: f32 = 1.0 / 40.0;
/// The colour behind the subject, in sRGB.
const BACKDROP: [u8; 3] = [19, 27, 43];

/// It has room for the scene that is `framed`. `side` is the longer one, in pixels.
pub fn preview(
    scene: &TracedScene,
    framed: &TracedScene,
    sun: &Sun,
    side: usize,
) -> Raster<[u8; 3]> {
    let orientation = Orientation::new(YAW, PITCH);
    let pivot = framing::base(framed);
    let reach = framing::reach(framed.points(), pivot, &orientation);
    let camera = Framing::fit(reach, canvas(reach, side), MARGIN * side as f32)
        .camera(orientation, pivot - scene.center);
    let backdrop = from_srgb(BACKDROP);
    let over_backdrop = |pixel: Pixel| to_srgb(backdrop.lerp(roll_off(pixel.color), pixel.alpha));
    render(scene, &Shot { camera, lights: lights(sun, YAW), supersample: 2 }, over_backdrop)
}

/// A canvas of the subject's own shape.
fn canvas(reach: Reach, side: usize) -> [usize; 2] {
    let margin = MARGIN * side as f32;
    let shape = reach.size() / reach.size().max_element();
    let inside = (shape * (side as f32 - 2.0 * margin)).ceil();
    inside.to_array().map(|inner| ((inner.max(margin) + 2.0 * margin) as usize).min(side))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;

    #[test]
    fn the_canvas_follows_the_subjects_shape() {
        let of = |width, height| {
            canvas(Reach { min: Vec2::ZERO, max: Vec2::new(width, height), ..Reach::NONE }, 1280)
        };
        assert_eq!([of(8.0, 4.0), of(0.0, 3.0)], [[1280, 672], [96, 1280]]);
    }
}
