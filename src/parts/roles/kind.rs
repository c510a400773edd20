//! What a kind of part says about itself. Whatever writes, measures or draws parts goes by this alone.

use crate::base::geometry::{Mesh, Sheet};
use crate::parts::mesh::MeshSource;
use crate::terrain::field::{ColumnRect, Lattice};

pub struct PartKind {
    pub make: fn(&mut Simplified) -> Mesh,
    pub look: Look,
    /// `None` if it bounds a solid, so that any open edge is a crack.
    pub sheet: Option<Sheet>,
    /// Whether it lies in the snow's nodes, and so goes when those are hidden.
    pub is_snow: bool,
    /// Whether props stand on it.
    pub is_floor: bool,
    /// The key that is `true` in the `extras` of its primitives, if its node does not tell it apart.
    pub tag: Option<&'static str>,
}

/// How a part's triangles are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// With the textures laid from above where they can be, and else as their material is.
    Ground,
    /// Always as their material is.
    Material,
    /// With the colours of their vertices, even if their material tiles.
    Plain,
}

/// Whether a mesh of this bound has the finest details of its snow.
pub fn is_close(lattice: &Lattice, bound: f64) -> bool {
    bound <= 0.55 * lattice.cell.max(1.0)
}

impl Simplified<'_> {
    /// The bare or merged surface, and each part so far that things stand on.
    pub fn floors(&self) -> impl Iterator<Item = &Mesh> {
        let floors = self.parts.iter().filter(|(is_floor, _)| *is_floor).map(|(_, mesh)| mesh);
        [&self.mesh].into_iter().chain(floors)
    }
}

/// A chunk's surface at one detail level, which its parts are made from.
pub struct Simplified<'a> {
    pub source: &'a MeshSource<'a>,
    /// Under separate snow it is bare, and each vertex has the depth and the lip of the snow on it.
    pub mesh: Mesh,
    /// The metres that it may be from the full surface.
    pub bound: f64,
    /// Whether it is seen from near enough for details that are far finer than a cell.
    pub is_close: bool,
    /// The parts that have been made of it so far, each with whether it is a floor.
    pub parts: Vec<(bool, Mesh)>,
    /// Where walls close it, if they do.
    pub rim: Option<ColumnRect>,
}
