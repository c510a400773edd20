//! The part of a level that a stage is given, and so all that its key depends on.

use super::{Level, MeshSettings};
use crate::base::geometry::{Material, Tiling};
use crate::terrain::field::{ColumnRect, Lattice, Terrain};
use glam::{IVec2, Vec3};

impl Level {
    /// All that decides some columns. Nothing can be read of it beyond them.
    #[must_use]
    pub fn share(&self, rect: ColumnRect) -> Self {
        let lattice = &self.terrain.lattice;
        let rect = rect.clipped(lattice.rect);
        let corners = lattice.corners(rect);
        let shaft = lattice.shaft(rect);
        let [min, max] = [rect.min, rect.max].map(|at| self.chunk_of(at));
        let structures = self.structures.iter().filter(|own| own.bounds.overlaps(&shaft));
        Self {
            name: self.name.clone(),
            terrain: self.terrain.share(rect),
            snow: self.snow.as_ref().map(|snow| snow.share(corners)),
            materials: self.materials.clone(),
            colormap: self.colormap.as_ref().map(|map| map.share(corners)),
            roads: Vec::new(),
            waters: Vec::new(),
            structures: structures.cloned().collect(),
            // The edge of a region is a rim only to the chunks along it.
            mesh: MeshSettings {
                chunks: self.mesh.chunks.clipped(ColumnRect { min, max }),
                ..self.mesh
            },
            ..*self
        }
    }

    /// How its meshes are written, with none of what they are made from.
    #[must_use]
    pub fn file_settings(&self) -> Self {
        let lattice = Lattice { bottom: 0, ceiling: 0, ..self.terrain.lattice };
        let mut level =
            Self::plain(Terrain::empty(lattice), self.unmasked_materials(), self.seed, 1);
        level.name.clone_from(&self.name);
        level.origin = self.origin;
        level.mesh = MeshSettings { chunks: ColumnRect::around(IVec2::ZERO, 0), ..self.mesh };
        level
    }

    /// The same with materials that say only what decides a shape: their names and kinds, and whether they tile.
    #[must_use]
    pub fn unpainted(mut self) -> Self {
        for material in &mut self.materials {
            let tiling = material.tiling.as_ref().map(|_| Tiling::blank(1.0, Vec3::ONE));
            *material = Material {
                kind: material.kind,
                dressing: material.dressing,
                tiling,
                ..Material::matte(&material.name, [0; 3])
            };
        }
        self
    }

    /// For all but sprites, which alone have a mask.
    pub fn unmasked_materials(&self) -> Vec<Material> {
        self.materials.iter().map(|own| Material { is_masked: false, ..own.clone() }).collect()
    }
}
