//! The meshes of a chunk or a structure at one detail level.

use super::mesh::Palette;
use super::roles::Role;
use crate::base::geometry::Mesh;
use crate::terrain::level::Level;

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Lod {
    /// The solid comes first. A part may be empty.
    pub parts: Vec<(Role, Mesh)>,
    /// The measured distance from the full surface, in metres.
    pub error: f64,
}

impl Lod {
    pub fn solid(&self) -> &Mesh {
        &self.parts[0].1
    }

    #[must_use]
    pub fn painted(mut self, level: &Level) -> Self {
        let palette = Palette::new(level);
        self.parts.iter_mut().for_each(|(_, mesh)| palette.paint(mesh));
        self
    }

    /// Some of its parts as one mesh.
    pub fn joined(&self, is_wanted: impl Fn(Role) -> bool) -> Mesh {
        let mut whole = Mesh::default();
        let wanted = self.parts.iter().filter(|(role, _)| is_wanted(*role));
        wanted.for_each(|(_, mesh)| whole.append(mesh));
        whole
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|(_, mesh)| mesh.triangles.len()).sum()
    }
}
