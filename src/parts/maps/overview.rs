//! The pictures in `maps/`.

use super::canvas::Canvas;
use super::{ColumnSamples, PixelGrid, PixelRegion};
use crate::base::math::color::{encode_normal, to_byte, to_srgb};
use crate::base::raster::{Raster, Rect};
use crate::terrain::field::Lattice;
use crate::terrain::level::{Green, Level, MapSettings};
use glam::Vec3;
use rayon::prelude::*;

const DEFAULT_SIDE: usize = 4096;

pub struct Overview {
    green: Green,
    /// Transparent over nothing.
    pub color: Canvas<[u8; 4]>,
    /// Red east, green north, blue up.
    pub normal: Canvas<[u8; 3]>,
    pub snow: Canvas<[u8; 1]>,
    pub occlusion: Canvas<[u8; 1]>,
}

impl Overview {
    pub fn layout(lattice: &Lattice, settings: &MapSettings) -> PixelGrid {
        PixelGrid::new(lattice, settings.size, DEFAULT_SIDE)
    }

    /// The pixels that cover what is baked.
    pub fn pixels(level: &Level, settings: &MapSettings) -> Rect {
        Self::layout(&level.terrain.lattice, settings).cover(level.baked_rect())
    }

    pub fn new(level: &Level, settings: &MapSettings) -> Self {
        let pixel_rect = Self::pixels(level, settings);
        Self {
            green: settings.green,
            color: Canvas::new(pixel_rect),
            normal: Canvas::filled(pixel_rect, encode_normal(Vec3::Z)),
            snow: Canvas::new(pixel_rect),
            occlusion: Canvas::filled(pixel_rect, [u8::MAX]),
        }
    }

    /// Goes on with earlier pictures.
    pub fn resume(
        level: &Level,
        settings: &MapSettings,
        color: Raster<[u8; 4]>,
        normal: Raster<[u8; 3]>,
        [snow, occlusion]: [Raster<[u8; 1]>; 2],
    ) -> Option<Self> {
        let pixel_rect = Self::pixels(level, settings);
        Some(Self {
            green: settings.green,
            color: Canvas::resume(pixel_rect, color)?,
            normal: Canvas::resume(pixel_rect, normal)?,
            snow: Canvas::resume(pixel_rect, snow)?,
            occlusion: Canvas::resume(pixel_rect, occlusion)?,
        })
    }

    pub fn paint(&self, region: &PixelRegion, samples: &ColumnSamples) {
        region.strips().par_iter().for_each(|strip| self.paint_strip(strip, samples));
    }

    fn paint_strip(&self, region: &PixelRegion, samples: &ColumnSamples) {
        let texels = samples.tops(region);
        let pixel_rect = region.pixel_rect;
        let colors = texels.iter().map(|texel| {
            let [red, green, blue] = to_srgb(texel.color());
            [red, green, blue, to_byte(texel.solid)]
        });
        let normals = texels.iter().map(|texel| {
            let normal = texel.normal.normalize_or(Vec3::Y);
            encode_normal(Vec3::new(normal.x, -normal.z * self.green.sign(), normal.y))
        });
        self.color.paint(pixel_rect, colors);
        self.normal.paint(pixel_rect, normals);
        self.snow.paint(pixel_rect, texels.iter().map(|texel| [to_byte(texel.snow)]));
        self.occlusion.paint(pixel_rect, texels.iter().map(|texel| [to_byte(texel.sky)]));
    }
}
