//! A raster laid over the level from above.

use super::{Pixel, Pixels, Rect, Tap};
use glam::DVec2;

/// Where a raster lies.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Drape {
    /// The centre of the first pixel.
    pub first_pixel: DVec2,
    pub pixels_per_metre: DVec2,
}

#[derive(Clone, Debug, serde::Serialize)]
#[serde(bound = "T: Pixel")]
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

    /// The part of it between two corners.
    #[must_use]
    pub fn share(&self, corners: [DVec2; 2]) -> Self {
        Self { raster: self.raster.share(corners.map(|at| self.drape.pixel(at))), ..*self }
    }

    /// The `value` of the pixels around a place; 0 beyond them.
    #[inline]
    pub fn at(&self, place: DVec2, value: impl Fn(T) -> f32) -> f32 {
        self.taps(place).map_or(0.0, |taps| self.raster.mix(taps, value))
    }

    /// The pixels around a place, or `None` beyond the outer edge of the outer pixels.
    #[inline]
    pub fn taps(&self, place: DVec2) -> Option<(Tap, Tap)> {
        self.tap(0, place.x).zip(self.tap(1, place.y))
    }

    /// The pixels around a place along one axis, or `None` beyond the raster's edge.
    #[inline]
    fn tap(&self, axis: usize, place: f64) -> Option<Tap> {
        let pixel = (place - self.drape.first_pixel[axis]) * self.drape.pixels_per_metre[axis];
        let size = self.raster.size()[axis];
        // Rounding must not leak a neighbour's snow onto a bare pixel.
        let whole = f64::from((pixel + 0.5) as i32);
        let snapped = if (pixel - whole).abs() < 1e-6 { whole } else { pixel };
        (0.0..=size as f64).contains(&(pixel + 0.5)).then(|| Tap::new(snapped, size))
    }
}

impl Draped<f32> {
    /// Its values at each of some X, for each of some Z. They are 0 beyond it.
    pub fn rows(
        &self,
        across: impl Iterator<Item = f64>,
        down: impl Iterator<Item = f64>,
    ) -> Vec<f32> {
        let across: Vec<_> = across.map(|x| self.tap(0, x)).collect();
        let first = across.iter().flatten().map(|tap| tap.first).min().unwrap_or(0);
        let count = across.iter().flatten().map(|tap| tap.second + 1 - first).max().unwrap_or(0);
        let mut values = Vec::with_capacity(across.len() * down.size_hint().0);
        let mut rows = Vec::new();
        for z in down.map(|z| self.tap(1, z)) {
            let start = values.len();
            values.resize(start + across.len(), 0.0);
            let Some(z) = z else { continue };
            rows.clear();
            (z.first..=z.second).for_each(|y| self.raster.read_row(first, y, count, &mut rows));
            for (value, x) in values[start..].iter_mut().zip(&across) {
                if let Some(x) = x {
                    *value = z.mix(|y| x.mix(|x| rows[(y - z.first) * count + x - first]));
                }
            }
        }
        values
    }
}
