//! One value for each column of a rectangle.

use super::ColumnRect;
use crate::base::raster::Raster;
use glam::IVec2;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Grid<T> {
    pub rect: ColumnRect,
    /// One value a column, in the order of [`ColumnRect::columns`].
    pub values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn filled(rect: ColumnRect, value: T) -> Self
    where
        T: Clone,
    {
        Self { rect, values: vec![value; rect.width() * rect.height()] }
    }

    pub fn from_fn(rect: ColumnRect, mut value: impl FnMut(IVec2) -> T) -> Self {
        let mut values = Vec::with_capacity(rect.width() * rect.height());
        for z in rect.min.y..=rect.max.y {
            values.extend((rect.min.x..rect.max.x + 1).map(|x| value(IVec2::new(x, z))));
        }
        Self { rect, values }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { rect: self.rect, values: self.values.iter().map(change).collect() }
    }

    pub fn into_raster(self) -> Raster<T> {
        Raster { width: self.rect.width(), height: self.rect.height(), values: self.values }
    }

    /// The values of one row, from `from` eastwards.
    #[inline]
    pub fn row(&self, from: IVec2, count: usize) -> &[T] {
        &self.values[self.rect.index(from)..][..count]
    }

    #[inline]
    pub fn row_mut(&mut self, from: IVec2, count: usize) -> &mut [T] {
        &mut self.values[self.rect.index(from)..][..count]
    }
}

impl<T: Copy> Grid<T> {
    /// A copy of some of its columns.
    pub fn part(&self, rect: ColumnRect) -> Self {
        let mut values = Vec::with_capacity(rect.width() * rect.height());
        for z in rect.min.y..=rect.max.y {
            values.extend_from_slice(self.row(rect.min.with_y(z), rect.width()));
        }
        Self { rect, values }
    }

    /// Takes the values of a part of it.
    pub fn paste(&mut self, part: &Self) {
        for (z, row) in (part.rect.min.y..).zip(part.values.chunks(part.rect.width())) {
            self.row_mut(part.rect.min.with_y(z), row.len()).copy_from_slice(row);
        }
    }
}

impl Grid<f32> {
    /// Blurred along each axis by these weights, whose number is odd. Beyond the edge, values are 0.
    pub fn blurred(&self, weights: &[f32]) -> Self {
        let width = self.rect.width();
        let reach = weights.len() / 2;
        // Adds `from`, moved on by `shift - reach` steps.
        let add = |to: &mut [f32], from: &[f32], step: usize| {
            for (shift, &weight) in weights.iter().enumerate() {
                let skip_to = (shift.saturating_sub(reach) * step).min(to.len());
                let skip_from = (reach.saturating_sub(shift) * step).min(from.len());
                to[skip_to..]
                    .iter_mut()
                    .zip(&from[skip_from..])
                    .for_each(|(sum, value)| *sum += value * weight);
            }
        };
        let mut across = vec![0.0; self.values.len()];
        across
            .chunks_mut(width)
            .zip(self.values.chunks(width))
            .for_each(|(to, from)| add(to, from, 1));
        let mut values = vec![0.0; self.values.len()];
        add(&mut values, &across, width);
        Self { rect: self.rect, values }
    }
}

impl<T> Index<IVec2> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: IVec2) -> &T {
        &self.values[self.rect.index(at)]
    }
}

impl<T> IndexMut<IVec2> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: IVec2) -> &mut T {
        &mut self.values[self.rect.index(at)]
    }
}
