//! A chunk or a structure, meshed.

use super::lod::Lod;
use super::roles::Role;
use crate::base::geometry::model::Prop;
use crate::base::geometry::{Audit, Mesh, Sheet, Summary};
use crate::base::math::Bounds;
use crate::terrain::level::{Level, Structure, StructureBody};
use glam::{Mat4, Quat, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub lods: Vec<Lod>,
    pub collider: Option<Mesh>,
    /// Where the ground has holes, whose open edges are no cracks.
    pub holes: Option<Bounds>,
    /// `None` for a chunk, which is in the level's own frame.
    #[serde(skip)]
    pub placed: Option<Placed>,
}

/// Where a structure stands, and what it is.
#[derive(Clone)]
pub struct Placed {
    pub rotation: Quat,
    pub position: Vec3,
    /// Whether it is watertight.
    pub is_solid: bool,
    /// A model to draw as authored, in place of the solid.
    pub model: Option<Arc<Prop>>,
}

/// What the manifest and the stats keep of a piece.
#[derive(Clone, Serialize, Deserialize)]
pub struct Measured {
    /// The audit of LOD 0.
    pub summary: Summary,
    /// The triangles and the error of each LOD.
    pub lods: Vec<(u64, f64)>,
}

impl Piece {
    pub fn of_structure(structure: &Structure, level: &Level) -> Self {
        let lod = |solid: &Mesh, error: f64| Lod {
            parts: vec![(Role::SOLID, solid.clone()), (Role::SNOW, structure.snow.clone())],
            error,
        };
        let (mut lods, is_solid, model): (Vec<_>, _, _) = match &structure.body {
            StructureBody::Meshed { lods, is_solid } => {
                (lods.iter().map(|(mesh, error)| lod(mesh, *error)).collect(), *is_solid, None)
            }
            StructureBody::Authored(model) => {
                (vec![lod(&structure.bare, 0.0); level.mesh.lods], false, Some(model.clone()))
            }
        };
        lods[0].parts.push((Role::ICICLES, structure.icicles.clone()));
        let &Structure { rotation, position, .. } = structure;
        let placed = Some(Placed { rotation, position, is_solid, model });
        Self { lods, collider: Some(structure.bare.clone()), holes: None, placed }.painted(level)
    }

    #[must_use]
    pub fn painted(self, level: &Level) -> Self {
        Self { lods: self.lods.into_iter().map(|lod| lod.painted(level)).collect(), ..self }
    }

    /// The parts of LOD 0 that props stand on.
    pub fn floors(&self) -> Mesh {
        self.lods[0].joined(|role| role.is_floor)
    }

    /// Audits LOD 0, in the level's frame.
    pub fn audit(&self) -> Audit {
        let mut whole = Audit::default();
        whole.holes.extend(self.holes);
        for (role, mesh) in self.lods[0].parts.iter().filter(|(_, mesh)| !mesh.triangles.is_empty())
        {
            whole.join(match &self.placed {
                None => Audit::of_mesh(mesh, role.sheet),
                Some(placed) => {
                    let sheet = (!placed.is_solid || role.sheet.is_some()).then_some(Sheet::Loose);
                    Audit::of_mesh(&mesh.clone().moved(placed.transform()), sheet)
                }
            });
        }
        whole
    }

    /// An edge that `may_be_open` is no crack.
    pub fn measure(&self, may_be_open: impl Fn([Vec3; 2]) -> bool) -> Measured {
        let lods = self.lods.iter().map(|lod| (lod.triangle_count() as u64, lod.error)).collect();
        Measured { summary: self.audit().summary(may_be_open), lods }
    }
}

impl Placed {
    /// Whether a part is drawn, and no model in its place.
    pub fn draws(&self, role: Role) -> bool {
        self.model.is_none() || role != Role::SOLID
    }

    pub fn transform(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }
}
