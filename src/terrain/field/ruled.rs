//! A splat map that a rule draws from the ground.

use super::ground::{Ground, GroundPlane};
use crate::base::math::color::to_byte;
use crate::base::raster::{Draped, Pixels};
use glam::{DVec2, IVec2};
use std::f32::consts::FRAC_1_SQRT_2;

/// Weights of neighbouring pixels that differ by more than this may have a border between them.
const JUMP: f32 = 0.1;
/// A border is found to a pixel over 2 to this power.
const HALVINGS: usize = 5;

/// Weights at the finer of the ground's pixels and the `spacing` of its columns. `rule` takes a place in the level.
///
/// Where the rule jumps, as from false to true, pixels are weighed by their distance from the border. Read
/// between pixels, the border is then a smooth line where the rule has it, and no staircase.
pub fn ruled_weights(
    ground: &Ground,
    spacing: DVec2,
    rule: impl Fn(DVec2, GroundPlane) -> f32 + Send + Sync + Clone + 'static,
) -> Draped<u8> {
    let extent = ground.extent();
    let gaps = (extent / ground.pixel_size.min(spacing)).round();
    let size: [usize; 2] = (gaps + 1.0).as_usizevec2().into();
    let own = ground.clone();
    let weight_at = move |pixel: DVec2| {
        let place = pixel * (extent / gaps);
        rule(
            place,
            GroundPlane {
                height: own.height_at(place),
                slope: own.slope_between(place, own.pixel_size),
            },
        )
    };
    let at_centre = weight_at.clone();
    let plain =
        ground.heights.derived(size, move |_, x, y| at_centre(DVec2::new(x as f64, y as f64)));
    let weights = plain.derived(size, move |plain, x, y| {
        to_byte(softened(plain, IVec2::new(x as i32, y as i32), &weight_at))
    });
    Draped::covering(weights, DVec2::ZERO, extent)
}

fn softened(plain: &Pixels<f32>, pixel: IVec2, weight_at: &impl Fn(DVec2) -> f32) -> f32 {
    let last = IVec2::new(plain.width as i32, plain.height as i32) - 1;
    let read = |at: IVec2| {
        let at = at.clamp(IVec2::ZERO, last);
        plain.get(at.x as usize, at.y as usize)
    };
    let own = read(pixel);
    let towards = |way: IVec2| {
        jump(own, read(pixel + way), |part| {
            weight_at(pixel.as_dvec2() + way.as_dvec2() * f64::from(part))
        })
    };
    let nearer = |axis: IVec2| {
        [axis, -axis].into_iter().filter_map(towards).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    // A line that crosses the axes at a and b is 1 / sqrt(1 / a² + 1 / b²) away.
    let crossings = [IVec2::X, IVec2::Y].into_iter().filter_map(nearer);
    let both =
        crossings.reduce(|a, b| (a.0 * b.0 / (a.0 * a.0 + b.0 * b.0).sqrt(), (a.1 + b.1) / 2.0));
    // No pixel is nearer than half its diagonal to a straight border that misses all four of its edges.
    both.map_or(own, |(distance, rise)| {
        own + rise * (1.0 - distance / FRAC_1_SQRT_2).max(0.0) / 2.0
    })
}

/// How far along the way from one weight to another there is a jump, from 0 to 1, and by how much. A steady
/// change has none.
fn jump(from: f32, to: f32, weight_at: impl Fn(f32) -> f32) -> Option<(f32, f32)> {
    let mut ends = [(0.0, from), (1.0, to)];
    for _ in 0..HALVINGS {
        if (ends[1].1 - ends[0].1).abs() <= JUMP {
            return None;
        }
        let part = (ends[0].0 + ends[1].0) / 2.0;
        let weight = weight_at(part);
        ends[usize::from((weight - ends[0].1).abs() > (weight - ends[1].1).abs())] = (part, weight);
    }
    let rise = ends[1].1 - ends[0].1;
    (rise.abs() > JUMP).then(|| ((ends[0].0 + ends[1].0) / 2.0, rise))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::raster::Raster;

    fn weights(rule: fn(DVec2) -> f32) -> Draped<u8> {
        let ground = Ground::new(Raster::filled(65, 65, 0.0), DVec2::ONE);
        ruled_weights(&ground, DVec2::ONE, move |place, _| rule(place))
    }

    #[test]
    fn a_round_border_is_round_to_a_tenth_of_a_pixel() {
        let disc = weights(|place| f32::from(place.distance(DVec2::splat(32.0)) < 20.3));
        for degrees in 0..360 {
            let way = DVec2::from_angle(f64::from(degrees).to_radians());
            let [inside, outside] =
                [20.2, 20.4].map(|radius| disc.at(way * radius + 32.0, f32::from));
            assert!(inside > 127.5 && outside < 127.5, "{degrees}: {inside}, {outside}");
        }
    }

    #[test]
    fn a_steady_change_keeps_its_weights() {
        let ramp = weights(|place| (place.x as f32 / 2.0 - 10.0).clamp(0.0, 1.0));
        assert_eq!([20, 21, 22].map(|x| ramp.raster.get(x, 9)), [0, 128, 255]);
    }
}
