//! The columns that are asked what they hide.

use glam::IVec2;

/// How many columns away the farthest occluder is.
pub const REACH: i32 = 32;

/// A quarter of the directions, each with the multiples of it that are sampled.
const RAYS: [(IVec2, &[i32]); 4] = [
    (IVec2::new(1, 0), &[1, 2, 4, 7, 12, 20, 32]),
    (IVec2::new(2, 1), &[1, 2, 4, 7, 12]),
    (IVec2::new(1, 1), &[1, 2, 4, 7, 13, 22]),
    (IVec2::new(1, 2), &[1, 3, 5, 9, 14]),
];

/// All sixteen directions, with their multiples.
pub fn rays() -> impl Iterator<Item = (IVec2, &'static [i32])> {
    RAYS.iter().flat_map(|&(step, multiples)| {
        [step, step.perp(), -step, -step.perp()].map(|step| (step, multiples))
    })
}
