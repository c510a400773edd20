//! Chunks as glTF nodes.

use super::chunk::{EncodedChunk, EncodedPrimitive, MaterialKey};
use super::document::Document;
use super::material::Textures;
use crate::level::Level;
use anyhow::Result;
use gltf_json::mesh::{Mode, Primitive};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use serde_json::json;
use std::collections::BTreeMap;

/// A document with a node for each chunk, under a root that carries the level's origin.
/// `textures` holds those of every tile that the chunks use, by its number.
pub fn terrain_document<'a>(
    level: &Level,
    chunks: &[&'a EncodedChunk],
    textures: &BTreeMap<usize, Textures<'a>>,
) -> Result<Document<'a>> {
    let mut document = Document::new();
    let mut materials: BTreeMap<MaterialKey, Index<gltf_json::Material>> = BTreeMap::new();
    let mut children = Vec::new();
    for chunk in chunks {
        let primitive = |part: &'a EncodedPrimitive| Primitive {
            attributes: part
                .attributes
                .iter()
                .map(|(name, stream)| (Valid(name.clone()), document.accessor(stream)))
                .collect(),
            indices: Some(document.accessor(&part.indices)),
            material: part.material.map(|material| {
                *materials.entry(material).or_insert_with(|| match material {
                    MaterialKey::Textured(tile) => {
                        document.textured_material(&textures[&tile], &level.materials)
                    }
                    MaterialKey::Colored(id) => document.material(id, &level.materials),
                })
            }),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: None,
        };
        let name = Some(chunk.name.clone());
        let primitives = chunk.primitives.iter().map(primitive).collect();
        let mesh = document.root.push(gltf_json::Mesh {
            name: name.clone(),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        });
        let holes: Vec<_> = chunk
            .holes
            .iter()
            .map(|hole| json!({ "min": hole.min.to_array(), "max": hole.max.to_array() }))
            .collect();
        let extras = (!holes.is_empty())
            .then(|| serde_json::value::to_raw_value(&json!({ "holes": holes })))
            .transpose()?;
        children.push(document.root.push(Node {
            name,
            mesh: Some(mesh),
            extras,
            ..Node::default()
        }));
    }
    let translation = Some([level.origin.x as f32, 0.0, level.origin.y as f32]);
    document.set_scene(Node {
        name: Some(level.name.clone()),
        translation,
        children: Some(children),
        ..Node::default()
    });
    Ok(document)
}
