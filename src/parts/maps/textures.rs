//! The textures of open ground, in tiles of whole chunks: colour, occlusion, and normals for each LOD, in
//! that order.

use super::patchwork::{Patchwork, PixelPatch, channels};
use super::{ColumnSamples, PixelGrid, PixelRegion, relief};
use crate::base::geometry::{Material, Mesh};
use crate::base::math::color::{to_byte, to_srgb};
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::level::{Level, TextureSettings};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// Whether textured ground needs its roughness in a texture.
pub fn varies_in_roughness(materials: &[Material]) -> bool {
    let mut diffuse = materials.iter().filter(|material| material.is_drawn_from_above());
    diffuse.any(|material| material.roughness != materials[0].roughness)
}

/// From positions to a picture's texture coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Unwrap {
    /// Where the centre of the first pixel lies.
    pub(super) first: DVec2,
    pub(super) pixels_per_metre: DVec2,
    size: DVec2,
}

impl Unwrap {
    pub fn new(lattice: &Lattice, layout: &PixelGrid, rect: ColumnRect) -> Self {
        let pixel_rect = layout.cover(rect);
        let pixels_per_metre = layout.pixels_per_column() / lattice.spacing;
        let skipped = DVec2::new(pixel_rect.x as f64, pixel_rect.y as f64) / pixels_per_metre;
        let size = DVec2::new(pixel_rect.width as f64, pixel_rect.height as f64);
        Self { first: lattice.place(lattice.rect.min) + skipped, pixels_per_metre, size }
    }

    /// For the textures of a tile over some columns, if the level has any.
    pub fn of_tile(level: &Level, rect: ColumnRect) -> Option<Self> {
        let lattice = &level.terrain.lattice;
        Some(Self::new(lattice, &PixelGrid::of_textures(lattice, level.mesh.textures?.size), rect))
    }

    #[inline]
    pub fn uv(&self, position: Vec3) -> Vec2 {
        let pixel = (position.xz().as_dvec2() - self.first) * self.pixels_per_metre;
        ((pixel + 0.5) / self.size).as_vec2()
    }
}

/// Divides the chunks to bake evenly among the fewest tiles, as rectangles of their indices.
pub fn tiles(level: &Level) -> Vec<ColumnRect> {
    let Some(settings) = level.mesh.textures else { return vec![level.mesh.chunks] };
    let lattice = &level.terrain.lattice;
    let all = level.mesh.chunks;
    let layout = PixelGrid::of_textures(lattice, settings.size);
    let whole = layout.cover(level.baked_rect());
    let chunk_pixels = layout.pixels_per_column() * f64::from(level.mesh.chunk_cells);
    // A cover has up to a pixel to spare on each side.
    let most = ((TextureSettings::MAX_SIDE - 3) as f64 / chunk_pixels).max(DVec2::ONE);
    let fits = [whole.width, whole.height].map(|side| side <= TextureSettings::MAX_SIDE);
    let count = all.cells() + 1;
    let tiles = IVec2::select(fits.into(), IVec2::ONE, (count - 1) / most.as_ivec2() + 1);
    let tile = |at: IVec2| ColumnRect {
        min: all.min + count * at / tiles,
        max: all.min + count * (at + 1) / tiles - 1,
    };
    ColumnRect { min: IVec2::ZERO, max: tiles - 1 }.columns().map(tile).collect()
}

/// The black textures of a tile over some columns.
pub fn unpainted(level: &Level, rect: ColumnRect) -> Patchwork {
    let Some(settings) = level.mesh.textures else { return Patchwork::default() };
    let occlusion = if varies_in_roughness(&level.materials) { 3 } else { 1 };
    let channels = [3, occlusion].into_iter().chain(vec![3; level.mesh.lods]);
    let rect = PixelGrid::of_textures(&level.terrain.lattice, settings.size).cover(rect);
    Patchwork::new(rect, channels.map(|count| vec![0; count]).collect())
}

/// Paints the region of a chunk on these columns, given its solid at each LOD.
pub fn paint(
    rect: ColumnRect,
    region: &PixelRegion,
    samples: &ColumnSamples,
    solids: &[&Mesh],
) -> Vec<PixelPatch> {
    let level = samples.level;
    let paint = |strip: &PixelRegion| {
        let texels = samples.open_ground(strip);
        let colors = channels(texels.iter().map(|at| to_srgb(at.color() * at.light)));
        // glTF looks for occlusion in red, and for roughness in green.
        let occlusion = if varies_in_roughness(&level.materials) {
            channels(texels.iter().map(|at| [to_byte(at.sky), to_byte(at.roughness), 0]))
        } else {
            texels.iter().map(|at| to_byte(at.sky)).collect()
        };
        let normals = solids.iter().map(|solid| {
            relief::bake(solid, &level.terrain.lattice, rect, strip, &texels).into_flattened()
        });
        let pictures = [colors, occlusion].into_iter().chain(normals).collect();
        PixelPatch { rect: strip.pixel_rect, pictures }
    };
    region.strips().par_iter().map(paint).collect()
}
