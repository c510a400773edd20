//! Ambient occlusion from the horizon in sixteen directions: Bavoil, Sainz and Dimitrov,
//! "Image-Space Horizon-Based Ambient Occlusion" (2008), on the columns' heights.

use super::rays::{REACH, rays};
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, dispatch, f32x8};
use glam::{IVec2, Vec2};

/// The height of a column that hides nothing.
const NOTHING: f32 = -1e30;
const LANES: usize = 8;

/// One direction to look in.
struct Ray {
    heading: Vec2,
    /// For each sample: how far on it is among the walls, and one over its distance in metres.
    samples: Vec<(isize, f32)>,
}

/// The height up to which a column blocks the sky. Light passes under a bridge.
#[inline]
fn wall_height(patch: &Patch, at: IVec2) -> f32 {
    let height = patch.height(at);
    if patch.tops[at].is_open {
        return height;
    }
    let lattice = patch.lattice();
    let under = |change: i32| (lattice.height(change) - lattice.cell / 2.0) as f32;
    match *patch.signs.changes(&patch.signs[at]) {
        [] => NOTHING,
        [.., floor, roof, top] if top - roof < 2 * (roof - floor) => under(floor),
        [.., top] if (height - under(top)).abs() > lattice.cell as f32 => under(top),
        _ => height,
    }
}

/// The share of the sky that each column of `rect` sees, given each one's height and its rise over
/// run. An even slope sees all of its own sky. The patch must hold [`REACH`] columns more.
pub fn open_sky(
    patch: &Patch,
    rect: ColumnRect,
    heights: &[f32],
    slopes: &[Vec<f32>; 2],
) -> Vec<f32> {
    let lattice = patch.lattice();
    let around = rect.grown(REACH);
    let held = around.clipped(lattice.rect);
    let mut walls = vec![NOTHING; around.width() * around.height() + LANES];
    for first in (held.min.y..=held.max.y).map(|z| IVec2::new(held.min.x, z)) {
        for (x, wall) in (first.x..held.max.x + 1).zip(&mut walls[around.index(first)..]) {
            *wall = wall_height(patch, first.with_x(x));
        }
    }
    let ray = |(step, multiples): (IVec2, &[i32])| {
        let (heading, run) = lattice.place(step).as_vec2().normalize_and_length();
        let on = step.y as isize * around.width() as isize + step.x as isize;
        let sample = |&times: &i32| (on * times as isize, 1.0 / (run * times as f32));
        Ray { heading, samples: multiples.iter().map(sample).collect() }
    };
    let rays: Vec<_> = rays().map(ray).collect();
    let simd = SimdLevel::new();
    let mut sky = Vec::with_capacity(heights.len());
    for z in rect.min.y..=rect.max.y {
        for first in (rect.min.x..=rect.max.x).step_by(LANES).map(|x| IVec2::new(x, z)) {
            let own = [heights, &slopes[0], &slopes[1]].map(|values| &values[rect.index(first)..]);
            let shares =
                dispatch!(simd, simd => look(simd, &rays, &walls, around.index(first), own));
            sky.extend(shares.into_iter().take((rect.max.x + 1 - first.x) as usize));
        }
    }
    sky
}

/// The sky of the columns from number `first` among the walls, given their heights and slopes.
#[inline(always)]
fn look<S: Simd>(
    simd: S,
    rays: &[Ray],
    walls: &[f32],
    first: usize,
    [heights, east, south]: [&[f32]; 3],
) -> [f32; LANES] {
    let heights = leading(simd, heights);
    let east = leading(simd, east);
    let south = leading(simd, south);
    let weight = 1.0 / rays.len() as f32;
    let mut sky = f32x8::splat(simd, 1.0);
    for Ray { heading, samples } in rays {
        let ground = east * heading.x + south * heading.y;
        let mut horizon = ground;
        for &(on, per_metre) in samples {
            let walls = f32x8::from_slice(simd, &walls[first.wrapping_add_signed(on)..][..LANES]);
            horizon = ((walls - heights) * per_metre).max(horizon);
        }
        // The sine of the angle from the ground up to the horizon.
        let lengths = ((horizon * horizon + 1.0) * (ground * ground + 1.0)).sqrt();
        sky -= (horizon - ground) * weight / lengths;
    }
    sky.into()
}

/// The first values, and 0 where there are too few.
#[inline(always)]
fn leading<S: Simd>(simd: S, values: &[f32]) -> f32x8<S> {
    match values.get(..LANES) {
        Some(whole) => f32x8::from_slice(simd, whole),
        None => f32x8::from_fn(simd, |lane| values.get(lane).copied().unwrap_or(0.0)),
    }
}
