//! Quick tests of the fans that could replace a point, eight triangles at a time.

use super::heights::{Heights, LANES};
use super::ring::Ring;
use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, dispatch, f32x8};
use glam::{IVec2, Vec3};

/// A point's ring in space. X and Z are whole columns, so areas are exact.
pub struct Fans {
    /// X, Z and height from the point. Twice round, so that each fan is a plain slice.
    around: [[f32; 5 * LANES]; 3],
    count: usize,
    simd: SimdLevel,
}

/// A column's X, Z and height.
#[inline]
pub fn spot(heights: &Heights, at: IVec2) -> Vec3 {
    at.as_vec2().extend(heights.at(at))
}

impl Fans {
    pub fn new(heights: &Heights) -> Self {
        Self { around: [[0.0; 5 * LANES]; 3], count: 0, simd: heights.simd }
    }

    /// `spots` holds each point's.
    #[inline]
    pub fn load(&mut self, spots: &[Vec3], point: u32, ring: &Ring) {
        let count = ring.points().len();
        let origin = spots[point as usize];
        for (n, &other) in ring.points().iter().enumerate() {
            let own = (spots[other as usize] - origin).to_array();
            for (values, value) in self.around.iter_mut().zip(own) {
                values[n] = value;
                values[n + count] = value;
            }
        }
        self.count = count;
    }

    /// For each neighbour as the hub: the gap that its fan leaves at the point, or infinity if it folds over.
    #[inline]
    pub fn gaps(&self) -> [f32; 2 * LANES] {
        dispatch!(self.simd, simd => self.try_hubs(simd))
    }

    /// Whether the fan from a `hub` to the sides that do not touch neighbour number `first` has no fold, and
    /// passes within `limit` of the point.
    #[inline]
    pub fn covers(&self, hub: Vec3, first: usize, limit: f32) -> bool {
        dispatch!(self.simd, simd => self.try_hub(simd, hub, first, limit))
    }

    #[inline(always)]
    fn try_hubs<S: Simd>(&self, simd: S) -> [f32; 2 * LANES] {
        let mut gaps = [f32::INFINITY; 2 * LANES];
        for first in (0..self.count).step_by(LANES) {
            let hub = self.read(simd, first);
            let mut from = self.read(simd, first + 1);
            let mut gap = f32x8::splat(simd, 0.0);
            for next in first + 2..first + self.count {
                let to = self.read(simd, next);
                gap = gap.max(gap_at_origin(simd, hub, from, to));
                from = to;
            }
            gaps[first..first + LANES].copy_from_slice(&<[f32; LANES]>::from(gap));
        }
        gaps
    }

    #[inline(always)]
    fn try_hub<S: Simd>(&self, simd: S, hub: Vec3, first: usize, limit: f32) -> bool {
        let hub = [f32x8::splat(simd, hub.x), f32x8::splat(simd, hub.y), f32x8::splat(simd, hub.z)];
        let mut failed = 0;
        for side in (0..self.count - 2).step_by(LANES) {
            let from = self.read(simd, first + side + 1);
            let to = self.read(simd, first + side + 2);
            let gaps = gap_at_origin(simd, hub, from, to);
            failed |= gaps.simd_gt(f32x8::splat(simd, limit)).to_bitmask() << side;
        }
        failed.trailing_zeros() as usize >= self.count - 2
    }

    #[inline(always)]
    fn read<S: Simd>(&self, simd: S, first: usize) -> [f32x8<S>; 3] {
        let [x, z, y] = &self.around;
        let range = first..first + LANES;
        [
            f32x8::from_slice(simd, &x[range.clone()]),
            f32x8::from_slice(simd, &z[range.clone()]),
            f32x8::from_slice(simd, &y[range]),
        ]
    }
}

/// For triangles of a fan: 0 if the origin is in another, and infinity if it folds over.
#[inline(always)]
fn gap_at_origin<S: Simd>(
    simd: S,
    [hub_x, hub_z, hub_y]: [f32x8<S>; 3],
    [x, z, y]: [f32x8<S>; 3],
    [next_x, next_z, next_y]: [f32x8<S>; 3],
) -> f32x8<S> {
    let zero = f32x8::splat(simd, 0.0);
    // Twice the areas that the origin makes with each side.
    let before = hub_x * z - hub_z * x;
    let far = x * next_z - z * next_x;
    let after = hub_x * next_z - hub_z * next_x;
    let whole = before + far - after;
    let holds = before.simd_ge(zero) & after.simd_le(zero);
    let gap = ((hub_y * far - y * after + next_y * before) / whole).abs();
    whole.simd_gt(zero).select(holds.select(gap, zero), f32x8::splat(simd, f32::INFINITY))
}
