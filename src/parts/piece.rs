//! A chunk or a structure, meshed.

use super::collision;
use super::lod::Lod;
use super::roles::Role;
use crate::base::geometry::model::Prop;
use crate::base::geometry::{Audit, MaterialId, Mesh, Sheet, Summary};
use crate::base::math::Bounds;
use crate::terrain::level::{Level, Structure, StructureBody};
use glam::{Mat4, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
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
    /// Whether it is in the level's materials.
    pub has_materials: bool,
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
        let placed =
            Some(Placed { rotation, position, is_solid, has_materials: model.is_none(), model });
        let mut collider = Mesh::default();
        placed
            .iter()
            .flat_map(|own| &own.model)
            .flat_map(|prop| &prop.colliders)
            .for_each(|own| collider.append(&own.mesh));
        let collider =
            if collider.triangles.is_empty() { structure.bare.clone() } else { collider };
        let is_in_play = level.mesh.play_area.is_none_or(|area| {
            area.overlaps([structure.bounds.min.xz(), structure.bounds.max.xz()])
        });
        Self {
            lods,
            collider: Some(if is_in_play { collider } else { Mesh::default() }),
            holes: None,
            placed,
        }
        .painted(level)
    }

    #[must_use]
    pub fn painted(self, level: &Level) -> Self {
        Self { lods: self.lods.into_iter().map(|lod| lod.painted(level)).collect(), ..self }
    }

    /// The parts of LOD 0 that props stand on.
    pub fn floors(&self) -> Mesh {
        self.lods[0].joined(|role| role.is_floor)
    }

    /// What collides: its collider, or else its floors as they are drawn. Each part has a material, if those are
    /// told apart.
    pub fn colliders(&self, level: &Level) -> Vec<(Role, Option<MaterialId>, Mesh)> {
        // A collider stands for the solid and its snow, and for no finer part.
        let is_replaced =
            |role: Role| self.collider.is_some() && [Role::SOLID, Role::SNOW].contains(&role);
        let drawn =
            self.lods[0].parts.iter().filter(|(role, _)| role.is_floor && !is_replaced(*role));
        let mut parts: Vec<_> = drawn.cloned().collect();
        parts
            .iter_mut()
            .filter(|(role, _)| role.is_snow)
            .for_each(|(_, mesh)| collision::tread(mesh, level));
        parts.extend(self.collider.clone().map(|mesh| (Role::SOLID, mesh)));
        let area = level.mesh.play_area.filter(|_| self.placed.is_none());
        let has_materials =
            level.mesh.collides_by_material && self.placed.iter().all(|own| own.has_materials);
        let mut colliders = Vec::new();
        for (role, mut mesh) in parts {
            if let Some(area) = area {
                mesh = area.clip(mesh);
            }
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for &corners in &mesh.triangles {
                groups
                    .entry(has_materials.then(|| mesh.material_of(corners)))
                    .or_default()
                    .push(corners);
            }
            colliders.extend(
                groups.into_iter().map(|(material, own)| (role, material, mesh.select(own))),
            );
        }
        colliders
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
    /// For a sheet that is in the level's own frame.
    pub const LOOSE: Self = Self {
        rotation: Quat::IDENTITY,
        position: Vec3::ZERO,
        is_solid: false,
        has_materials: true,
        model: None,
    };

    /// Whether a part is drawn, and no model in its place.
    pub fn draws(&self, role: Role) -> bool {
        self.model.is_none() || role != Role::SOLID
    }

    pub fn transform(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }
}
