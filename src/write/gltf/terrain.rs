//! Chunks and structures as glTF nodes.

use super::document::Document;
use super::import::{Copied, import_nodes};
use super::material::{Textures, TilingImages};
use super::piece::EncodedPiece;
use super::primitive::{EncodedPrimitive, MaterialKey};
use crate::terrain::level::Level;
use anyhow::{Result, anyhow};
use glam::Quat;
use gltf_json::mesh::{Mode, Primitive};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A document with a node for each piece and one for its separate snow, under a root that carries the
/// level's origin. `textures` holds those of every tile that the chunks use, by its number.
pub fn terrain_document<'a>(
    level: &Level,
    pieces: &[&'a EncodedPiece],
    textures: &BTreeMap<usize, Textures<'a>>,
    tilings: &'a TilingImages,
) -> Result<Document<'a>> {
    let mut document = Document::new();
    let mut materials: BTreeMap<MaterialKey, Index<gltf_json::Material>> = BTreeMap::new();
    let mut models = Vec::new();
    let mut children = Vec::new();
    for (piece, is_snow) in pieces.iter().flat_map(|piece| [(piece, false), (piece, true)]) {
        let primitive = |part: &'a EncodedPrimitive| Primitive {
            attributes: part
                .attributes
                .iter()
                .map(|(name, stream)| (Valid(name.clone()), document.accessor(stream)))
                .collect(),
            indices: Some(document.accessor(&part.indices)),
            material: part.kind.material.map(|material| {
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
            extras: part.kind.role.tag.and_then(|tag| to_raw_value(&json!({ tag: true })).ok()),
        };
        let name = if is_snow { &piece.names.snow } else { &piece.names.own };
        let parts = piece.primitives.iter().filter(|part| part.kind.role.is_snow == is_snow);
        let primitives: Vec<_> = parts.map(primitive).collect();
        let authored =
            piece.placed.as_ref().and_then(|placed| placed.model.as_ref()).filter(|_| !is_snow);
        if primitives.is_empty() && authored.is_none() {
            continue;
        }
        let mesh = (!primitives.is_empty()).then(|| document.mesh(name.clone(), primitives));
        models.extend(authored.map(|model| (document.root.nodes.len(), model)));
        let extras = extras(piece, is_snow).map(|extras| to_raw_value(&extras)).transpose()?;
        let placed = piece.placed.as_ref();
        children.push(
            document.root.push(Node {
                name: Some(name.clone()),
                mesh,
                extras,
                translation: placed.map(|placed| placed.position.to_array()),
                rotation: placed
                    .filter(|placed| placed.rotation != Quat::IDENTITY)
                    .map(|placed| UnitQuaternion(placed.rotation.to_array())),
                ..Node::default()
            }),
        );
    }
    // They come last, so that an importer that makes names unique changes theirs and none of the level's.
    let mut copied = Copied::default();
    for (parent, model) in models {
        let extras = document.root.nodes[parent].extras.clone();
        let nodes = import_nodes(&mut document, &mut copied, model, &extras);
        let nodes = nodes.map_err(|error| anyhow!("the model of {} {error:#}", model.label))?;
        document.root.nodes[parent].children = Some(nodes);
    }
    let translation = Some(level.offset().as_vec3().into());
    document.set_scene(Node {
        name: Some(level.name.clone()),
        translation,
        children: Some(children),
        ..Node::default()
    });
    Ok(document)
}

/// What `inspect` needs to know of a node.
fn extras(piece: &EncodedPiece, is_snow: bool) -> Option<Value> {
    if let Some(placed) = &piece.placed {
        return Some(
            json!({ "structure": if placed.is_solid && !is_snow { "solid" } else { "open" } }),
        );
    }
    piece.holes.map(
        |hole| json!({ "holes": [{ "min": hole.min.to_array(), "max": hole.max.to_array() }] }),
    )
}
