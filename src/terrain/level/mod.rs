//! One bake, resolved: defaults are filled, files are loaded and every value is checked.
//!
//! No later stage sees recipe syntax or has bad input to refuse.

mod chunks;
mod keys;
mod materials;
mod structure;

pub use chunks::{Chunk, each_nearby};
pub use materials::built_in_materials;
pub use structure::{Body, Structure};

use super::field::{ColumnRect, Terrain};
use super::roads::Road;
use super::snow::Snow;
use crate::base::geometry::Material;
use crate::base::math::Seed;
use crate::base::raster::Draped;
use glam::{DVec2, IVec2};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Level {
    pub name: String,
    /// World X and Z of the point that all other coordinates are counted from.
    pub origin: DVec2,
    pub seed: Seed,
    pub terrain: Terrain,
    pub snow: Option<Snow>,
    /// Indexed by `MaterialId`.
    pub materials: Vec<Material>,
    /// sRGB and alpha, in place of the ground's material colours.
    pub colormap: Option<Draped<[u8; 4]>>,
    /// The terrain already has their shape.
    pub roads: Vec<Road>,
    /// All of the level's, in order of name. The terrain already has their shelter.
    pub structures: Vec<Arc<Structure>>,
    pub mesh: MeshSettings,
    pub maps: Option<MapSettings>,
}

#[derive(Clone, Debug)]
pub struct MeshSettings {
    /// Whether mesh files are written. Pictures are made from the mesh either way.
    pub written: bool,
    pub chunk_cells: i32,
    pub closed: bool,
    /// Whether the creases of edits are kept.
    pub sharp: bool,
    /// Metres that LOD 0 may be from the full surface. 0 keeps all of that.
    pub max_error: f64,
    /// A cap on LOD 0, which `mesh::fit_error` meets by raising `max_error`.
    pub max_triangles: Option<u64>,
    /// How many LODs there are, 1 or more.
    pub lods: usize,
    /// The error of the collision mesh, if there is one.
    pub collision: Option<f64>,
    /// Whether a scene has colliders, with or without that.
    pub collides: bool,
    /// The indices of the chunks to bake: all of them, or those of a region.
    pub chunks: ColumnRect,
    /// Whether each chunk has files of its own.
    pub split: bool,
    /// `None` also where they would not be used: without files, or without ground.
    pub textures: Option<TextureSettings>,
    pub compress: bool,
    pub container: Container,
    pub snow_attribute: Option<SnowAttribute>,
}

/// Where vertices carry their metres of snow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SnowAttribute {
    /// `_SNOW`.
    Custom,
    /// The U of `TEXCOORD_1`.
    TexCoord,
}

#[derive(Clone, Copy, Debug)]
pub struct TextureSettings {
    /// Pixels along the level's longer side; `None` for one a column.
    pub size: Option<usize>,
    pub format: PictureFormat,
}

impl TextureSettings {
    /// The most pixels along the side of one texture.
    pub const MAX_SIDE: usize = 4096;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Png,
    Jpeg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// One binary file.
    Glb,
    /// JSON, with its buffer and textures beside it.
    Gltf,
}

#[derive(Clone, Debug)]
pub struct MapSettings {
    /// Pixels along the longer side; `None` for the default.
    pub size: Option<usize>,
    pub green: Green,
    pub heights: Option<HeightFormat>,
    pub weights: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeightFormat {
    Png,
    Raw,
    Exr,
}

impl MeshSettings {
    /// One LOD of the whole lattice, at full detail.
    pub fn full(lattice: ColumnRect, chunk_cells: i32) -> Self {
        let cells = IVec2::splat(chunk_cells);
        let chunks = ColumnRect {
            min: lattice.min.div_euclid(cells),
            max: (lattice.max - 1).div_euclid(cells),
        };
        Self {
            written: true,
            chunk_cells,
            closed: false,
            sharp: true,
            max_error: 0.0,
            max_triangles: None,
            lods: 1,
            collision: None,
            collides: true,
            chunks,
            split: false,
            textures: None,
            compress: false,
            container: Container::Glb,
            snow_attribute: Some(SnowAttribute::Custom),
        }
    }
}

/// Which way a normal map's green channel points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Green {
    #[default]
    Up,
    Down,
}

impl Green {
    pub fn sign(self) -> f32 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}
