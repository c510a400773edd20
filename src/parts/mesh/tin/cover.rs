//! Where snow lies on a chunk, and how badly a triangle would show that.
//!
//! Snow thinner than the tolerance changes no height enough to earn a vertex. So each column that a
//! triangle gets wrong also counts as a small gap.

use super::sums::Sums;
use super::{Triangle, area};
use crate::parts::mesh::Palette;
use crate::terrain::field::ColumnRect;
use crate::terrain::surface::Patch;
use glam::IVec2;

/// The value of a column whose snow hides the ground. Any snow at all has half of it.
const WHITE: u8 = 16;
/// Cells of gap for each column that is wholly wrong: a triangle may have three at the default bound.
const GAP: f32 = 1.0 / 30.0;
/// A column on a border stands for this many beside it.
const BORDER_WEIGHT: f32 = 3.0;

pub struct Cover {
    /// Row by row.
    values: Vec<u8>,
    sums: Sums,
    /// The south-east column.
    last: IVec2,
    /// Metres of gap for each step of value that is wrong.
    gap: f32,
}

impl Cover {
    /// `None` where all columns are alike.
    pub fn new(patch: &Patch, palette: &Palette, rect: ColumnRect) -> Option<Self> {
        let half = WHITE / 2;
        let mut values = Vec::with_capacity(rect.width() * rect.height());
        for z in rect.min.y..=rect.max.y {
            let row = patch.snow.columns.row(rect.min.with_y(z), rect.width());
            values.extend(row.iter().map(|column| {
                u8::from(column.depth > 0.0) * half
                    + (palette.whiteness(column.depth) * f32::from(half)) as u8
            }));
        }
        if values.iter().all(|&value| value == values[0]) {
            return None;
        }
        let sums = Sums::new(rect.cells(), values.iter().map(|&value| value.into()));
        let gap = GAP * patch.lattice().cell as f32 / f32::from(WHITE);
        Some(Self { values, sums, last: rect.cells(), gap })
    }

    #[inline]
    fn at(&self, p: IVec2) -> f32 {
        self.values[(p.y * (self.last.x + 1) + p.x) as usize].into()
    }

    /// Whether a box of columns is all bare or all white.
    #[inline]
    fn is_even(&self, min: IVec2, max: IVec2) -> bool {
        let total = self.sums.within(min, max);
        total == 0 || total == u32::from(WHITE) * (max - min + 1).element_product() as u32
    }

    /// A triangle's gap and its worst column, if that gap is beyond `tolerance`. Columns on the
    /// chunk's border do not count, since none can be added.
    #[inline]
    pub fn misfit(&self, [a, b, c]: Triangle, tolerance: f32) -> Option<(f32, IVec2)> {
        let whole = area(a, b, c);
        let min = a.min(b).min(c);
        let max = a.max(b).max(c);
        // By Pick's theorem, it holds under `whole` columns beside its corners.
        if (whole - 1) as f32 * f32::from(WHITE) * self.gap <= tolerance || self.is_even(min, max) {
            return None;
        }
        let corners = [a, b, c].map(|corner| self.at(corner) / whole as f32);
        let mut total = 0.0;
        let mut worst = (0.0, a);
        for p in (ColumnRect { min: min.max(IVec2::ONE), max: max.min(self.last - 1) }).columns() {
            let weights = [area(b, c, p), area(c, a, p), area(a, b, p)];
            if weights.iter().all(|&weight| (0..whole).contains(&weight)) {
                let shown: f32 = (0..3).map(|n| corners[n] * weights[n] as f32).sum();
                let wrong = (shown - self.at(p)).abs();
                total += wrong * self.gap;
                if wrong > worst.0 {
                    worst = (wrong, p);
                }
            }
        }
        (total > tolerance).then_some((total, worst.1))
    }

    /// The places in a line of border columns, between its ends and in order, that must be kept for
    /// its snow to show.
    pub fn breaks(&self, line: &[IVec2], tolerance: f32) -> Vec<usize> {
        let last = line.len() - 1;
        let [from, to] = [0, last].map(|end| self.at(line[end]));
        let wrong = |index: usize| {
            (from + (to - from) * index as f32 / last as f32 - self.at(line[index])).abs()
        };
        let total: f32 = (1..last).map(wrong).sum();
        let worst = (1..last).max_by(|&a, &b| wrong(a).total_cmp(&wrong(b)));
        let Some(worst) = worst.filter(|_| total * BORDER_WEIGHT * self.gap > tolerance) else {
            return Vec::new();
        };
        let after = self.breaks(&line[worst..], tolerance).into_iter().map(|index| worst + index);
        self.breaks(&line[..=worst], tolerance).into_iter().chain([worst]).chain(after).collect()
    }
}
