//! A picture that chunks paint their shares of, from any thread.

use crate::raster::{Raster, Rect};
use std::sync::{Mutex, PoisonError};

pub struct Canvas<T> {
    rect: Rect,
    pixels: Mutex<Raster<T>>,
}

impl<T: Copy + Default> Canvas<T> {
    pub fn new(rect: Rect) -> Self {
        Self { rect, pixels: Mutex::new(Raster::filled(rect.width, rect.height, T::default())) }
    }

    /// `rect` counts pixels as the canvas's own does, from the level's corner.
    pub fn paint(&self, rect: Rect, values: impl Iterator<Item = T>) {
        let piece = Raster { width: rect.width, height: rect.height, values: values.collect() };
        let mut pixels = self.pixels.lock().unwrap_or_else(PoisonError::into_inner);
        pixels.paste(&piece, rect.x - self.rect.x, rect.y - self.rect.y);
    }

    pub fn finish(self) -> Raster<T> {
        self.pixels.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
