//! A raster laid over the level from above.

use super::{Pixel, Pixels, Rect, Tap};
use glam::DVec2;

/// Where a raster lies.
#[derive(Clone, Copy, Debug)]
pub struct Drape {
    /// The centre of the first pixel.
    pub first_pixel: DVec2,
    pub pixels_per_metre: DVec2,
}

#[derive(Clone, Debug)]
pub struct Draped<T> {
    pub raster: Pixels<T>,
    pub drape: Drape,
}

impl Drape {
    /// Puts the corner pixels of a raster of this size on the corners of a rectangle.
    pub fn covering([width, height]: [usize; 2], min: DVec2, max: DVec2) -> Self {
        let steps = DVec2::new((width - 1) as f64, (height - 1) as f64);
        Self { first_pixel: min, pixels_per_metre: steps / (max - min) }
    }

    #[inline]
    fn pixel(&self, place: DVec2) -> DVec2 {
        (place - self.first_pixel) * self.pixels_per_metre
    }

    /// The pixels that are read between two corners, on a raster of this size.
    pub fn under(&self, corners: [DVec2; 2], size: [usize; 2]) -> Rect {
        Rect::around(corners.map(|corner| self.pixel(corner)), size)
    }
}

impl<T: Pixel> Draped<T> {
    pub fn covering(raster: impl Into<Pixels<T>>, min: DVec2, max: DVec2) -> Self {
        let raster = raster.into();
        Self { drape: Drape::covering(raster.size(), min, max), raster }
    }

    /// The pixels around a place, or `None` beyond the outer edge of the outer pixels.
    #[inline]
    pub fn taps(&self, place: DVec2) -> Option<(Tap, Tap)> {
        let pixel = self.drape.pixel(place);
        let size = DVec2::new(self.raster.width as f64, self.raster.height as f64);
        let inside = (pixel + 0.5).cmpge(DVec2::ZERO).all() && (pixel + 0.5).cmple(size).all();
        // Rounding must not leak a neighbour's snow onto a bare pixel.
        let snap = |at: f64| {
            let whole = f64::from((at + 0.5) as i32);
            if (at - whole).abs() < 1e-6 { whole } else { at }
        };
        inside.then(|| self.raster.taps(DVec2::new(snap(pixel.x), snap(pixel.y))))
    }
}
