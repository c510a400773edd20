//! The pictures in `maps/`.

use super::canvas::Canvas;
use super::{Layout, Share, Survey};
use crate::field::Span;
use crate::level::{Green, Level, MapSettings};
use crate::math::color::{encode_normal, to_byte, to_srgb};
use glam::Vec3;

const DEFAULT_SIDE: usize = 4096;

pub struct Overview {
    layout: Layout,
    span: Span,
    green: Green,
    /// Transparent over nothing.
    pub color: Canvas<[u8; 4]>,
    /// Red east, green north, blue up.
    pub normal: Canvas<[u8; 3]>,
    pub snow: Canvas<[u8; 1]>,
    pub occlusion: Canvas<[u8; 1]>,
}

impl Overview {
    pub fn new(level: &Level, settings: &MapSettings) -> Self {
        let layout = Layout::new(&level.terrain.lattice, settings.size, DEFAULT_SIDE);
        let span = level.baked_span();
        let green = settings.green;
        let rect = layout.cover(span);
        Self {
            layout,
            span,
            green,
            color: Canvas::new(rect),
            normal: Canvas::new(rect),
            snow: Canvas::new(rect),
            occlusion: Canvas::new(rect),
        }
    }

    pub fn share(&self, chunk: Span) -> Option<Share> {
        self.layout.share(chunk, self.span)
    }

    pub fn paint(&self, share: &Share, survey: &Survey) {
        let texels = survey.tops(share);
        let rect = share.rect;
        let colors = texels.iter().map(|texel| {
            let [red, green, blue] = to_srgb(texel.color());
            [red, green, blue, to_byte(texel.solid)]
        });
        let normals = texels.iter().map(|texel| {
            let normal = texel.normal.normalize_or(Vec3::Y);
            encode_normal(Vec3::new(normal.x, -normal.z * self.green.sign(), normal.y))
        });
        self.color.paint(rect, colors);
        self.normal.paint(rect, normals);
        self.snow.paint(rect, texels.iter().map(|texel| [to_byte(texel.snow)]));
        self.occlusion.paint(rect, texels.iter().map(|texel| [to_byte(texel.sky)]));
    }
}
