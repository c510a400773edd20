//! Chunks as glTF nodes.

use super::document::{Document, Pieces};
use super::material::drawn_with;
use super::stream::Stream;
use crate::geometry::{Audit, Material, MaterialId, Mesh};
use crate::level::Level;
use anyhow::Result;
use glam::Vec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use std::collections::BTreeMap;

struct EncodedPrimitive {
    material: MaterialId,
    attributes: Vec<(Semantic, Stream)>,
    indices: Stream,
}

/// One chunk's share of a file. Chunks are encoded in parallel, and then joined.
pub struct EncodedChunk {
    name: String,
    primitives: Vec<EncodedPrimitive>,
}

impl EncodedChunk {
    /// Encodes a mesh, and measures the values that were encoded.
    pub fn new(name: String, mesh: Mesh, materials: &[Material]) -> (Self, Audit) {
        let shared = drawn_with(materials);
        let shading = |id: MaterialId| shared[usize::from(id.0)];
        let parts: Vec<(MaterialId, Mesh)> =
            if mesh.vertices.iter().all(|vertex| shading(vertex.material) == MaterialId::GROUND) {
                vec![(MaterialId::GROUND, mesh)]
            } else {
                let mut groups: BTreeMap<MaterialId, Vec<[u32; 3]>> = BTreeMap::new();
                mesh.triangles.iter().for_each(|&triangle| {
                    groups.entry(shading(mesh.material_of(triangle))).or_default().push(triangle)
                });
                groups
                    .into_iter()
                    .map(|(material, triangles)| (material, mesh.select(triangles)))
                    .collect()
            };
        let mut audit = Audit::default();
        let encode = |(material, part): (MaterialId, Mesh)| {
            let positions: Vec<Vec3> = part.vertices.iter().map(|vertex| vertex.position).collect();
            let snow: Vec<f32> = part.vertices.iter().map(|vertex| vertex.snow).collect();
            audit.join(Audit::of(&positions, &part.triangles, &snow));
            let attributes = vec![
                (Semantic::Positions, Stream::positions(positions.iter().copied())),
                (
                    Semantic::Normals,
                    Stream::floats(part.vertices.iter().map(|vertex| vertex.normal)),
                ),
                (Semantic::Extras("SNOW".into()), Stream::floats(snow.into_iter())),
                (
                    Semantic::Colors(0),
                    Stream::colors(part.vertices.iter().map(|vertex| vertex.color)),
                ),
            ];
            EncodedPrimitive {
                material,
                attributes,
                indices: Stream::indices(&part.triangles, part.vertices.len()),
            }
        };
        let primitives = parts.into_iter().map(encode).collect();
        (Self { name, primitives }, audit)
    }
}

/// A GLB file with a node for each chunk, under a root that carries the level's origin.
pub fn terrain_file<'a>(level: &Level, chunks: &'a [EncodedChunk]) -> Result<Pieces<'a>> {
    let mut document = Document::new();
    let mut materials: BTreeMap<MaterialId, Index<gltf_json::Material>> = BTreeMap::new();
    let mut children = Vec::new();
    for chunk in chunks {
        let primitive = |part: &'a EncodedPrimitive| Primitive {
            attributes: part
                .attributes
                .iter()
                .map(|(name, stream)| (Valid(name.clone()), document.accessor(stream)))
                .collect(),
            indices: Some(document.accessor(&part.indices)),
            material: Some(
                *materials
                    .entry(part.material)
                    .or_insert_with(|| document.material(part.material, &level.materials)),
            ),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        };
        let (name, primitives) =
            (Some(chunk.name.clone()), chunk.primitives.iter().map(primitive).collect());
        let mesh = document.root.push(gltf_json::Mesh {
            name: name.clone(),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        });
        children.push(document.root.push(Node { name, mesh: Some(mesh), ..Node::default() }));
    }
    let translation = Some([level.origin.x as f32, 0.0, level.origin.y as f32]);
    document.set_scene(Node {
        name: Some(level.name.clone()),
        translation,
        children: Some(children),
        ..Node::default()
    });
    document.into_glb()
}
