//! How deep snow lies in a column.

use crate::math::ramp;
use crate::raster::{Raster, Tap};
use glam::{DVec2, Vec2};
use std::sync::Arc;

/// A raster laid over the level from above.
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

/// What snow lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tops {
    /// The highest solid in each column.
    Volume,
    /// The heightmap, wherever no edit removed it.
    Heightmap,
}

#[derive(Clone, Debug)]
pub struct Snow {
    /// Metres where the map is 1, or everywhere without a map.
    pub depth: f32,
    pub map: Option<Draped<f32>>,
    /// Multiplies every depth, for the frames of a snowfall or a thaw.
    pub factor: f32,
    /// The map's greatest value, or 1 without a map.
    pub map_peak: f32,
    /// Heights between which snow grows from nothing to its depth.
    pub line: Option<[f32; 2]>,
    /// Slopes, in degrees, between which snow thins to nothing.
    pub shed: Option<[f32; 2]>,
    pub tops: Tops,
}

impl Snow {
    pub fn uniform(depth: f32) -> Self {
        Self {
            depth,
            factor: 1.0,
            map: None,
            map_peak: 1.0,
            line: None,
            shed: None,
            tops: Tops::Volume,
        }
    }

    /// No column has more than this.
    pub fn deepest(&self) -> f32 {
        self.depth * self.map_peak * self.factor.max(1.0)
    }

    /// Metres of snow on a top at `height` with the given rise over run.
    #[inline]
    pub(super) fn depth_at(&self, place: DVec2, height: f32, slope: Vec2) -> f32 {
        let mut depth = self.depth * self.factor;
        if let Some([from, to]) = self.line {
            depth *= ramp(from, to, height);
        }
        if let (Some(map), true) = (&self.map, depth > 0.0) {
            depth *= map.taps(place).map_or(0.0, |taps| map.raster.mix(taps, |value| value));
        }
        if let (Some([from, to]), true) = (self.shed, depth > 0.0) {
            depth *= 1.0 - ramp(from, to, libm::atanf(slope.length()).to_degrees());
        }
        depth
    }
}
