//! One value for each column of a rectangle.

use super::ColumnRect;
use glam::IVec2;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug)]
pub struct Grid<T> {
    pub rect: ColumnRect,
    /// In the order of [`ColumnRect::columns`].
    pub values: Vec<T>,
}

impl<T> Grid<T> {
    pub fn filled(rect: ColumnRect, value: T) -> Self
    where
        T: Clone,
    {
        Self { rect, values: vec![value; rect.width() * rect.height()] }
    }

    #[cfg(any(test, feature = "bench"))]
    pub fn from_fn(rect: ColumnRect, value: impl FnMut(IVec2) -> T) -> Self {
        Self { rect, values: rect.columns().map(value).collect() }
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { rect: self.rect, values: self.values.iter().map(change).collect() }
    }

    /// The values of one row, from `from` eastwards.
    #[inline]
    pub fn row(&self, from: IVec2, count: usize) -> &[T] {
        &self.values[self.rect.index(from)..][..count]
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
