//! Rectangles of samples: heights, masks and pictures.

mod channel;
pub mod defects;
mod draped;
pub mod memory;
mod mipmap;
mod pixels;
mod sampling;
pub mod smoothing;
mod sparse;
mod tally;
pub mod voids;

pub use channel::Channel;
pub use draped::{Drape, Draped};
pub use mipmap::Mipmap;
pub use pixels::{Pixel, Pixels};
pub use sampling::{Tap, range};
pub use sparse::Sparse;
pub use tally::Tally;

use crate::base::memo::bytes;
use glam::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// Row-major samples. Row 0 is the top of a picture, and north.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound(serialize = "T: bytemuck::NoUninit", deserialize = "T: bytemuck::Pod"))]
pub struct Raster<T> {
    pub width: usize,
    pub height: usize,
    #[serde(with = "bytes")]
    pub values: Vec<T>,
}

/// Eight-bit RGBA with straight alpha.
pub type Picture = Raster<[u8; 4]>;

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Rect {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Rect {
    /// The pixels that are read between two places, which count in pixels, on a raster of this size.
    pub fn around(corners: [DVec2; 2], [width, height]: [usize; 2]) -> Self {
        let last = DVec2::new(width as f64, height as f64) - 1.0;
        let [a, b] = corners;
        let [min, max] = [a.min(b).floor(), a.max(b).ceil()]
            .map(|at| at.max(DVec2::ZERO).min(last).as_usizevec2());
        Self { x: min.x, y: min.y, width: max.x - min.x + 1, height: max.y - min.y + 1 }
    }

    #[inline]
    pub fn holds(self, x: usize, y: usize) -> bool {
        x.wrapping_sub(self.x) < self.width && y.wrapping_sub(self.y) < self.height
    }

    pub fn end(self) -> [usize; 2] {
        [self.x + self.width, self.y + self.height]
    }

    /// `None` if the two share no pixel.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let x = self.x.max(other.x);
        let y = self.y.max(other.y);
        let [right, bottom] = [0, 1].map(|axis| self.end()[axis].min(other.end()[axis]));
        (x < right && y < bottom).then(|| Self { x, y, width: right - x, height: bottom - y })
    }

    pub fn union(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }
}

impl<T: Copy> Raster<T> {
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, values: vec![value; width * height] }
    }

    pub fn from_fn(width: usize, height: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| value(x, y)));
        }
        Self { width, height, values }
    }

    pub fn from_fn_parallel(
        width: usize,
        height: usize,
        value: impl Fn(usize, usize) -> T + Sync,
    ) -> Self
    where
        T: Send,
    {
        let values =
            (0..width * height).into_par_iter().map(|index| value(index % width, index / width));
        Self { width, height, values: values.collect() }
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Raster<U> {
        let values = self.values.iter().copied().map(convert).collect();
        Raster { width: self.width, height: self.height, values }
    }

    pub fn whole(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// Takes its samples, and leaves it empty.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self { width: 0, height: 0, values: Vec::new() })
    }

    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.width..][..self.width]
    }

    /// The sample nearest to a place that may lie beyond the edge.
    #[inline]
    pub fn clamped(&self, x: isize, y: isize) -> T {
        let clamp = |at: isize, size: usize| at.clamp(0, size as isize - 1) as usize;
        self[(clamp(x, self.width), clamp(y, self.height))]
    }

    pub fn flip_rows(&mut self) {
        self.values.reverse();
        self.values.chunks_mut(self.width).for_each(<[T]>::reverse);
    }

    /// Copies all of `source` with its top left at `(x, y)`. It must fit.
    pub fn paste(&mut self, source: &Self, x: usize, y: usize) {
        for row in 0..source.height {
            let start = (y + row) * self.width + x;
            self.values[start..start + source.width].copy_from_slice(source.row(row));
        }
    }
}

impl<T> Index<(usize, usize)> for Raster<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.values[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Raster<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.values[y * self.width + x]
    }
}
