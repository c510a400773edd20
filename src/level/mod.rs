//! One bake, resolved: defaults are filled, files are loaded and every value is checked.
//!
//! No later stage sees recipe syntax or has bad input to refuse.

mod chunks;
mod materials;
mod sprites;

pub use chunks::Chunk;
pub use materials::built_in_materials;
pub use sprites::{SheetRules, SpriteSettings, Sun};

use crate::field::Terrain;
use crate::geometry::Material;
use crate::math::Key;
use glam::DVec2;

#[derive(Clone, Debug)]
pub struct Level {
    pub name: String,
    /// World X and Z of the point that all other coordinates are counted from.
    pub origin: DVec2,
    pub seed: Key,
    pub terrain: Terrain,
    /// Indexed by `MaterialId`.
    pub materials: Vec<Material>,
    pub mesh: MeshSettings,
    pub maps: Option<MapSettings>,
    pub sprites: Option<SpriteSettings>,
    /// What looks wrong in the input, but can be baked.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct MeshSettings {
    /// Whether mesh files are written. Pictures are made from the mesh either way.
    pub written: bool,
    pub chunk_cells: i32,
    pub closed: bool,
}

#[derive(Clone, Debug)]
pub struct MapSettings {
    /// Pixels along the longer side; `None` for the default.
    pub size: Option<usize>,
    pub green: Green,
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
