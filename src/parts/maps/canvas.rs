//! A picture that chunks paint their regions of, from any thread.

use crate::base::raster::{Raster, Rect};
use parking_lot::Mutex;

pub struct Canvas<T> {
    pixel_rect: Rect,
    pixels: Mutex<Raster<T>>,
}

impl<T: Copy> Canvas<T> {
    /// `blank` stays wherever no chunk paints.
    pub fn filled(pixel_rect: Rect, blank: T) -> Self {
        Self {
            pixel_rect,
            pixels: Mutex::new(Raster::filled(pixel_rect.width, pixel_rect.height, blank)),
        }
    }

    /// `rect` counts pixels as the canvas's own does, from the level's corner.
    pub fn paint(&self, pixel_rect: Rect, values: impl Iterator<Item = T>) {
        let piece =
            Raster { width: pixel_rect.width, height: pixel_rect.height, values: values.collect() };
        let mut pixels = self.pixels.lock();
        pixels.paste(&piece, pixel_rect.x - self.pixel_rect.x, pixel_rect.y - self.pixel_rect.y);
    }

    pub fn finish(self) -> Raster<T> {
        self.pixels.into_inner()
    }
}
