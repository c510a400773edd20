//! Chunks and structures as glTF nodes.

use super::document::Document;
use super::import::{Copied, import_nodes};
use super::material::{Textures, TilingImages};
use super::piece::{EncodedPiece, collider};
use super::primitive::{EncodedPrimitive, MaterialKey};
use super::props::placed;
use super::stream::PLAIN;
use crate::base::geometry::MaterialId;
use crate::base::memo::Key;
use crate::export::paths;
use crate::parts::Role;
use crate::terrain::level::Level;
use anyhow::{Result, anyhow};
use glam::Quat;
use gltf_json::mesh::{Mode, Primitive};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use serde_json::value::to_raw_value;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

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
    for (piece, node @ (is_snow, underfoot)) in
        pieces.iter().flat_map(|&piece| nodes(piece).map(move |node| (piece, node)))
    {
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
        let name = piece.names.of(node, piece.is_collider);
        let parts = piece.primitives.iter().filter(|part| part.kind.node() == node);
        let primitives: Vec<_> = parts.map(primitive).collect();
        let authored =
            piece.placed.as_ref().and_then(|placed| placed.model.as_ref()).filter(|_| !is_snow);
        if primitives.is_empty() && authored.is_none() {
            continue;
        }
        let mesh = (!primitives.is_empty()).then(|| document.mesh(name.clone(), primitives));
        models.extend(authored.map(|model| (document.root.nodes.len(), model)));
        let mut extras = extras(piece, is_snow);
        if let Some(id) = underfoot {
            extras.get_or_insert_default()["material"] = json!(id.of(&level.materials).name);
        }
        let extras = extras.map(|extras| to_raw_value(&extras)).transpose()?;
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
    children.extend(prop_colliders(&mut document, pieces));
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

/// The nodes that a piece may have, in order.
fn nodes(piece: &EncodedPiece) -> impl Iterator<Item = (bool, Option<MaterialId>)> {
    let own = piece.primitives.iter().map(|part| part.kind.node());
    own.chain([(false, None)]).collect::<BTreeSet<_>>().into_iter()
}

/// A node for each collider of each prop. Those of one shape share its mesh.
fn prop_colliders(document: &mut Document, pieces: &[&EncodedPiece]) -> Vec<Index<Node>> {
    let mut meshes = BTreeMap::new();
    let mut nodes = Vec::new();
    for piece in pieces {
        for (number, own) in piece.props.iter().enumerate() {
            let mesh = *meshes.entry(Key::of(&own.shape)).or_insert_with(|| {
                let EncodedPrimitive { attributes, indices, .. } =
                    collider(PLAIN, Role::SOLID, None, &own.shape.mesh);
                let attributes = attributes
                    .into_iter()
                    .map(|(name, stream)| (Valid(name), document.keep(stream)))
                    .collect();
                let primitive = Primitive {
                    attributes,
                    indices: Some(document.keep(indices)),
                    material: None,
                    mode: Valid(Mode::Triangles),
                    targets: None,
                    extensions: None,
                    extras: None,
                };
                document.mesh(own.name.clone(), vec![primitive])
            });
            let name = format!("{}_{number}_{}", own.name, piece.names.own);
            let name = if own.shape.is_convex {
                paths::convex_collider_of(&name)
            } else {
                paths::collider_of(&name)
            };
            nodes.push(document.root.push(Node {
                name: Some(name),
                mesh: Some(mesh),
                ..placed(own.position, own.rotation, own.scale)
            }));
        }
    }
    nodes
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
