//! Ambient occlusion from the horizon in sixteen directions: Bavoil, Sainz and Dimitrov,
//! "Image-Space Horizon-Based Ambient Occlusion" (2008), on the columns' heights.

use super::rays::{REACH, rays};
use crate::field::ColumnRect;
use crate::surface::Patch;
use fearless_simd::{Level as SimdLevel, dispatch};
use glam::{IVec2, Vec2};

/// The height of a column that hides nothing.
const NOTHING: f32 = -1e30;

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
    // The same sums, in the widest vectors that the machine has.
    dispatch!(SimdLevel::new(), _simd => horizons(patch, rect, heights, slopes))
}

#[inline(always)]
fn horizons(patch: &Patch, rect: ColumnRect, heights: &[f32], slopes: &[Vec<f32>; 2]) -> Vec<f32> {
    let lattice = patch.lattice();
    let around = rect.grown(REACH);
    let width = rect.width();
    let held = around.clipped(lattice.rect);
    let mut walls = vec![NOTHING; around.width() * around.height()];
    for first in (held.min.y..=held.max.y).map(|z| IVec2::new(held.min.x, z)) {
        for (x, wall) in (first.x..held.max.x + 1).zip(&mut walls[around.index(first)..]) {
            *wall = wall_height(patch, first.with_x(x));
        }
    }
    let rays: Vec<_> = rays().collect();
    let weight = 1.0 / rays.len() as f32;
    let mut sky = vec![1.0; heights.len()];
    let mut ground = vec![0.0; width];
    let mut horizon = vec![0.0; width];
    for (row, sky) in sky.chunks_exact_mut(width).enumerate() {
        let first = rect.min + IVec2::new(0, row as i32);
        let [heights, east, south] =
            [heights, &slopes[0], &slopes[1]].map(|values| &values[row * width..][..width]);
        for &(step, multiples) in &rays {
            let (heading, run): (Vec2, f32) =
                (step.as_dvec2() * lattice.spacing).as_vec2().normalize_and_length();
            for ((ground, east), south) in ground.iter_mut().zip(east).zip(south) {
                *ground = east * heading.x + south * heading.y;
            }
            horizon.copy_from_slice(&ground);
            for &multiple in multiples {
                let walls = &walls[around.index(first + step * multiple)..][..width];
                let per_metre = 1.0 / (run * multiple as f32);
                for ((horizon, wall), height) in horizon.iter_mut().zip(walls).zip(heights) {
                    let slope = (wall - height) * per_metre;
                    *horizon = if slope > *horizon { slope } else { *horizon };
                }
            }
            // The sine of the angle from the ground up to the horizon.
            for ((sky, horizon), ground) in sky.iter_mut().zip(&horizon).zip(&ground) {
                let lengths = ((1.0 + horizon * horizon) * (1.0 + ground * ground)).sqrt();
                *sky -= weight * (horizon - ground) / lengths;
            }
        }
    }
    sky
}
