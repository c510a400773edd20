//! Encodes and measures one structure.

use crate::base::geometry::{Audit, Mesh, Sheet};
use crate::export::manifest::{Extent, LodEntry, StructureEntry};
use crate::export::paths::{self, MeshVariant, list};
use crate::scatter::Prop;
use crate::terrain::level::{Body, Level, Structure};
use crate::write::gltf::{EncodedChunk, Placed};
use anyhow::Result;
use glam::DVec3;

pub struct Encoded {
    pub entry: StructureEntry,
    pub audit: Audit,
    /// One for each layer, if they are written.
    pub meshes: Vec<EncodedChunk>,
}

/// `origin` is the level's, as the root node stores it.
pub fn encode(level: &Level, structure: &Structure, origin: DVec3) -> Result<Encoded> {
    let Structure { name, bare, snow, body, .. } = structure;
    let is_solid = matches!(body, Body::Meshed { is_solid: true, .. });
    let mut audit = Audit::default();
    audit.is_structure = true;
    for (mesh, sheet) in [(bare, (!is_solid).then_some(Sheet::Loose)), (snow, Some(Sheet::Loose))] {
        let positions: Vec<_> =
            structure.in_level(mesh).vertices.iter().map(|vertex| vertex.position).collect();
        audit.join(Audit::of(&positions, &mesh.triangles, &[], sheet));
    }
    let mut meshes = Vec::new();
    let mut lods = Vec::new();
    for layer in list::layers(level).filter(|_| level.mesh.written) {
        let mut placed = Placed {
            rotation: structure.rotation,
            position: structure.position,
            is_solid,
            model: None,
        };
        let mut encoded = match layer {
            MeshVariant::Collision => EncodedChunk::collider(level, bare)?,
            MeshVariant::Lod(lod) => {
                let (mesh, max_error) = match body {
                    Body::Meshed { lods, .. } => (&lods[lod].0, lods[lod].1),
                    Body::Authored { model, source } => {
                        placed.model = Some(Prop {
                            label: name.clone(),
                            model: (**model).clone(),
                            source: source.clone(),
                            bare: None,
                        });
                        (bare, 0.0)
                    }
                };
                let file = list::structure_files(level, name, layer)[0].path(&level.name);
                lods.push(LodEntry {
                    file,
                    triangles: (mesh.triangles.len() + snow.triangles.len()) as u64,
                    max_error,
                });
                let nothing = Mesh::default();
                let own = if placed.model.is_some() { &nothing } else { mesh };
                EncodedChunk::visible(level, &[(own, None), (snow, Some(Sheet::Snow))], None)?
            }
        };
        encoded.name =
            if layer == MeshVariant::Collision { paths::collider_of(name) } else { name.clone() };
        encoded.snow_name = format!("{name}_snow");
        encoded.structure = Some(placed);
        meshes.push(encoded);
    }
    if let Some(drawn) = meshes.first() {
        let authored = match body {
            Body::Authored { model, .. } => {
                model.rest_primitives().iter().map(|part| part.positions.len() as u64).sum()
            }
            Body::Meshed { .. } => 0,
        };
        audit.vertices = drawn.vertices() + authored;
    }
    let entry = StructureEntry {
        name: name.clone(),
        bounds: Extent::of(&audit.bounds.moved(origin)),
        triangles: audit.triangles,
        lods,
    };
    Ok(Encoded { entry, audit, meshes })
}
