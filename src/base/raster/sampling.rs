//! Bilinear reading with clamped edges.

use super::Raster;
use std::ops::{Add, Mul, Sub};

/// The two samples around a place on one axis, and the weight of the second.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    pub first: usize,
    pub second: usize,
    pub weight: f32,
}

impl Tap {
    /// `place` counts samples: 0 is the centre of the first of `count`.
    #[inline]
    pub fn new(place: f64, count: usize) -> Self {
        let place = place.max(0.0).min((count - 1) as f64);
        let first = place as u32;
        let weight = (place - f64::from(first)) as f32;
        Self { first: first as usize, second: first as usize + usize::from(weight > 0.0), weight }
    }

    #[inline]
    pub fn nearest(self) -> usize {
        if self.weight < 0.5 { self.first } else { self.second }
    }

    #[inline]
    pub fn mix<V>(self, sample: impl Fn(usize) -> V) -> V
    where
        V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
    {
        let first = sample(self.first);
        if self.weight == 0.0 { first } else { first + (sample(self.second) - first) * self.weight }
    }
}

impl<T: Copy> Raster<T> {
    #[inline]
    pub fn taps(&self, x: f64, y: f64) -> (Tap, Tap) {
        (Tap::new(x, self.width), Tap::new(y, self.height))
    }

    /// The four samples under the taps, with their weights. It has no branch, unlike [`Self::mix`].
    #[inline(always)]
    pub fn weighted(&self, (x, y): (Tap, Tap)) -> [(T, f32); 4] {
        let [upper, lower] = [self.row(y.first), self.row(y.second)];
        let [left, top] = [1.0 - x.weight, 1.0 - y.weight];
        [
            (upper[x.first], left * top),
            (upper[x.second], x.weight * top),
            (lower[x.first], left * y.weight),
            (lower[x.second], x.weight * y.weight),
        ]
    }

    /// Interpolates whatever `value` makes of the four samples under the taps.
    #[inline]
    pub fn mix<V>(&self, (x, y): (Tap, Tap), value: impl Fn(T) -> V) -> V
    where
        V: Copy + Add<Output = V> + Sub<Output = V> + Mul<f32, Output = V>,
    {
        y.mix(|row| x.mix(|column| value(self[(column, row)])))
    }
}

impl Raster<f32> {
    #[inline]
    pub fn bilinear(&self, x: f64, y: f64) -> f32 {
        self.mix(self.taps(x, y), |value| value)
    }

    /// The lowest and highest sample, NaN aside.
    pub fn range(&self) -> (f32, f32) {
        range(&self.values)
    }
}

/// The lowest and highest value, NaN aside.
pub fn range(values: &[f32]) -> (f32, f32) {
    const LANES: usize = 16;
    let mut low = [f32::INFINITY; LANES];
    let mut high = [f32::NEG_INFINITY; LANES];
    for block in values.chunks(LANES) {
        for ((low, high), &value) in low.iter_mut().zip(&mut high).zip(block) {
            *low = if value < *low { value } else { *low };
            *high = if value > *high { value } else { *high };
        }
    }
    (
        low.into_iter().fold(f32::INFINITY, f32::min),
        high.into_iter().fold(f32::NEG_INFINITY, f32::max),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_is_bilinear_inside_and_clamped_outside() {
        let raster = Raster { width: 2, height: 2, values: vec![0.0, 10.0, 20.0, 50.0] };
        let read = |x, y| raster.bilinear(x, y);
        assert_eq!([read(0.5, 0.5), read(-3.0, 9.0), read(1.0, 0.25)], [20.0; 3]);
        assert_eq!(raster.range(), (0.0, 50.0));
    }
}
