//! The snow that the weather has left on a level.

use crate::field::{Grid, Lattice};
use crate::math::{ramp, smoothstep};
use crate::raster::{Draped, Raster};
use glam::{DVec2, IVec2, Vec2};

/// The stored sun of open level ground.
pub const LEVEL_SUN: f32 = 128.0;
/// The sunniest ground is bare once a thaw has left this share of the snow.
const FIRST_BARE: f32 = 0.7;

#[derive(Debug)]
pub struct Weathered {
    /// Metres on each column.
    depths: Draped<f32>,
    /// The direct sun that each gets over a day, if snow melts.
    sun: Option<Raster<u8>>,
    pub deepest: f32,
}

impl Weathered {
    pub fn new(lattice: &Lattice, depths: Grid<f32>, sun: Option<Grid<u8>>) -> Self {
        fn raster<T>(Grid { rect, values }: Grid<T>) -> Raster<T> {
            Raster { width: rect.width(), height: rect.height(), values }
        }
        let depths = Draped {
            first_pixel: lattice.place(depths.rect.min),
            pixels_per_metre: lattice.spacing.recip(),
            raster: raster(depths).into(),
        };
        Self { deepest: depths.raster.range().1, depths, sun: sun.map(raster) }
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
            let pixel = to - lattice.rect.min;
            self.depths.raster.clamped(pixel.x as isize, pixel.y as isize)
        };
        let deepening = Vec2::from(IVec2::AXES.map(|step| depth(at + step) - depth(at - step)));
        let snowy = bare + deepening / (2.0 * lattice.spacing.as_vec2());
        if snowy.length_squared() < bare.length_squared() { snowy } else { bare }
    }
}
