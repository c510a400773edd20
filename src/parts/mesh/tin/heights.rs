//! A chunk's column heights, and how far a triangle is from them.

use super::{Triangle, area};
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use fearless_simd::prelude::*;
use fearless_simd::{Level as SimdLevel, dispatch, f32x8};
use glam::{IVec2, Vec2, Vec3};

pub const LANES: usize = 8;
/// A column is held in one float as its Z, and then so many bits of X.
const ROW_BITS: i32 = 12;

pub struct Heights {
    /// Row by row, with room to read a whole vector from the last.
    values: Vec<f32>,
    width: usize,
    /// The south-east column.
    pub last: IVec2,
    spacing: Vec2,
    pub simd: SimdLevel,
}

impl Heights {
    pub fn new(patch: &Patch, rect: ColumnRect) -> Self {
        let width = rect.width();
        let mut values = Vec::with_capacity(width * rect.height() + LANES);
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

    /// The point of the surface on a column, in metres.
    #[inline]
    pub fn position(&self, p: IVec2) -> Vec3 {
        Vec3::new(p.x as f32 * self.spacing.x, self.at(p), p.y as f32 * self.spacing.y)
    }

    /// The greatest vertical gap at any column in or on a triangle, and that column.
    #[inline]
    pub fn worst(&self, triangle @ [a, b, c]: Triangle) -> (f32, IVec2) {
        // By Pick's theorem, a triangle this small holds no column but its corners.
        let whole = area(a, b, c);
        if whole == 1 {
            return (0.0, a);
        }
        dispatch!(self.simd, simd => {
            let [gaps, places] = self.scan(simd, triangle, whole as f32);
            let gap = gaps.reduce_max();
            let is_worst = gaps.simd_eq(f32x8::splat(simd, gap));
            let place = is_worst.select(places, f32x8::splat(simd, 0.0)).reduce_max() as i32;
            (gap / whole as f32, IVec2::new(place & ((1 << ROW_BITS) - 1), place >> ROW_BITS))
        })
    }

    /// Whether that gap is within a limit, which is quicker to tell.
    #[inline]
    pub fn is_within(&self, triangle @ [a, b, c]: Triangle, limit: f32) -> bool {
        let whole = area(a, b, c);
        whole == 1
            || dispatch!(self.simd, simd => {
                let [gaps, _] = self.scan(simd, triangle, whole as f32);
                gaps.simd_le(f32x8::splat(simd, limit * whole as f32)).all_true()
            })
    }

    /// For each lane: its greatest gap, times the triangle's [`area`], and the column of that.
    #[inline(always)]
    fn scan<S: Simd>(&self, simd: S, [a, b, c]: Triangle, whole: f32) -> [f32x8<S>; 2] {
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        let base = self.at(a);
        let ab = (b - a).as_vec2();
        let ac = (c - a).as_vec2();
        let rise_b = self.at(b) - base;
        let rise_c = self.at(c) - base;
        let splat = |value: f32| f32x8::splat(simd, value);
        let lanes = f32x8::from_slice(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let mut worst = splat(0.0);
        let mut place = splat((a.y << ROW_BITS | a.x) as f32);
        let mut x = min.x;
        while x <= max.x {
            // The weights of `b` and `c`, times `whole`: small whole numbers, so the sums are exact.
            let across = lanes + (x - a.x) as f32;
            let down = (min.y - a.y) as f32;
            let mut at_b = across * ac.y - down * ac.x;
            let mut at_c = splat(down * ab.x) - across * ab.y;
            let mut start = min.y as usize * self.width + x as usize;
            let mut here = lanes + (min.y << ROW_BITS | x) as f32;
            for _ in min.y..max.y + 1 {
                let heights = f32x8::from_slice(simd, &self.values[start..start + LANES]);
                let gap = ((heights - base) * whole - (at_b * rise_b + at_c * rise_c)).abs();
                let is_inside = at_b.min(at_c).min(splat(whole) - at_b - at_c).simd_ge(splat(0.0));
                let gap = is_inside.select(gap, splat(0.0));
                place = gap.simd_gt(worst).select(here, place);
                worst = gap.max(worst);
                at_b -= ac.x;
                at_c += ab.x;
                here += (1 << ROW_BITS) as f32;
                start += self.width;
            }
            x += LANES as i32;
        }
        [worst, place]
    }
}
