//! The pieces of a level that are not chunks. Each is a node of its own name, and under `split` has its own files.

use super::collision::walls;
use super::lod::Lod;
use super::piece::{Piece, Placed};
use super::roles::Role;
use super::water::{self, WaterPiece};
use crate::base::geometry::Mesh;
use crate::base::memo::Keyed;
use crate::terrain::level::{Level, Structure};

#[derive(Clone, serde::Serialize)]
pub enum Fixture {
    Structure(Keyed<Structure>),
    Water(Keyed<WaterPiece>),
    /// Those of the play area, which only collide.
    Walls(Mesh),
}

impl Fixture {
    /// All that are in the baked region.
    pub fn all(level: &Level) -> Vec<Self> {
        let structures = level.baked_structures().cloned().map(Self::Structure);
        let waters = water::pieces(level).into_iter().map(|own| Self::Water(own.into()));
        let walls = Some(walls(level)).filter(|mesh| !mesh.triangles.is_empty());
        structures.chain(waters).chain(walls.map(Self::Walls)).collect()
    }

    /// Of the `level`, it reads only how meshes are written.
    pub fn piece(&self, level: &Level) -> Piece {
        match self {
            Self::Structure(structure) => Piece::of_structure(structure, level),
            Self::Water(water) => Piece { placed: Some(Placed::LOOSE), ..water.piece.clone() },
            Self::Walls(mesh) => Piece {
                lods: vec![
                    Lod { parts: vec![(Role::SOLID, Mesh::default())], error: 0.0 };
                    level.mesh.lods
                ],
                collider: Some(mesh.clone()),
                holes: None,
                placed: Some(Placed { has_materials: false, ..Placed::LOOSE }),
            },
        }
    }
}
