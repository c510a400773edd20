//! How well neighbouring tiles fit, judged by the lines of pixels along their edges.
//!
//! ```text
//!     before            after
//!   . . . c b a   |   A B C . . .      overlap 0: A goes on from b and a
//!                                      overlap 1: A is a
//!                                      overlap 3: A is c, and C is a
//! ```

use super::map_pixel::MapPixel;
use crate::base::raster::Raster;
use glam::Vec4;

/// The most pixels of a line that are compared.
const SAMPLES: usize = 256;
/// So many pixels must change near the seams before those tell how tiles fit.
const ENOUGH_CHANGES: usize = 48;
/// Two lines are the same one if they differ by under this share of the step between lines.
const SAME: f64 = 0.25;
/// What a seam counts for, against one that fits, if it is flat and would fit in any reading.
const FLAT_MISFIT: f64 = 3.0;

/// Some pixels of the column (on axis 0) or the row with this number.
fn line<T: MapPixel>(tile: &Raster<T>, axis: usize, number: usize) -> Vec<Vec4> {
    let length = [tile.height, tile.width][axis];
    let pixel = |along| tile[if axis == 0 { (number, along) } else { (along, number) }].channels();
    (0..length).step_by(length.div_ceil(SAMPLES)).map(pixel).collect()
}

/// The mean difference of two lines, where both have values.
fn gap(a: &[Vec4], b: &[Vec4]) -> f64 {
    let gaps = a.iter().zip(b).map(|(a, b)| f64::from((a - b).abs().element_sum()));
    let (sum, count) = gaps
        .filter(|gap| gap.is_finite())
        .fold((0.0, 0.0), |(sum, count), gap| (sum + gap, count + 1.0));
    sum / f64::max(count, 1.0)
}

/// What some seams say, summed over them.
#[derive(Clone, Default)]
pub struct Evidence {
    /// The step between the two outer lines of a tile.
    inner: f64,
    /// How far the first line after the seam is from going straight on.
    bend: f64,
    /// For each overlap from 1 up, how far the lines that would be shared differ. The first is also the step
    /// over the seam if none are.
    mismatches: Vec<f64>,
    changes: usize,
}

impl Evidence {
    /// Adds the seam between two tiles of one size, for overlaps of up to `most`.
    pub fn add<T: MapPixel>(&mut self, [before, after]: [&Raster<T>; 2], axis: usize, most: usize) {
        let count = [before.width, before.height][axis];
        let back = |lines: usize| line(before, axis, count.saturating_sub(lines));
        let on = |lines: usize| line(after, axis, lines.min(count - 1));
        let lines @ [second_last, last, first, second] = &[back(2), back(1), on(0), on(1)];
        let changed = |pair: &[Vec<Vec4>]| {
            pair[0].iter().zip(&pair[1]).filter(|&(a, b)| (a - b).abs().element_sum() > 0.0).count()
        };
        self.changes += lines.windows(2).map(changed).sum::<usize>();
        self.inner += (gap(second_last, last) + gap(first, second)) / 2.0;
        let straight: Vec<_> = last
            .iter()
            .zip(second_last)
            .map(|(last, second_last)| 2.0 * last - second_last)
            .collect();
        self.bend += gap(&straight, first);
        self.mismatches.resize(most.max(1), 0.0);
        for (shared, sum) in (1..).zip(&mut self.mismatches) {
            *sum += (gap(&back(shared), first) + gap(last, &on(shared - 1))) / 2.0;
        }
    }

    pub fn is_enough(&self) -> bool {
        self.changes >= ENOUGH_CHANGES
    }

    /// The lines that the tiles share. `None` if all that was seen is flat.
    pub fn overlap(&self) -> Option<usize> {
        let goes_straight = self.bend <= 2.0 * SAME * self.inner;
        let shared = self.mismatches.iter().position(|&mismatch| mismatch <= SAME * self.inner);
        (self.changes > 0).then(|| shared.filter(|_| !goes_straight).map_or(0, |index| index + 1))
    }

    /// 1 if the seams fit under this overlap, and more the worse they do.
    pub fn misfit(&self, overlap: usize) -> f64 {
        let Some(mismatch) = self.mismatches.get(overlap.max(1) - 1).filter(|_| self.changes > 0)
        else {
            return FLAT_MISFIT;
        };
        let expected = if overlap == 0 { self.inner } else { SAME * self.inner };
        (mismatch / expected).max(1.0)
    }
}

/// What is kept of a tile along one axis, to check its seams against its neighbours'.
pub struct Edges {
    near: Vec<Vec4>,
    /// The line that the next tile starts on, or else the last.
    far: Vec<Vec4>,
    /// The greatest step between any two of its own lines.
    steepest: f64,
}

impl Edges {
    pub fn of<T: MapPixel>(tile: &Raster<T>, axis: usize, overlap: usize) -> Self {
        let count = [tile.width, tile.height][axis];
        let near = line(tile, axis, 0);
        let (_, steepest) = (1..count).fold((near.clone(), 0.0), |(before, steepest), number| {
            let own = line(tile, axis, number);
            let step = gap(&before, &own);
            (own, step.max(steepest))
        });
        Self { near, far: line(tile, axis, count - overlap.max(1)), steepest }
    }

    /// The mean step to the `next` tile, if it is far more than any within the two.
    pub fn cliff(&self, next: &Self, overlap: usize) -> Option<f64> {
        let most = if overlap == 0 { 3.0 } else { 2.0 } * self.steepest.max(next.steepest);
        Some(gap(&self.far, &next.near)).filter(|&step| step > most)
    }
}
