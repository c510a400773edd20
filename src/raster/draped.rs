//! A raster laid over the level from above.

use super::{Raster, Tap};
use glam::DVec2;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Draped<T> {
    pub raster: Arc<Raster<T>>,
    /// Where the centre of the first pixel lies.
    pub first_pixel: DVec2,
    pub pixels_per_metre: DVec2,
}

impl<T: Copy> Draped<T> {
    /// Puts the corner pixels on the corners of a rectangle.
    pub fn covering(raster: Raster<T>, min: DVec2, max: DVec2) -> Self {
        let steps = DVec2::new((raster.width - 1) as f64, (raster.height - 1) as f64);
        Self { raster: Arc::new(raster), first_pixel: min, pixels_per_metre: steps / (max - min) }
    }

    /// The pixels around a place, or `None` beyond the outer edge of the outer pixels.
    #[inline]
    pub fn taps(&self, place: DVec2) -> Option<(Tap, Tap)> {
        let pixel = (place - self.first_pixel) * self.pixels_per_metre;
        let size = DVec2::new(self.raster.width as f64, self.raster.height as f64);
        let inside = (pixel + 0.5).cmpge(DVec2::ZERO).all() && (pixel + 0.5).cmple(size).all();
        // Rounding must not leak a neighbour's snow onto a bare pixel.
        let snap = |at: f64| {
            let whole = f64::from((at + 0.5) as i32);
            if (at - whole).abs() < 1e-6 { whole } else { at }
        };
        inside.then(|| self.raster.taps(snap(pixel.x), snap(pixel.y)))
    }
}
