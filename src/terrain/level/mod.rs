//! One terrain and its settings, resolved: defaults are filled, files are loaded and every value is checked.

mod chunks;
mod materials;
mod play_area;
mod share;
mod structure;

pub use chunks::{Chunk, each_nearby};
pub use materials::built_in_materials;
pub use play_area::PlayArea;
pub use structure::{Structure, StructureBody};

use super::field::{ColumnRect, Terrain};
use super::roads::Road;
use super::snow::Snow;
use crate::base::geometry::Material;
use crate::base::math::Seed;
use crate::base::memo::Keyed;
use crate::base::raster::Draped;
use glam::{DVec2, DVec3, IVec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize)]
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
    pub roads: Vec<Road>,
    /// One for each of the ground's waters. A share has none.
    pub waters: Vec<WaterFacts>,
    /// The structures, sorted by name. The shelter that they give is in the terrain.
    pub structures: Vec<Keyed<Structure>>,
    pub mesh: MeshSettings,
    pub maps: Option<MapSettings>,
}

/// What is said of a whole body of water.
#[derive(Clone, Debug, Serialize)]
pub struct WaterFacts {
    pub name: String,
    /// A river has none.
    pub level: Option<f32>,
    /// In square metres.
    pub area: f64,
    /// A point on its surface to look at.
    pub middle: DVec3,
    pub is_frozen: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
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
    /// The error of the collision mesh, if it is made apart from the drawn one.
    pub collision: Option<f64>,
    /// Whether there is a collision file. Without that error, it holds the faces of LOD 0.
    pub collides: bool,
    /// Whether each material has colliders of its own.
    pub collides_by_material: bool,
    /// The share of the snow's depth that one stands on.
    pub firm_snow: f32,
    pub play_area: Option<PlayArea>,
    /// The indices of the chunks to bake: all of them, or those of a region.
    pub chunks: ColumnRect,
    /// Whether each chunk has files of its own.
    pub split: bool,
    /// `None` also where they would not be used: without files, or without ground.
    pub textures: Option<TextureSettings>,
    /// Whether open ground has occlusion, in its textures or its vertices.
    pub occludes_ground: bool,
    pub compress: bool,
    pub container: Container,
    pub snow_attribute: Option<SnowAttribute>,
}

/// Where vertices carry their metres of snow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum SnowAttribute {
    /// An attribute of its own.
    #[default]
    #[serde(rename = "_SNOW")]
    Custom,
    /// In U. Engines that drop other attributes keep this, as UV2.
    #[serde(rename = "TEXCOORD_1")]
    TexCoord,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct TextureSettings {
    /// Pixels along the level's longer side; `None` for one a column.
    pub size: Option<usize>,
    pub format: PictureFormat,
}

impl TextureSettings {
    /// The most pixels along the side of one texture.
    pub const MAX_SIDE: usize = 4096;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PictureFormat {
    /// Lossless.
    Png,
    /// Smaller, with some loss.
    Jpeg,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Container {
    /// One binary file.
    Glb,
    /// JSON, with its buffer and textures beside it.
    Gltf,
}

/// The pixels of a picture of the whole level.
#[derive(Clone, Copy, Debug, Serialize)]
pub enum Resolution {
    /// Along the longer side, with the other in proportion.
    Longer(usize),
    Exact([usize; 2]),
}

impl Resolution {
    /// The pixels along the longer side, or the more of the two.
    pub fn most(self) -> usize {
        match self {
            Self::Longer(side) => side,
            Self::Exact([width, height]) => width.max(height),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct MapSettings {
    /// `None` for the default.
    pub size: Option<Resolution>,
    pub green: Green,
    pub heights: Option<HeightFormat>,
    pub weights: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HeightFormat {
    /// 16-bit gray.
    #[default]
    Png,
    /// 16-bit little-endian, as `.r16`.
    Raw,
    /// Metres, as 32-bit floats.
    Exr,
}

impl Level {
    /// A terrain with nothing on it, meshed at full detail.
    pub fn plain(terrain: Terrain, materials: Vec<Material>, seed: Seed, chunk_cells: i32) -> Self {
        Self {
            name: String::new(),
            origin: DVec2::ZERO,
            seed,
            mesh: MeshSettings::full(terrain.lattice.rect, chunk_cells),
            terrain,
            snow: None,
            materials,
            colormap: None,
            roads: Vec::new(),
            waters: Vec::new(),
            structures: Vec::new(),
            maps: None,
        }
    }

    /// What takes a point from its own coordinates to the world's.
    pub fn offset(&self) -> DVec3 {
        DVec3::new(self.origin.x, 0.0, self.origin.y)
    }
}

impl MeshSettings {
    /// The metres that a detail level may be from the full surface.
    pub fn bound(&self, lod: usize) -> f64 {
        self.max_error * f64::from(1 << (2 * lod))
    }

    /// The metres that any bound grows by, at least, between two corners.
    pub fn leeway(&self, corners: [DVec2; 2]) -> f64 {
        self.play_area.map_or(0.0, |area| area.leeway(corners))
    }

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
            collides: false,
            collides_by_material: false,
            firm_snow: 1.0,
            play_area: None,
            chunks,
            split: false,
            textures: None,
            occludes_ground: false,
            compress: false,
            container: Container::Glb,
            snow_attribute: Some(SnowAttribute::Custom),
        }
    }
}

/// Which way a normal map's green channel points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Green {
    /// As glTF, Godot, Unity and Blender want it.
    #[default]
    Up,
    /// As Unreal wants it.
    Down,
}

impl Green {
    pub fn sign(self) -> f32 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}
