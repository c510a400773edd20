//! Settled snow: soft swells, ripples where the wind has been, and a grain.

use super::Texel;
use super::periodic::{fractal, noise, warped};
use crate::base::math::smoothstep;
use glam::{Vec2, Vec3};

#[inline(always)]
pub fn texel(place: Vec2) -> Texel {
    let bent = warped(1, place, [6, 6], 0.022);
    let swells = fractal(3, bent, [11, 15], 2, 0.5);
    let crests = noise(4, bent, [11, 34]);
    let ripples = -(crests * crests + 0.02).sqrt() * smoothstep(-0.4, 0.6, noise(5, place, [8, 9]));
    let crust = fractal(6, place, [48, 56], 2, 0.6);
    let grain = noise(7, place, [230, 230]);
    let hollow = 0.005 * swells + 0.03 * ripples + 0.008 * crust + 0.018 * grain;
    Texel {
        height: 0.017 * swells + 0.014 * ripples + 0.0032 * crust + 0.0016 * grain,
        // Hollows are bluer, as light that has been through snow is.
        shade: Vec3::ONE + Vec3::new(1.3, 1.0, 0.6) * hollow,
        roughness: 0.86 + 0.1 * grain + 0.04 * crust,
    }
}
