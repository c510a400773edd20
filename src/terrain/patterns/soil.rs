//! Trodden earth, with clods, grit and a few stones.

use super::Texel;
use super::periodic::{fractal, nearest_sites, warped};
use crate::base::math::smoothstep;
use glam::{Vec2, Vec3};

/// How high a place is on a stone, from 0 to 1, and the stone's tone. A `share` of cells have one.
#[inline(always)]
fn stone(salt: i32, place: Vec2, cells: i32, share: f32) -> (f32, f32) {
    let [site, _] = nearest_sites(salt, place, [cells; 2]);
    let size = 1.0 - site.hash.unit() / share;
    let outward = site.distance / (0.14 + 0.22 * size.max(0.0));
    let dome = if size > 0.0 { (1.0 - outward * outward).max(0.0).sqrt() } else { 0.0 };
    (dome, site.hash.with(1).unit())
}

#[inline(always)]
pub fn texel(place: Vec2) -> Texel {
    let bent = warped(1, place, [50, 50], 0.005);
    let clods = fractal(3, bent, [12, 12], 3, 0.65);
    let crumbs = fractal(4, place, [100, 100], 2, 0.8);
    let dryness = fractal(5, bent, [14, 14], 3, 0.7);
    let (stones, stone_tone) = stone(6, bent, 17, 0.22);
    let (grit, grit_tone) = stone(7, bent, 58, 0.4);

    let earth = Vec3::new(1.0 + 0.11 * dryness, 1.0, 1.0 - 0.08 * dryness)
        * (1.0 + 0.14 * clods + 0.26 * crumbs);
    let mineral = |tone: f32| Vec3::new(1.0, 0.95, 1.25) * (0.8 + 0.9 * tone + 0.15 * crumbs);
    let shade = earth
        .lerp(mineral(grit_tone), 0.7 * smoothstep(0.0, 0.6, grit))
        .lerp(mineral(stone_tone), smoothstep(0.0, 0.6, stones));
    Texel {
        height: 0.016 * clods + 0.0035 * crumbs + (0.02 * stones).max(0.006 * grit),
        shade,
        roughness: 1.0 - 0.2 * stones.max(grit),
    }
}
