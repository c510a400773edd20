//! The pictures of ice, of open water, and of the snow that drifts over ice. Each texel is given its place on the
//! unit square.

use super::periodic::{Hash, fractal, length, nearest_sites, noise, warped};
use super::texel::Texel;
use crate::base::math::{ramp, smoothstep};
use glam::{Vec2, Vec3};

/// Metres a repeat.
pub const ICE_SIZE: f32 = 22.0;
/// The shades of clear ice over deep water, of cloudy ice, and of the air in it.
const CLEAR: Vec3 = Vec3::new(0.02, 0.058, 0.1);
const CLOUDY: Vec3 = Vec3::new(0.13, 0.24, 0.31);
const AIR: Vec3 = Vec3::new(0.95, 0.9, 0.88);

/// A net of cracks: how much of a crack's own line is at a place, and how much of its wall, which is seen
/// going down into the ice on one side, for so many metres.
#[inline(always)]
fn cracks(salt: i32, place: Vec2, cells: i32, wall: f32) -> [f32; 2] {
    let [near, far] = nearest_sites(salt, place, [cells; 2]);
    let across = (far.offset - near.offset) / length(far.offset - near.offset).max(1e-6);
    let metres = (near.offset + far.offset).dot(across) / 2.0 * ICE_SIZE / cells as f32;
    // Some never opened, and the walls of the rest are each as deep as they happen to be.
    let luck = Hash(near.hash.0 ^ far.hash.0).with(0).unit();
    let strength = ramp(0.25, 0.6, luck);
    let seen = ramp(wall * (0.3 + luck) * across.dot(Vec2::new(0.6, 0.8)).max(0.02), 0.0, metres);
    [strength * ramp(0.022, 0.006, metres), strength * seen * seen]
}

/// How much of a bubble is at a place. Each has fainter ones stacked under it.
#[inline(always)]
fn bubbles(salt: i32, place: Vec2, cells: i32, share: f32) -> f32 {
    let [site, _] = nearest_sites(salt, place, [cells; 2]);
    let is_there = f32::from(site.hash.with(0).unit() <= share);
    let size = site.hash.with(1).unit();
    let radius = 0.07 + 0.2 * size * size;
    let disc = |depth: f32| {
        let distance = length(site.offset - Vec2::new(0.09, 0.12) * depth);
        ramp(radius + 0.04, radius - 0.04, distance + 0.02 * depth) / (1.0 + 2.0 * depth)
    };
    is_there * disc(0.0).max(disc(1.0)).max(disc(2.0)) * (0.35 + 0.5 * site.hash.with(2).unit())
}

#[inline(always)]
pub fn ice(place: Vec2) -> Texel {
    let clouds = fractal(1, place, [6, 6], 3, 0.65);
    let grain = noise(3, place, [130, 130]);
    let jagged = warped(4, place, [23, 23], 0.0022) + 0.0005 * grain;
    let [long, short] = [cracks(6, jagged, 4, 0.55), cracks(7, jagged, 13, 0.2)];
    let stressed = smoothstep(-0.3, 0.5, clouds);
    let line = long[0].max(0.55 * stressed * short[0]);
    let wall = (long[1] + 0.5 * stressed * short[1]) * (0.8 + 0.3 * grain);
    let gas = smoothstep(0.05, 0.8, noise(8, place, [9, 9]));
    let air = (0.8 * line).max(bubbles(9, place, 56, 0.02 + 0.6 * gas));
    let body =
        CLEAR.lerp(CLOUDY, 0.36 + 0.2 * clouds + 0.03 * grain).lerp(1.9 * CLOUDY, wall.min(1.0));
    Texel { height: 0.004 * clouds - 0.002 * line, shade: body.lerp(AIR, air), roughness: 1.0 }
}

#[inline(always)]
pub fn ripples(place: Vec2) -> Texel {
    let height = 0.011 * fractal(1, warped(2, place, [5, 5], 0.02), [8, 17], 3, 0.38);
    Texel { height, shade: Vec3::ONE, roughness: 1.0 }
}

/// With a noise that is lowest where snow lies first. The wind blows along U, and draws that out into streaks.
#[inline(always)]
pub fn drift(place: Vec2) -> (Texel, f32) {
    let bent = place + Vec2::Y * 0.012 * noise(1, place, [9, 5]);
    let banks = fractal(2, bent, [4, 5], 3, 0.6);
    let streaks = fractal(3, bent, [22, 60], 2, 0.7);
    let lie = banks
        + 0.3 * streaks
        + 0.14 * noise(4, bent, [90, 210])
        + 0.16 * noise(5, place, [430, 230]);
    (Texel { height: -0.05 * banks - 0.008 * streaks, shade: Vec3::ONE, roughness: 1.0 }, lie)
}
