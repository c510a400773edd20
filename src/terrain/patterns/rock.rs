//! Bedded rock, broken into slabs, which are broken into flakes.

use super::Texel;
use super::periodic::{VoronoiSite, fractal, nearest_sites, noise, warped};
use crate::base::math::{lerp, smoothstep};
use glam::{Vec2, Vec3};

/// One size of fracture.
struct Facets {
    /// About `-1..1`.
    height: f32,
    /// A shade in `-1..1`, which is even over each facet.
    tone: f32,
    /// Cells to the nearest joint.
    to_joint: f32,
}

/// Each facet is a tilted plane, bevelled into the next over `bevel` cells.
#[inline(always)]
fn facets(salt: i32, place: Vec2, cells: [i32; 2], bevel: f32) -> Facets {
    let [near, next] = nearest_sites(salt, place, cells);
    let to_joint = next.distance - near.distance;
    let own = 0.5 + 0.5 * smoothstep(0.0, bevel, to_joint);
    let plane = |site: VoronoiSite| site.hash.with(1).vector().dot(site.offset);
    let tone = |site: VoronoiSite| 2.0 * site.hash.unit() - 1.0;
    Facets {
        height: lerp(plane(next), plane(near), own),
        tone: lerp(tone(next), tone(near), own),
        to_joint,
    }
}

#[inline(always)]
pub fn texel(place: Vec2) -> Texel {
    let bent = warped(3, warped(1, place, [5, 5], 0.018), [37, 37], 0.0035);
    let slabs = facets(5, bent, [6, 11], 0.16);
    // Smaller fractures stop at the joints of larger ones.
    let blocks = facets(6, bent + Vec2::splat(0.02 * slabs.tone), [15, 33], 0.22);
    let flakes = facets(7, bent, [48, 84], 0.35);
    let beds = fractal(8, bent + Vec2::Y * 0.01 * slabs.tone, [4, 52], 2, 0.6);
    let grain = fractal(9, place, [90, 110], 3, 0.7);
    let weathering = noise(10, place, [19, 23]);

    // Joints are open only in places.
    let openness = smoothstep(-0.15, 0.5, noise(11, place, [13, 13]));
    let crack = (1.0 - smoothstep(0.0, 0.055, slabs.to_joint)) * openness;
    let hairline = (1.0 - smoothstep(0.0, 0.09, blocks.to_joint)) * (1.0 - openness);
    let relief = 0.3 * slabs.height + 0.11 * blocks.height + 0.028 * flakes.height;
    let tone = 0.04 * slabs.tone + 0.08 * blocks.tone + 0.08 * flakes.tone + 0.13 * beds;
    let light = (1.0 + tone + 0.17 * grain + 0.9 * relief) * (1.0 - 0.6 * crack - 0.3 * hairline);
    let rust = 0.045 * weathering + 0.04 * beds + 0.025 * blocks.tone;
    Texel {
        height: relief + 0.022 * beds + 0.008 * grain - 0.05 * crack - 0.012 * hairline,
        shade: Vec3::new(1.0 + rust, 1.0, 1.0 - 1.3 * rust) * light.max(0.1),
        roughness: 0.92 + 0.06 * flakes.tone + 0.02 * crack,
    }
}
