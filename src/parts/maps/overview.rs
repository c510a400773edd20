//! The pictures in `maps/`: colour, snow, normals and occlusion, in that order.

use super::patchwork::{Patchwork, PixelPatch, channels};
use super::{ColumnSamples, PixelGrid, PixelRegion};
use crate::base::math::color::{encode_normal, to_byte, to_srgb};
use crate::terrain::level::Level;
use glam::Vec3;
use rayon::prelude::*;

/// A level's maps, still to be painted.
pub fn unpainted(level: &Level) -> Patchwork {
    let Some(settings) = level.maps else { return Patchwork::default() };
    let rect = PixelGrid::of_maps(&level.terrain.lattice, settings.size).cover(level.baked_rect());
    Patchwork::new(rect, vec![vec![0; 4], vec![0], encode_normal(Vec3::Z).into(), vec![u8::MAX]])
}

pub fn paint(region: &PixelRegion, samples: &ColumnSamples) -> Vec<PixelPatch> {
    let green = samples.level.maps.map_or(1.0, |settings| settings.green.sign());
    let paint = |strip: &PixelRegion| {
        let texels = samples.tops(strip);
        let colors = texels.iter().map(|texel| {
            let [red, green, blue] = to_srgb(texel.color());
            [red, green, blue, to_byte(texel.solid)]
        });
        // Red is east, green north and blue up.
        let normals = texels.iter().map(|texel| {
            let normal = texel.normal.normalize_or(Vec3::Y);
            encode_normal(Vec3::new(normal.x, -normal.z * green, normal.y))
        });
        let snow = texels.iter().map(|texel| to_byte(texel.snow)).collect();
        let sky = texels.iter().map(|texel| to_byte(texel.sky)).collect();
        PixelPatch {
            rect: strip.pixel_rect,
            pictures: vec![channels(colors), snow, channels(normals), sky],
        }
    };
    region.strips().par_iter().map(paint).collect()
}
