//! The colour and relief that pictures lay on open ground, in place of those of its few vertices.

use super::canvas::Canvas;
use super::{ColumnSamples, PixelGrid, Unwrap};
use crate::base::math::color::{from_srgb, to_byte, to_srgb};
use crate::base::raster::Raster;
use crate::terrain::level::Resolution;
use crate::terrain::level::{Chunk, Level, each_nearby};
use crate::terrain::surface::Patch;
use glam::{DVec2, I16Vec3, Vec3, Vec3Swizzles};
use std::convert::Infallible;

const MAX_SIDE: usize = 4096;

#[derive(Clone, Copy, Debug, Default)]
struct TerrainTexel {
    srgb: [u8; 3],
    mask: u8,
    normal: I16Vec3,
}

impl TerrainTexel {
    fn new(color: Vec3, normal: Vec3, mask: f32) -> Self {
        Self {
            srgb: to_srgb(color),
            mask: to_byte(mask),
            normal: (normal * f32::from(i16::MAX)).as_i16vec3(),
        }
    }
}

pub struct TerrainTexture {
    texels: Raster<TerrainTexel>,
    /// X and Z of the centre of the first texel.
    pub first: DVec2,
    pixels_per_metre: DVec2,
}

impl TerrainTexture {
    /// The linear colour, a normal of any length, and the mask.
    #[inline]
    pub fn at(&self, position: Vec3) -> (Vec3, Vec3, f32) {
        let pixel = (position.xz().as_dvec2() - self.first) * self.pixels_per_metre;
        let taps = self.texels.taps(pixel.x, pixel.y);
        let (mut color, mut normal, mut mask) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (texel, weight) in self.texels.weighted(taps) {
            color += from_srgb(texel.srgb) * weight;
            normal += texel.normal.as_vec3() * weight;
            mask += f32::from(texel.mask) * weight;
        }
        (color, normal, mask * (1.0 / 255.0))
    }
}

/// The open ground of some chunks, for pictures whose pixels are `pixel` metres wide.
pub fn terrain_texture(level: &Level, chunks: &[Chunk], pixel: f64) -> Option<TerrainTexture> {
    if !level.is_drawn_from_above() {
        return None;
    }
    let lattice = &level.terrain.lattice;
    let rect = level.baked_rect();
    let longer = (lattice.rect.cells().as_dvec2() * lattice.spacing).max_element();
    let baked = (rect.cells().as_dvec2() * lattice.spacing).max_element();
    let side = (longer / pixel.max(baked / MAX_SIDE as f64)).ceil() as usize + 1;
    // Only a colormap has anything to show between the columns.
    let size = level.colormap.is_some().then_some(Resolution::Longer(side));
    let layout = PixelGrid::new(lattice, size, side);
    let canvas = Canvas::filled(layout.cover(rect), TerrainTexel::default());
    let Ok(_) = each_nearby(
        chunks,
        |&chunk| chunk,
        |chunk| {
            let Some(region) = layout.region(chunk.rect, rect) else {
                return Ok::<_, Infallible>(());
            };
            let columns = region.columns.grown(1).clipped(lattice.rect);
            let snow = level.snow.as_ref().filter(|snow| !snow.is_separate);
            let patch = Patch::new(&level.terrain, snow, columns);
            let samples = ColumnSamples::new(level, &patch, columns, false);
            for strip in region.strips() {
                let texels = samples.open_ground(&strip);
                let texels = texels.iter().map(|at| {
                    TerrainTexel::new(at.color(), at.normal.normalize_or(Vec3::Y), at.mask)
                });
                canvas.paint(strip.pixel_rect, texels);
            }
            Ok(())
        },
    );
    let Unwrap { first, pixels_per_metre, .. } = Unwrap::new(lattice, &layout, rect);
    Some(TerrainTexture { texels: canvas.finish(), first, pixels_per_metre })
}
