//! A chunk's meshes at one level of detail.

use crate::base::geometry::{Mesh, Sheet};

#[derive(Default)]
pub struct Lod {
    /// The solid, with its snow unless that is separate.
    pub mesh: Mesh,
    /// Separate snow.
    pub snow: Mesh,
    /// What lies under ice.
    pub bed: Mesh,
    /// The measured distance from the full surface, in metres.
    pub error: f64,
}

impl Lod {
    pub fn parts(&self) -> [(&Mesh, Option<Sheet>); 3] {
        [(&self.mesh, None), (&self.snow, Some(Sheet::Snow)), (&self.bed, Some(Sheet::Bed))]
    }

    /// What a prop can stand on.
    pub fn floors(&self) -> Mesh {
        let mut floors = self.mesh.clone();
        floors.append(&self.snow);
        floors
    }

    pub fn triangle_count(&self) -> usize {
        self.parts().iter().map(|(mesh, _)| mesh.triangles.len()).sum()
    }
}

/// What a mesh is for, which decides what is worth its time and triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Seen close up, and checked for crossings.
    Display,
    /// Seen from afar.
    Distant,
    /// Seen in a picture, where a texture shows merged snow and rays find the occlusion.
    Picture,
    /// Never seen, but checked. Its snow is always merged.
    Collision,
}

impl Purpose {
    /// Whether an engine draws it.
    pub fn is_exported(self) -> bool {
        matches!(self, Self::Display | Self::Distant)
    }
}
