//! Shares sky light between neighbouring pixels of one surface. Colour and shadows are not blurred.

use super::pixel::Traced;
use crate::base::raster::Raster;
use glam::Vec4;

pub const RADIUS: usize = 3;

/// Taps four apart add up alike, so that each of the tiled sky directions counts equally.
const TAPS: [f32; 2 * RADIUS + 1] = [1.0, 2.0, 3.0, 4.0, 3.0, 2.0, 1.0];

/// Pixels of depth between two points at which they share the least light.
const DEPTH_REACH: f32 = 24.0;

/// Above 0, or a pixel that straddles a ridge line would have no neighbours and keep its noise.
const LEAST_NEARNESS: f32 = 0.06;

/// The filtered [`Traced::sky`] of a pixel that is not empty.
pub fn sky_light(pixels: &Raster<Traced>, x: usize, y: usize) -> Vec4 {
    let center = &pixels[(x, y)];
    let left = x.saturating_sub(RADIUS);
    let right = (x + RADIUS + 1).min(pixels.width);
    let mut sum = Vec4::ZERO;
    let mut total = 0.0;
    for row in y.saturating_sub(RADIUS)..(y + RADIUS + 1).min(pixels.height) {
        let row_tap = TAPS[row + RADIUS - y];
        for (other, tap) in pixels.row(row)[left..right].iter().zip(&TAPS[left + RADIUS - x..]) {
            // An empty pixel has no normal, and so no weight.
            let facing = center.normal.dot(other.normal).max(0.0);
            let nearness = (1.0 - (center.depth - other.depth).abs() * DEPTH_REACH.recip())
                .max(LEAST_NEARNESS);
            let weight = row_tap * tap * facing * facing * nearness;
            sum += other.sky * weight;
            total += weight;
        }
    }
    sum / total
}
