//! Chunks as glTF nodes.

use super::chunk::EncodedChunk;
use super::document::Document;
use super::material::{Textures, TilingImages};
use super::primitive::{EncodedPrimitive, MaterialKey};
use crate::geometry::Sheet;
use crate::level::Level;
use anyhow::Result;
use gltf_json::mesh::{Mode, Primitive};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use serde_json::json;
use std::collections::BTreeMap;

/// A document with a node for each chunk and one for its separate snow, under a root that carries the
/// level's origin. `textures` holds those of every tile that the chunks use, by its number.
pub fn terrain_document<'a>(
    level: &Level,
    chunks: &[&'a EncodedChunk],
    textures: &BTreeMap<usize, Textures<'a>>,
    tilings: &'a TilingImages,
) -> Result<Document<'a>> {
    let mut document = Document::new();
    let mut materials: BTreeMap<MaterialKey, Index<gltf_json::Material>> = BTreeMap::new();
    let mut children = Vec::new();
    let bed = serde_json::value::to_raw_value(&json!({ "bed": true }))?;
    for (chunk, is_snow) in chunks.iter().flat_map(|chunk| [(chunk, false), (chunk, true)]) {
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
                    MaterialKey::Tiling(id) => {
                        document.tiling_material(id.of(&level.materials), tilings)
                    }
                    MaterialKey::Colored(id) => document.material(id, &level.materials),
                })
            }),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: (part.sheet == Some(Sheet::Bed)).then(|| bed.clone()),
        };
        let name = Some(if is_snow { &chunk.snow_name } else { &chunk.name }.clone());
        let parts =
            chunk.primitives.iter().filter(|part| (part.sheet == Some(Sheet::Snow)) == is_snow);
        let primitives: Vec<_> = parts.map(primitive).collect();
        if primitives.is_empty() {
            continue;
        }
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
