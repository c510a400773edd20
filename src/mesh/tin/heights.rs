//! A chunk's column heights, and how far a triangle is from them.

use super::{Triangle, area};
use crate::field::ColumnRect;
use crate::surface::Patch;
use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, dispatch, f32x8};
use glam::{IVec2, Vec2, Vec3};

const LANES: usize = 8;
/// A column is held in one float as its Z, and then so many bits of X.
const ROW_BITS: i32 = 12;

pub struct Heights {
    /// Row by row, with room to read a whole vector from the last.
    values: Vec<f32>,
    width: usize,
    /// The south-east column.
    pub last: IVec2,
    spacing: Vec2,
    simd: SimdLevel,
}

impl Heights {
    pub fn new(patch: &Patch, rect: ColumnRect) -> Self {
        let width = rect.width();
        let mut values = Vec::with_capacity(rect.width() * rect.height() + LANES);
        for z in rect.min.y..=rect.max.y {
            values.extend(patch.heights(rect.min.with_y(z), width).map(|height| height.max(-1e30)));
        }
        values.extend([0.0; LANES]);
        Self {
            values,
            width,
            last: rect.cells(),
            spacing: patch.lattice().spacing.as_vec2(),
            simd: SimdLevel::new(),
        }
    }

    /// The same columns, with other heights.
    pub fn replaced(&self, heights: impl Iterator<Item = f32>) -> Self {
        Self { values: heights.chain([0.0; LANES]).collect(), ..*self }
    }

    /// The same columns, each higher by so much.
    pub fn raised(&self, rises: impl Iterator<Item = f32>) -> Self {
        let mut values = self.values.clone();
        values.iter_mut().zip(rises).for_each(|(value, rise)| *value += rise);
        Self { values, ..*self }
    }

    #[inline]
    pub fn at(&self, p: IVec2) -> f32 {
        self.values[p.y as usize * self.width + p.x as usize]
    }

    pub fn set(&mut self, p: IVec2, height: f32) {
        self.values[p.y as usize * self.width + p.x as usize] = height;
    }

    /// In metres.
    #[inline]
    pub fn position(&self, p: IVec2) -> Vec3 {
        Vec3::new(p.x as f32 * self.spacing.x, self.at(p), p.y as f32 * self.spacing.y)
    }

    /// The greatest vertical gap at any column in or on a triangle, and that column.
    #[inline]
    pub fn worst(&self, triangle: Triangle) -> (f32, IVec2) {
        let [a, b, c] = triangle;
        // By Pick's theorem, a triangle this small holds no column but its corners.
        if area(a, b, c) == 1 {
            (0.0, a)
        } else {
            dispatch!(self.simd, simd => self.scan::<_, true>(simd, triangle))
        }
    }

    /// The same gap alone, which is quicker.
    #[inline]
    pub fn gap(&self, triangle @ [a, b, c]: Triangle) -> f32 {
        if area(a, b, c) == 1 {
            0.0
        } else {
            dispatch!(self.simd, simd => self.scan::<_, false>(simd, triangle).0)
        }
    }

    #[inline(always)]
    fn scan<S: Simd, const FINDS: bool>(&self, simd: S, [a, b, c]: Triangle) -> (f32, IVec2) {
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        let base = self.at(a);
        let ab = (b - a).as_vec2();
        let ac = (c - a).as_vec2();
        let whole = area(a, b, c) as f32;
        let rise_b = (self.at(b) - base) / whole;
        let rise_c = (self.at(c) - base) / whole;
        let splat = |value: f32| f32x8::splat(simd, value);
        let lanes = f32x8::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let mut worst = splat(0.0);
        let mut place = splat((a.y << ROW_BITS | a.x) as f32);
        for x in (min.x..max.x + 1).step_by(LANES) {
            // The weights of `b` and `c`, times `whole`: small whole numbers, so the sums are exact.
            let across = lanes + (x - a.x) as f32;
            let down = (min.y - a.y) as f32;
            let mut at_b = across * ac.y - down * ac.x;
            let mut at_c = splat(down * ab.x) - across * ab.y;
            let mut start = min.y as usize * self.width + x as usize;
            let mut here = lanes + (min.y << ROW_BITS | x) as f32;
            for _ in min.y..max.y + 1 {
                let heights = f32x8::from_slice(simd, &self.values[start..start + LANES]);
                let gap = (heights - base - (at_b * rise_b + at_c * rise_c)).abs();
                let is_inside = at_b.min(at_c).min(splat(whole) - at_b - at_c).simd_ge(splat(0.0));
                let is_worse = is_inside & gap.simd_gt(worst);
                worst = is_worse.select(gap, worst);
                place = is_worse.select(here, place);
                at_b -= ac.x;
                at_c += ab.x;
                here += (1 << ROW_BITS) as f32;
                start += self.width;
            }
        }
        let gap = worst.reduce_max();
        if !FINDS {
            return (gap, a);
        }
        let place = worst.simd_eq(splat(gap)).select(place, splat(0.0)).reduce_max() as i32;
        (gap, IVec2::new(place & ((1 << ROW_BITS) - 1), place >> ROW_BITS))
    }

    /// For each point of a ring as the hub of a fan: the gap that the fan leaves at `point`, or infinity if it
    /// folds over.
    #[inline]
    pub fn fan_gaps(&self, ring: &[IVec2], point: IVec2) -> [f32; 2 * LANES] {
        dispatch!(self.simd, simd => self.try_hubs(simd, ring, point))
    }

    #[inline(always)]
    fn try_hubs<S: Simd>(&self, simd: S, ring: &[IVec2], point: IVec2) -> [f32; 2 * LANES] {
        // From the point, twice round, so that each fan is a plain slice. X, Z and height.
        let mut around = [[0.0; 5 * LANES]; 3];
        let base = self.at(point);
        for (n, &at) in ring.iter().enumerate() {
            let own = [(at.x - point.x) as f32, (at.y - point.y) as f32, self.at(at) - base];
            for (values, value) in around.iter_mut().zip(own) {
                values[n] = value;
                values[n + ring.len()] = value;
            }
        }
        let zero = f32x8::splat(simd, 0.0);
        let mut gaps = [f32::INFINITY; 2 * LANES];
        for first in (0..ring.len()).step_by(LANES) {
            let [hub_x, hub_z, hub_y] = read(simd, &around, first);
            let [mut x, mut z, mut y] = read(simd, &around, first + 1);
            let mut before = hub_x * z - hub_z * x;
            let mut gap = zero;
            for next in first + 2..first + ring.len() {
                let [next_x, next_z, next_y] = read(simd, &around, next);
                // Twice the areas that the point makes with each side: whole numbers, and so exact.
                let far = x * next_z - z * next_x;
                let after = hub_x * next_z - hub_z * next_x;
                let whole = before + far - after;
                let holds = before.simd_ge(zero) & after.simd_le(zero);
                let own = ((hub_y * far - y * after + next_y * before) / whole).abs();
                let own = whole
                    .simd_gt(zero)
                    .select(holds.select(own, zero), f32x8::splat(simd, f32::INFINITY));
                gap = gap.max(own);
                [x, z, y, before] = [next_x, next_z, next_y, after];
            }
            gaps[first..first + LANES].copy_from_slice(&<[f32; LANES]>::from(gap));
        }
        gaps
    }
}

#[inline(always)]
fn read<S: Simd>(simd: S, [x, z, y]: &[[f32; 5 * LANES]; 3], first: usize) -> [f32x8<S>; 3] {
    let range = first..first + LANES;
    [
        f32x8::from_slice(simd, &x[range.clone()]),
        f32x8::from_slice(simd, &z[range.clone()]),
        f32x8::from_slice(simd, &y[range]),
    ]
}
