//! A lake, a river or the sea, as the height of its surface over the map.

use crate::base::geometry::MaterialId;
use crate::base::math::{Seed, lerp, noise, ramp};
use crate::base::raster::Sparse;
use glam::{DVec2, IVec2};
use std::sync::Arc;

/// The metres from the shore within which snow gathers on a lake, and on a river.
const LEE: [f32; 2] = [6.0, 0.9];
/// The metres across the tracts of ice that have more snow, or less.
const TRACT: f64 = 37.0;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Water {
    /// The height of all its surface. A river has none.
    pub level: Option<f32>,
    /// The surface's height on each pixel that it covers, and NaN on the others. A river's runs on under its banks.
    pub surfaces: Arc<Sparse<f32>>,
    /// Metres between those pixels.
    pub pixel_size: DVec2,
    pub is_frozen: bool,
    /// That of ice, or of water.
    pub material: MaterialId,
    /// The share of its ice that has snow on it.
    pub snow: f32,
}

impl Water {
    /// The height of its surface, if a pixel beside this place has one. The ground may be higher there.
    #[inline]
    pub fn surface_at(&self, place: DVec2) -> Option<f32> {
        let pixel = place / self.pixel_size;
        let far = (pixel - pixel.floor()).as_vec2();
        let (mut sum, mut total) = (0.0, 0.0);
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let weight = (1.0 - step.as_vec2() - far).abs().element_product();
            let height = if weight > 1e-4 {
                self.surfaces.get(pixel.floor().as_ivec2() + step)
            } else {
                continue;
            };
            if !height.is_nan() {
                (sum, total) = (sum + height * weight, total + weight);
            }
        }
        (total > 0.0).then(|| self.level.unwrap_or(sum / total))
    }

    /// Its pixels that are read between two corners.
    fn pixels(&self, [min, max]: [DVec2; 2]) -> [IVec2; 2] {
        [(min / self.pixel_size).floor().as_ivec2(), (max / self.pixel_size).ceil().as_ivec2()]
    }

    /// The corners of some rectangles that hold all of it between two corners. They may overlap.
    pub fn tracts(&self, corners: [DVec2; 2]) -> impl Iterator<Item = [DVec2; 2]> {
        let pages = self.surfaces.pages(self.pixels(corners));
        pages.map(|[first, last]| [first - 1, last + 1].map(|at| at.as_dvec2() * self.pixel_size))
    }

    /// The part of it between two corners, if there is any.
    pub fn share(&self, corners: [DVec2; 2]) -> Option<Self> {
        let surfaces = self.surfaces.share(self.pixels(corners));
        (surfaces.held() > 0).then(|| Self { surfaces: surfaces.into(), ..*self })
    }

    /// The share of its ice that has snow, round a place that is so many `cells` out from the shore.
    pub fn snow_at(&self, seed: Seed, place: DVec2, cells: f32, cell: f32) -> f32 {
        let lee = LEE[usize::from(self.level.is_none())].min(3.0 * cell);

        let open = 1.2 + 0.6 * noise::slanted(seed, place / TRACT);
        libm::powf(self.snow, lerp(0.12, open, ramp(0.0, lee, cells * cell)))
    }
}
