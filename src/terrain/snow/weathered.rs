//! The snow that the weather has left on a level.

use crate::base::math::{ramp, smoothstep};
use crate::base::raster::{Drape, Draped, Pixel, Pixels, Raster};
use crate::terrain::field::{ColumnRect, Lattice};
use glam::{DVec2, IVec2, Vec2};
use std::sync::Arc;

/// The stored sun of open level ground.
pub const LEVEL_SUN: f32 = 128.0;
/// The sunniest ground is bare once a thaw has left this share of the snow.
const FIRST_BARE: f32 = 0.7;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Weathered {
    /// Metres on each column.
    pub depths: Draped<f32>,
    /// The direct sun that each gets over a day, if snow melts.
    pub sun: Option<Pixels<u8>>,
    pub deepest: f32,
    /// The snow map, if ledges need it. The weather knows nothing of those.
    pub map: Option<Draped<f32>>,
}

/// The depths and the sun on some columns.
pub type WeatherMaps = (Arc<Raster<f32>>, Option<Arc<Raster<u8>>>);

impl Weathered {
    /// `rect` holds the columns of the maps.
    pub fn new(lattice: &Lattice, rect: ColumnRect, (depths, sun): WeatherMaps) -> Self {
        let deepest = depths.range().1;
        let drape = Drape {
            first_pixel: lattice.place(lattice.rect.min),
            pixels_per_metre: lattice.spacing.recip(),
        };
        let depths = Draped { raster: on_lattice(lattice, rect, depths), drape };
        Self { deepest, depths, map: None, sun: sun.map(|sun| on_lattice(lattice, rect, sun)) }
    }

    pub(super) fn share(&self, corners: [DVec2; 2]) -> Self {
        let drape = self.depths.drape;
        let sun = self.sun.clone().map(|raster| Draped { raster, drape }.share(corners).raster);
        let map = self.map.as_ref().map(|map| map.share(corners));
        Self { depths: self.depths.share(corners), sun, map, ..*self }
    }

    /// Metres at a place, under so many times the snow. A thaw takes it from sunny ground first.
    #[inline]
    pub fn depth(&self, place: DVec2, factor: f32) -> f32 {
        let Some(taps) = self.depths.taps(place) else { return 0.0 };
        let left = match &self.sun {
            Some(sun) if factor < 1.0 => {
                let sun = sun.mix(taps, f32::from) / LEVEL_SUN;
                ramp(FIRST_BARE * smoothstep(0.4, 1.7, sun), 1.0, factor)
            }
            _ => factor,
        };
        left * self.depths.raster.mix(taps, |depth| depth)
    }

    /// The gentler of a column's `bare` rise over run, and that of its snow.
    #[inline]
    pub fn eased(&self, lattice: &Lattice, at: IVec2, bare: Vec2) -> Vec2 {
        let depth = |to: IVec2| {
            let pixel = (lattice.rect.nearest(to) - lattice.rect.min).as_usizevec2();
            self.depths.raster.get(pixel.x, pixel.y)
        };
        let deepening = Vec2::from(IVec2::AXES.map(|step| depth(at + step) - depth(at - step)));
        let snowy = bare + deepening / (2.0 * lattice.spacing.as_vec2());
        if snowy.length_squared() < bare.length_squared() { snowy } else { bare }
    }
}

/// A pixel for each column of the lattice. Those beyond `rect` repeat its edge.
fn on_lattice<T: Pixel>(lattice: &Lattice, rect: ColumnRect, map: Arc<Raster<T>>) -> Pixels<T> {
    if rect == lattice.rect {
        return map.into();
    }
    let first = (rect.min - lattice.rect.min).as_isizevec2();
    Pixels::paged([lattice.rect.width(), lattice.rect.height()], move |page| {
        Raster::from_fn(page.width, page.height, |x, y| {
            map.clamped((page.x + x) as isize - first.x, (page.y + y) as isize - first.y)
        })
    })
}
