//! The pictures in `maps/`.

use super::canvas::Canvas;
use super::{ColumnSamples, Layout, PixelRegion};
use crate::field::ColumnRect;
use crate::level::{Green, Level, MapSettings};
use crate::math::color::{encode_normal, to_byte, to_srgb};
use glam::Vec3;

const DEFAULT_SIDE: usize = 4096;

pub struct Overview {
    layout: Layout,
    rect: ColumnRect,
    green: Green,
    /// Transparent over nothing.
    pub color: Canvas<[u8; 4]>,
    /// Red east, green north, blue up.
    pub normal: Canvas<[u8; 3]>,
    pub snow: Canvas<[u8; 1]>,
    pub occlusion: Canvas<[u8; 1]>,
}

impl Overview {
    pub fn layout(level: &Level, settings: &MapSettings) -> Layout {
        Layout::new(&level.terrain.lattice, settings.size, DEFAULT_SIDE)
    }

    pub fn new(level: &Level, settings: &MapSettings) -> Self {
        let layout = Self::layout(level, settings);
        let rect = level.baked_rect();
        let green = settings.green;
        let pixel_rect = layout.cover(rect);
        Self {
            layout,
            rect,
            green,
            color: Canvas::new(pixel_rect),
            normal: Canvas::filled(pixel_rect, encode_normal(Vec3::Z)),
            snow: Canvas::new(pixel_rect),
            occlusion: Canvas::filled(pixel_rect, [u8::MAX]),
        }
    }

    pub fn region(&self, chunk: ColumnRect) -> Option<PixelRegion> {
        self.layout.region(chunk, self.rect)
    }

    pub fn paint(&self, region: &PixelRegion, samples: &ColumnSamples) {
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
