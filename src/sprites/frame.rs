//! Turns rendered light into stored bytes.

use crate::level::{Green, Pass};
use crate::math::color::{encode_normal, to_byte, to_srgb};
use crate::raster::{Picture, Raster};
use crate::render::Pixel;
use glam::Vec3;

/// Light up to here is stored as it is.
const SHOULDER: f32 = 0.6;

/// A picture and its normal map, with the same size and the same straight alpha.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub color: Picture,
    pub normal: Picture,
}

impl Frame {
    /// From pixels that [`store`] made.
    pub(super) fn new(stored: &Raster<[[u8; 4]; 2]>) -> Self {
        Self { color: stored.map(|[color, _]| color), normal: stored.map(|[_, normal]| normal) }
    }

    pub fn pass(&self, pass: Pass) -> &Picture {
        match pass {
            Pass::Color => &self.color,
            Pass::Normal => &self.normal,
        }
    }
}

/// What a pass holds where there is nothing.
pub fn empty(pass: Pass) -> [u8; 4] {
    match pass {
        Pass::Color => [0; 4],
        Pass::Normal => [128, 128, 255, 0],
    }
}

/// Bends bright light toward 1 without reaching it, so that sunlit snow keeps its relief.
#[inline]
pub fn roll_off(light: Vec3) -> Vec3 {
    let over = (light - SHOULDER).max(Vec3::ZERO) / (1.0 - SHOULDER);
    let bent = over / (1.0 + over * over).map(f32::sqrt);
    light.min(Vec3::splat(SHOULDER)) + bent * (1.0 - SHOULDER)
}

/// A pixel's colour and its normal.
#[inline]
pub fn store(pixel: Pixel, green: Green) -> [[u8; 4]; 2] {
    let alpha = to_byte(pixel.alpha);
    if alpha == 0 {
        return Pass::ALL.map(empty);
    }
    let normal = pixel.normal.with_y(pixel.normal.y * green.sign());
    [to_srgb(pixel.color), encode_normal(normal)].map(|[r, g, b]| [r, g, b, alpha])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_straight_and_normals_are_linear() {
        let pixel =
            Pixel { color: Vec3::splat(0.5), normal: Vec3::new(-0.6, 0.8, 0.0), alpha: 0.25 };
        assert_eq!(store(pixel, Green::Up), [[188, 188, 188, 64], [51, 230, 128, 64]]);
        assert_eq!(store(pixel, Green::Down)[1], [51, 25, 128, 64]);
        assert_eq!(store(Pixel::EMPTY, Green::Down), [[0; 4], [128, 128, 255, 0]]);
    }

    #[test]
    fn the_brightest_snow_is_not_clipped() {
        let [dim, bright, brightest] = to_srgb(roll_off(Vec3::new(0.8, 1.0, 1.4)));
        assert!(dim + 10 < bright && bright + 5 < brightest && brightest < 255);
    }
}
