//! The textures of open ground, in tiles of whole chunks.

use super::canvas::Canvas;
use super::{Layout, Share, Survey, relief};
use crate::field::{Lattice, Span};
use crate::geometry::{Material, MaterialKind, Mesh};
use crate::level::{Chunk, Level, TextureSettings};
use crate::math::color::{to_byte, to_srgb};
use crate::raster::Raster;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles};

/// The way that U grows on ground with this normal: east. V grows southward, so with a `w` of 1
/// the bitangent points up the picture, as glTF's green does.
#[inline]
pub fn tangent(normal: Vec3) -> Vec3 {
    Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X)
}

/// Whether textured ground needs its roughness in a texture.
pub fn varies_in_roughness(materials: &[Material]) -> bool {
    let mut diffuse = materials.iter().filter(|material| material.kind == MaterialKind::Diffuse);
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
    pub(super) fn new(lattice: &Lattice, layout: &Layout, span: Span) -> Self {
        let rect = layout.cover(span);
        let pixels_per_metre = layout.pixels_per_column() / lattice.spacing;
        let skipped = DVec2::new(rect.x as f64, rect.y as f64) / pixels_per_metre;
        let size = DVec2::new(rect.width as f64, rect.height as f64);
        Self { first: lattice.place(lattice.span.min) + skipped, pixels_per_metre, size }
    }

    #[inline]
    pub fn uv(&self, position: Vec3) -> Vec2 {
        let pixel = (position.xz().as_dvec2() - self.first) * self.pixels_per_metre;
        ((pixel + 0.5) / self.size).as_vec2()
    }
}

/// One set of textures, being painted.
pub struct Tile<'a> {
    level: &'a Level,
    layout: Layout,
    span: Span,
    color: Canvas<[u8; 3]>,
    /// Occlusion and roughness.
    surface: Canvas<[u8; 2]>,
    /// One for each detail level.
    normals: Vec<Canvas<[u8; 3]>>,
}

pub struct TilePictures {
    pub color: Raster<[u8; 3]>,
    pub surface: Surface,
    pub normals: Vec<Raster<[u8; 3]>>,
}

pub enum Surface {
    Occlusion(Raster<[u8; 1]>),
    /// In red and green, where glTF looks for them.
    OcclusionAndRoughness(Raster<[u8; 3]>),
}

impl<'a> Tile<'a> {
    /// Divides the chunks to bake evenly among the fewest tiles, as spans of their indices.
    pub fn plan(level: &Level, settings: &TextureSettings) -> Vec<Span> {
        let lattice = &level.terrain.lattice;
        let all = level.mesh.chunks;
        let layout = Layout::of_textures(lattice, settings.size);
        let whole = layout.cover(level.baked_span());
        let chunk_pixels = layout.pixels_per_column() * f64::from(level.mesh.chunk_cells);
        // A cover has up to a pixel to spare on each side.
        let most = ((TextureSettings::MAX_SIDE - 3) as f64 / chunk_pixels).max(DVec2::ONE);
        let fits = [whole.width, whole.height].map(|side| side <= TextureSettings::MAX_SIDE);
        let count = all.cells() + 1;
        let tiles = IVec2::select(fits.into(), IVec2::ONE, (count - 1) / most.as_ivec2() + 1);
        let tile = |at: IVec2| Span {
            min: all.min + count * at / tiles,
            max: all.min + count * (at + 1) / tiles - 1,
        };
        Span { min: IVec2::ZERO, max: tiles - 1 }.columns().map(tile).collect()
    }

    /// A blank tile over the columns of some chunks.
    pub fn new(level: &'a Level, settings: &TextureSettings, span: Span) -> Self {
        let layout = Layout::of_textures(&level.terrain.lattice, settings.size);
        let rect = layout.cover(span);
        let normals = (0..level.mesh.lods).map(|_| Canvas::new(rect)).collect();
        Self { level, layout, span, color: Canvas::new(rect), surface: Canvas::new(rect), normals }
    }

    pub fn unwrapping(&self) -> Unwrap {
        Unwrap::new(&self.level.terrain.lattice, &self.layout, self.span)
    }

    pub fn share(&self, chunk: Span) -> Option<Share> {
        self.layout.share(chunk, self.span)
    }

    /// Paints a chunk's share, given its mesh at each detail level.
    pub fn paint<'m>(
        &self,
        chunk: Chunk,
        share: &Share,
        survey: &Survey,
        meshes: impl Iterator<Item = &'m Mesh>,
    ) {
        let texels = survey.open_ground(share);
        let rect = share.rect;
        self.color.paint(rect, texels.iter().map(|texel| to_srgb(texel.color())));
        self.surface.paint(rect, texels.iter().map(|at| [to_byte(at.sky), to_byte(at.roughness)]));
        for (canvas, mesh) in self.normals.iter().zip(meshes) {
            let lattice = &self.level.terrain.lattice;
            canvas.paint(rect, relief::bake(mesh, lattice, chunk.span, share, &texels).into_iter());
        }
    }

    pub fn finish(self) -> TilePictures {
        let both = self.surface.finish();
        let surface = if varies_in_roughness(&self.level.materials) {
            Surface::OcclusionAndRoughness(both.map(|[sky, roughness]| [sky, roughness, 0]))
        } else {
            Surface::Occlusion(both.map(|[sky, _]| [sky]))
        };
        let normals = self.normals.into_iter().map(Canvas::finish).collect();
        TilePictures { color: self.color.finish(), surface, normals }
    }
}
