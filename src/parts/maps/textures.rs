//! The textures of open ground, in tiles of whole chunks.

use super::canvas::Canvas;
use super::{ColumnSamples, PixelGrid, PixelRegion, relief};
use crate::base::geometry::{Material, Mesh};
use crate::base::math::color::{to_byte, to_srgb};
use crate::base::raster::Raster;
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::level::{Chunk, Level, TextureSettings};
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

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
    pub(super) fn new(lattice: &Lattice, layout: &PixelGrid, rect: ColumnRect) -> Self {
        let pixel_rect = layout.cover(rect);
        let pixels_per_metre = layout.pixels_per_column() / lattice.spacing;
        let skipped = DVec2::new(pixel_rect.x as f64, pixel_rect.y as f64) / pixels_per_metre;
        let size = DVec2::new(pixel_rect.width as f64, pixel_rect.height as f64);
        Self { first: lattice.place(lattice.rect.min) + skipped, pixels_per_metre, size }
    }

    #[inline]
    pub fn uv(&self, position: Vec3) -> Vec2 {
        let pixel = (position.xz().as_dvec2() - self.first) * self.pixels_per_metre;
        ((pixel + 0.5) / self.size).as_vec2()
    }
}

/// One set of textures, being painted.
pub struct TextureTile<'a> {
    level: &'a Level,
    layout: PixelGrid,
    pub rect: ColumnRect,
    color: Canvas<[u8; 3]>,
    /// Occlusion and roughness.
    surface: Canvas<[u8; 2]>,
    /// One for each LOD.
    normals: Vec<Canvas<[u8; 3]>>,
}

pub struct TilePictures {
    pub color: Raster<[u8; 3]>,
    pub surface: SurfacePicture,
    pub normals: Vec<Raster<[u8; 3]>>,
}

pub enum SurfacePicture {
    Occlusion(Raster<[u8; 1]>),
    /// In red and green, where glTF looks for them.
    OcclusionAndRoughness(Raster<[u8; 3]>),
}

impl<'a> TextureTile<'a> {
    /// Divides the chunks to bake evenly among the fewest tiles, as rectangles of their indices.
    pub fn plan(level: &Level, settings: &TextureSettings) -> Vec<ColumnRect> {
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

    /// A blank tile over the columns of some chunks.
    pub fn new(level: &'a Level, settings: &TextureSettings, rect: ColumnRect) -> Self {
        let layout = PixelGrid::of_textures(&level.terrain.lattice, settings.size);
        let pixel_rect = layout.cover(rect);
        let normals = (0..level.mesh.lods).map(|_| Canvas::new(pixel_rect)).collect();
        Self {
            level,
            layout,
            rect,
            color: Canvas::new(pixel_rect),
            surface: Canvas::new(pixel_rect),
            normals,
        }
    }

    pub fn unwrapping(&self) -> Unwrap {
        Unwrap::new(&self.level.terrain.lattice, &self.layout, self.rect)
    }

    /// Goes on with earlier pictures.
    pub fn resume(self, pictures: TilePictures) -> Option<Self> {
        let pixel_rect = self.layout.cover(self.rect);
        let surface = match pictures.surface {
            SurfacePicture::Occlusion(picture) => picture.map(|[sky]| [sky, 0]),
            SurfacePicture::OcclusionAndRoughness(picture) => {
                picture.map(|[sky, roughness, _]| [sky, roughness])
            }
        };
        let normals =
            pictures.normals.into_iter().map(|picture| Canvas::resume(pixel_rect, picture));
        Some(Self {
            color: Canvas::resume(pixel_rect, pictures.color)?,
            surface: Canvas::resume(pixel_rect, surface)?,
            normals: normals.collect::<Option<_>>()?,
            ..self
        })
    }

    /// Paints a chunk's region, given its mesh at each LOD.
    pub fn paint<'m>(
        &self,
        chunk: Chunk,
        region: &PixelRegion,
        samples: &ColumnSamples,
        meshes: impl Iterator<Item = &'m Mesh>,
    ) {
        let texels = samples.open_ground(region);
        let pixel_rect = region.pixel_rect;
        self.color
            .paint(pixel_rect, texels.iter().map(|texel| to_srgb(texel.color() * texel.light)));
        self.surface
            .paint(pixel_rect, texels.iter().map(|at| [to_byte(at.sky), to_byte(at.roughness)]));
        for (canvas, mesh) in self.normals.iter().zip(meshes) {
            let lattice = &self.level.terrain.lattice;
            canvas.paint(
                pixel_rect,
                relief::bake(mesh, lattice, chunk.rect, region, &texels).into_iter(),
            );
        }
    }

    pub fn finish(self) -> TilePictures {
        let both = self.surface.finish();
        let surface = if varies_in_roughness(&self.level.materials) {
            SurfacePicture::OcclusionAndRoughness(both.map(|[sky, roughness]| [sky, roughness, 0]))
        } else {
            SurfacePicture::Occlusion(both.map(|[sky, _]| [sky]))
        };
        let normals = self.normals.into_iter().map(Canvas::finish).collect();
        TilePictures { color: self.color.finish(), surface, normals }
    }
}
