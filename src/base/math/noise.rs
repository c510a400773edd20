//! Value noise: smooth, in `-1..=1`, with features about one unit wide.

use super::{Seed, floor_to_int, lerp};
use glam::{DVec2, DVec3};

#[inline]
fn lattice_value(bits: u32, x: i32, y: i32, z: i32) -> f32 {
    let mut h = bits
        ^ (x as u32).wrapping_mul(0x8da6_b343)
        ^ (y as u32).wrapping_mul(0xd816_3841)
        ^ (z as u32).wrapping_mul(0xcb1a_b31f);
    h = (h ^ (h >> 15)).wrapping_mul(0x2c1b_3c6d);
    h = (h ^ (h >> 12)).wrapping_mul(0x297a_2d39);
    (h as i32) as f32 / i32::MAX as f32
}

#[inline]
fn cell_and_weight(coordinate: f64) -> (i32, f32) {
    let cell = floor_to_int(coordinate);
    let t = ((coordinate - f64::from(cell)) as f32).clamp(0.0, 1.0);
    (cell, t * t * (3.0 - 2.0 * t))
}

#[inline]
fn layer(bits: u32, (x, tx): (i32, f32), y: i32, (z, tz): (i32, f32)) -> f32 {
    let row =
        |z| lerp(lattice_value(bits, x, y, z), lattice_value(bits, x.wrapping_add(1), y, z), tx);
    lerp(row(z), row(z.wrapping_add(1)), tz)
}

#[inline]
pub fn planar(seed: Seed, x: f64, z: f64) -> f32 {
    layer(seed.bits() as u32, cell_and_weight(x), 0, cell_and_weight(z))
}

/// [`planar`] at a slant, so that its features do not line up with a grid.
#[inline]
pub fn slanted(seed: Seed, DVec2 { x, y: z }: DVec2) -> f32 {
    planar(seed, 0.8 * x + 0.6 * z, 0.6 * x - 0.8 * z)
}

#[inline]
pub fn solid(seed: Seed, p: DVec3) -> f32 {
    let bits = seed.bits() as u32;
    let x = cell_and_weight(p.x);
    let z = cell_and_weight(p.z);
    let (y, ty) = cell_and_weight(p.y);
    lerp(layer(bits, x, y, z), layer(bits, x, y.wrapping_add(1), z), ty)
}

/// Two octaves, each on a tilted lattice so that no axis shows.
pub fn craggy(seed: Seed, p: DVec3) -> f32 {
    let tilt = |p: DVec3| {
        DVec3::new(
            0.8 * p.y + 0.6 * p.z,
            -0.8 * p.x + 0.36 * p.y - 0.48 * p.z,
            -0.6 * p.x - 0.48 * p.y + 0.64 * p.z,
        )
    };
    let coarse = tilt(p);
    0.7 * solid(seed, coarse) + 0.3 * solid(seed, tilt(coarse) * 2.3 + 17.5)
}

/// [`craggy`] noise from 0 to 1, whose peaks are about a `wavelength` apart.
pub fn patches(seed: Seed, p: DVec3, wavelength: f64) -> f64 {
    /// The noise seldom strays this far from 0, so this is stretched to the ends of the range.
    const USUAL_PEAK: f64 = 0.6;
    (0.5 + f64::from(craggy(seed, p * (2.0 / wavelength))) / (2.0 * USUAL_PEAK)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_bounded_continuous_and_varied() {
        let at = |n: i32| craggy(Seed::new(1), DVec3::new(0.01, 0.004, -0.007) * f64::from(n));
        let values: Vec<f32> = (-5000..5000).map(at).collect();
        assert!(values.iter().all(|v| v.abs() <= 1.0));
        assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.08));
        assert!(values.iter().any(|&v| v > 0.4) && values.iter().any(|&v| v < -0.4));
    }
}
