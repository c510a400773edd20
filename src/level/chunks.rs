use super::Level;
use crate::field::Span;
use glam::IVec2;

/// A square of cells at full height. It shares its outer columns with its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chunk {
    /// X and Z, counted in chunks from the origin.
    pub index: IVec2,
    pub span: Span,
}

impl Level {
    /// The chunks to bake, row by row from the north-west.
    pub fn chunks(&self) -> Vec<Chunk> {
        let (whole, cells) = (self.terrain.lattice.span, IVec2::splat(self.mesh.chunk_cells));
        let indices =
            Span { min: whole.min.div_euclid(cells), max: (whole.max - 1).div_euclid(cells) };
        let chunk = |index| Chunk {
            index,
            span: Span { min: index * cells, max: (index + 1) * cells }.clipped(whole),
        };
        indices.columns().map(chunk).collect()
    }
}

#[cfg(test)]
impl Level {
    /// A level of nothing but a terrain, at full detail.
    pub fn of(terrain: crate::field::Terrain, chunk_cells: i32) -> Self {
        Self {
            name: "level".into(),
            origin: glam::DVec2::ZERO,
            seed: crate::math::Key::new(0),
            terrain,
            materials: super::built_in_materials(),
            mesh: super::MeshSettings { written: true, chunk_cells, closed: false },
            maps: None,
            sprites: None,
            warnings: Vec::new(),
        }
    }
}
