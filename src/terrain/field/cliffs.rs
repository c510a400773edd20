//! Where a heightmap turns into bedded rock.

use super::Beds;
use crate::base::math::color::to_byte;
use crate::base::math::{lerp, ramp};
use crate::base::raster::{Draped, Pixels};
use glam::{DVec2, Vec2};

/// Steep ground is blurred by a bell of at most this many pixels, and of this share of the thinnest bed. That takes
/// away the flutes of a sampled cliff.
const BLUR_PIXELS: f64 = 1.5;
const BLUR_BEDS: f64 = 1.2;
/// Ground is a cliff only if it stays steep for this share of the thickest bed, both uphill and down. So no bed
/// stands over a crest, or digs into the ground at a foot.
const RUN: f64 = 0.3;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Cliffs {
    pub beds: Beds,
    /// How far each pixel is a cliff, in 255ths.
    pub weights: Draped<u8>,
}

impl Cliffs {
    /// Returns them with the heights that they leave. Ground turns to rock between two `slopes`, in degrees.
    pub fn new(
        beds: Beds,
        slopes: [f32; 2],
        heights: &Pixels<f32>,
        pixel_size: DVec2,
    ) -> (Self, Pixels<f32>) {
        let size = heights.size();
        let last = DVec2::from(size.map(|side| (side - 1) as f64));
        let share = move |rise: f32| ramp(slopes[0], slopes[1], libm::atanf(rise).to_degrees());
        let bell = (BLUR_BEDS * beds.thickness[0] / pixel_size).min(DVec2::splat(BLUR_PIXELS));
        let across = heights
            .derived(size, move |old, x, y| blurred(bell.x, x, old.width, |x| old.get(x, y)));
        let own = heights.clone();
        let heights = across.derived(size, move |across, x, y| {
            let pixel = DVec2::new(x as f64, y as f64);
            let weight = (2.0 * share(slope(&own, pixel, pixel_size).length())).min(1.0);
            let smooth = || blurred(bell.y, y, across.height, |y| across.get(x, y));
            if weight > 0.0 { lerp(own.get(x, y), smooth(), weight) } else { own.get(x, y) }
        });
        let run = (RUN * beds.thickness[1]).max(pixel_size.max_element());
        let weights = heights.derived(size, move |heights, x, y| {
            let pixel = DVec2::new(x as f64, y as f64);
            let (uphill, steepness) = slope(heights, pixel, pixel_size).normalize_and_length();
            if share(steepness) == 0.0 {
                return 0;
            }
            let rise = |sign: f64| {
                let taps = heights.taps(pixel + uphill.as_dvec2() * (sign * run) / pixel_size);
                (heights.mix(taps, |height| height) - heights.get(x, y)) / (sign * run) as f32
            };
            // The rim stays as it is, for the walls that close a level.
            let inset = (pixel.min(last - pixel) * pixel_size).min_element() / run;
            to_byte(share(steepness.min(rise(1.0)).min(rise(-1.0))) * inset.min(1.0) as f32)
        });
        (Self { beds, weights: Draped::covering(weights, DVec2::ZERO, last * pixel_size) }, heights)
    }
}

/// Rise over run at a pixel.
fn slope(heights: &Pixels<f32>, pixel: DVec2, pixel_size: DVec2) -> Vec2 {
    let height = |at: DVec2| heights.mix(heights.taps(at), |height| height);
    Vec2::from(DVec2::AXES.map(|step| height(pixel + step) - height(pixel - step)))
        / (2.0 * pixel_size.as_vec2())
}

/// The mean of a line of `count` values around one. It reaches equally far both ways, which keeps a slope's tilt
/// at the rim.
fn blurred(bell: f64, at: usize, count: usize, value: impl Fn(usize) -> f32) -> f32 {
    let reach = ((2.2 * bell) as usize).min(at).min(count - 1 - at);
    let own = value(at);
    let (mut sum, mut total) = (0.0, 1.0);
    for step in 1..=reach {
        let nearness = 1.0 - (step * step) as f32 / (7.0 * bell * bell) as f32;
        sum += nearness * nearness * ((value(at - step) - own) + (value(at + step) - own));
        total += 2.0 * nearness * nearness;
    }
    own + sum / total
}
