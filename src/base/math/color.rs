//! Colours are linear `Vec3`s everywhere but in stored pictures.

use glam::Vec3;
use std::sync::LazyLock;

/// Fine enough that every 8-bit value survives a round trip.
const ENCODE_STEPS: usize = 8192;

static DECODE: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| match byte as f32 / 255.0 {
        v if v <= 0.04045 => v / 12.92,
        v => libm::powf((v + 0.055) / 1.055, 2.4),
    })
});

static ENCODE: LazyLock<[u8; ENCODE_STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| match step as f32 / ENCODE_STEPS as f32 {
        v if v <= 0.003_130_8 => to_byte(v * 12.92),
        v => to_byte(1.055 * libm::powf(v, 1.0 / 2.4) - 0.055),
    })
});

/// Rounds `0..=1` to `0..=255`, clamping what lies outside.
#[inline]
pub fn to_byte(unit: f32) -> u8 {
    (unit * 255.0 + 0.5) as u8
}

#[inline]
pub fn from_srgb(bytes: [u8; 3]) -> Vec3 {
    let table = &*DECODE;
    let [red, green, blue] = bytes;
    Vec3::new(table[usize::from(red)], table[usize::from(green)], table[usize::from(blue)])
}

#[inline]
pub fn to_srgb(linear: Vec3) -> [u8; 3] {
    let table = &*ENCODE;
    let encode =
        |v: f32| table[((v * ENCODE_STEPS as f32 + 0.5) as u32).min(ENCODE_STEPS as u32) as usize];
    [encode(linear.x), encode(linear.y), encode(linear.z)]
}

/// Stores a unit vector as `round(255 (n + 1) / 2)`, never gamma-encoded.
#[inline]
pub fn encode_normal(normal: Vec3) -> [u8; 3] {
    let encode = |n: f32| to_byte((n + 1.0) * 0.5);
    [encode(normal.x), encode(normal.y), encode(normal.z)]
}

/// Ottosson's Oklab, in which distances are about as they look.
pub fn to_oklab(linear: Vec3) -> Vec3 {
    let rows = |rows: [[f32; 3]; 3], of: Vec3| Vec3::from(rows.map(|row| Vec3::from(row).dot(of)));
    let cones = [
        [0.412_221_5, 0.536_332_5, 0.051_446],
        [0.211_903_5, 0.680_699_5, 0.107_397],
        [0.088_302_5, 0.281_718_8, 0.629_978_7],
    ];
    let axes = [
        [0.210_454_3, 0.793_617_8, -0.004_072],
        [1.977_998_5, -2.428_592_2, 0.450_593_7],
        [0.025_904, 0.782_771_8, -0.808_675_8],
    ];
    rows(axes, rows(cones, linear).map(libm::cbrtf))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip() {
        (0..=255).for_each(|byte| assert_eq!(to_srgb(from_srgb([byte; 3])), [byte; 3]));
    }

    #[test]
    fn half_the_light_is_188() {
        assert_eq!(to_srgb(Vec3::new(0.5, -1.0, 7.0)), [188, 0, 255]);
    }

    #[test]
    fn normals_are_stored_linearly() {
        assert_eq!(encode_normal(Vec3::Z), [128, 128, 255]);
        assert_eq!(encode_normal(Vec3::new(-0.6, 0.8, 0.0)), [51, 230, 128]);
    }
}
