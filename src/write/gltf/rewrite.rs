//! Writes a model as it was authored, in one GLB, with what a recipe added to it or hid.
//!
//! The file's own JSON is edited, so all that is not read here is kept too.

use super::document::{Pieces, glb};
use super::stream::{PLAIN, Stream};
use crate::base::geometry::Material;
use crate::base::geometry::model::{Model, ModelFiles, PbrMaterial, Primitive, Texture, Wrap};
use crate::read::gltf::asset::{fetch, split};
use crate::read::gltf::tidy::objects;
use crate::read::gltf::{Asset, compression};
use crate::read::picture::is_ktx2;
use crate::write::picture::encode_png;
use anyhow::{Result, bail};
use gltf_json::Index;
use gltf_json::texture::{MagFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Both sides show, because the underside of snow is left open. A film has a `texture`.
pub fn snow_material(
    Material { name, color, roughness, .. }: &Material,
    texture: Option<usize>,
) -> Value {
    let factors = json!({ "baseColorFactor": color.extend(1.0).to_array(), "metallicFactor": 0, "roughnessFactor": roughness });
    let mut material =
        json!({ "name": name, "pbrMetallicRoughness": factors, "doubleSided": true });
    if let Some(index) = texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
        material["alphaMode"] = "MASK".into();
    }
    material
}

pub fn sampler(Texture { wraps, is_blocky, .. }: &Texture) -> Sampler {
    let [wrap_s, wrap_t] = wraps.map(|wrap| match wrap {
        Wrap::Clamp => Valid(WrappingMode::ClampToEdge),
        Wrap::Repeat => Valid(WrappingMode::Repeat),
        Wrap::Mirror => Valid(WrappingMode::MirroredRepeat),
    });
    Sampler {
        wrap_s,
        wrap_t,
        mag_filter: is_blocky.then_some(Valid(MagFilter::Nearest)),
        ..Sampler::default()
    }
}

pub(super) struct Writer {
    pub root: Value,
    pub binary: Vec<u8>,
}

/// `model` was read from `source`, and has any further nodes and meshes after those. Its further
/// meshes are snow. Errors carry on from the file's name.
pub fn rewrite(source: &ModelFiles, model: &Model) -> Result<Pieces<'static>> {
    let asset = Asset::open(&source.file, &|path| source.read(path))?;
    let mut writer = Writer { root: split(&source.file)?.0, binary: Vec::new() };
    let stubs = writer.join_buffers(&asset);
    writer.drop_hidden(model);
    writer.add_nodes(model, asset.root.nodes.len())?;
    // These come last, so that a mirror can take them out again.
    writer.embed_images(source)?;
    let whole = json!({ "byteLength": writer.binary.len() });
    writer.root["buffers"] = [whole].into_iter().chain(stubs).collect();
    glb(serde_json::to_vec(&writer.root)?, vec![writer.binary.into()])
}

/// Adds to a list of an object, and returns the item's index.
fn push(owner: &mut Value, list: &str, item: Value) -> usize {
    let mut items = match owner[list].take() {
        Value::Array(items) => items,
        _ => Vec::new(),
    };
    let index = items.len();
    items.push(item);
    owner[list] = items.into();
    index
}

impl Writer {
    /// Returns where the bytes start.
    fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.binary.len();
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        start
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.append(bytes), "byteLength": bytes.len() });
        push(&mut self.root, "bufferViews", view)
    }

    fn accessor(&mut self, stream: Stream) -> usize {
        let view = self.view(&stream.bytes);
        self.root["bufferViews"][view]["target"] = json!(stream.target);
        push(&mut self.root, "accessors", json!(stream.accessor(Index::new(view as u32))))
    }

    /// Moves every buffer's data into the first, and returns the buffers that have none.
    fn join_buffers(&mut self, asset: &Asset) -> Vec<Value> {
        let mut stubs = Vec::new();
        // Each buffer's new number, and its start there.
        let mut places = Vec::new();
        for (number, bytes) in asset.buffers.iter().enumerate().take(asset.root.buffers.len()) {
            if bytes.is_empty() {
                stubs.push(self.root["buffers"][number].clone());
                places.push((stubs.len(), 0));
            } else {
                places.push((0, self.append(bytes)));
            }
        }
        let relocate = |view: &mut Value| {
            if let Some(&(buffer, start)) =
                view["buffer"].as_u64().and_then(|old| places.get(old as usize))
            {
                view["byteOffset"] =
                    view["byteOffset"].as_u64().unwrap_or(0).saturating_add(start as u64).into();
                view["buffer"] = buffer.into();
            }
        };
        for view in objects(&mut self.root, "bufferViews") {
            relocate(view);
            for name in compression::EXTENSIONS {
                view.get_mut("extensions").and_then(|all| all.get_mut(name)).map(relocate);
            }
        }
        stubs
    }

    fn embed_images(&mut self, source: &ModelFiles) -> Result<()> {
        for number in 0..self.root["images"].as_array().map_or(0, Vec::len) {
            let uri = self.root["images"][number]
                .as_object_mut()
                .and_then(|image| image.shift_remove("uri"));
            let Some(Value::String(uri)) = uri else { continue };
            let bytes = fetch(&uri, &|path| source.read(path))?;
            let mime = match image::guess_format(&bytes) {
                Ok(format) => format.to_mime_type(),
                Err(_) if is_ktx2(&bytes) => "image/ktx2",
                Err(_) => bail!(
                    "has a texture, image {number}, of no known format; convert it to PNG or JPEG"
                ),
            };
            let view = self.view(&bytes);
            self.root["images"][number]["bufferView"] = view.into();
            self.root["images"][number]["mimeType"] = mime.into();
        }
        Ok(())
    }

    /// A hidden node loses its mesh but stays, since it may be a joint.
    fn drop_hidden(&mut self, model: &Model) {
        let is_empty = |node: usize| model.nodes.get(node).is_some_and(|node| node.mesh.is_none());
        for (_, node) in
            objects(&mut self.root, "nodes").enumerate().filter(|(node, _)| is_empty(*node))
        {
            if let Some(extensions) = node.get_mut("extensions").and_then(Value::as_object_mut) {
                extensions.shift_remove("EXT_mesh_gpu_instancing");
            }
            if let Some(node) = node.as_object_mut() {
                node.retain(|key, _| !["mesh", "skin", "weights"].contains(&key.as_str()));
            }
        }
        let morphs_nothing = |target: &Value| {
            target["path"] == "weights"
                && target["node"].as_u64().is_some_and(|node| is_empty(node as usize))
        };
        if let Some(animations) = self.root.get_mut("animations").and_then(Value::as_array_mut) {
            animations.retain_mut(|animation| {
                animation.get_mut("channels").and_then(Value::as_array_mut).is_some_and(
                    |channels| {
                        channels.retain(|channel| !morphs_nothing(&channel["target"]));
                        !channels.is_empty()
                    },
                )
            });
            if animations.is_empty() {
                self.root.as_object_mut().and_then(|root| root.shift_remove("animations"));
            }
        }
    }

    /// Adds the nodes from number `first` on.
    fn add_nodes(&mut self, model: &Model, first: usize) -> Result<()> {
        let used = model.nodes[first..]
            .iter()
            .filter_map(|node| node.mesh)
            .flat_map(|mesh| &model.meshes[mesh]);
        let mut materials = BTreeMap::new();
        for number in used.map(|snow| snow.material).collect::<BTreeSet<_>>() {
            materials.insert(number, self.material(&model.materials[number])?);
        }
        for node in &model.nodes[first..] {
            let mut added = json!({ "name": node.name });
            if let Some(mesh) = node.mesh {
                let primitive = |snow: &Primitive| self.primitive(snow, materials[&snow.material]);
                let primitives: Vec<_> = model.meshes[mesh].iter().map(primitive).collect();
                let mesh = json!({ "name": node.name, "primitives": primitives });
                added["mesh"] = push(&mut self.root, "meshes", mesh).into();
            } else {
                added["scale"] = json!(node.rest.scale.to_array());
            }
            push(&mut self.root, "nodes", added);
        }
        for (child, node) in model.nodes.iter().enumerate() {
            if let Some(parent) = node.parent.filter(|&parent| parent.max(child) >= first) {
                push(&mut self.root["nodes"][parent], "children", child.into());
            }
        }
        // A new root takes the place of its children in every scene.
        for scene in objects(&mut self.root, "scenes") {
            let Some(nodes) = scene.get_mut("nodes").and_then(Value::as_array_mut) else {
                continue;
            };
            let root = |node: &Value| {
                model.nodes.get(node.as_u64()? as usize)?.parent.filter(|&root| root >= first)
            };
            let new = nodes.iter().find_map(root);
            nodes.retain(|node| root(node).is_none());
            nodes.extend(new.map(Value::from));
        }
        Ok(())
    }

    fn material(&mut self, snow: &PbrMaterial) -> Result<usize> {
        let mut texture = None;
        if let Some(own) = &snow.texture {
            let image = json!({ "bufferView": self.view(&encode_png(&own.picture)?), "mimeType": "image/png" });
            let source = push(&mut self.root, "images", image);
            let sampler = push(&mut self.root, "samplers", json!(sampler(own)));
            texture = Some(push(
                &mut self.root,
                "textures",
                json!({ "source": source, "sampler": sampler }),
            ));
        }
        Ok(push(&mut self.root, "materials", snow_material(&snow.material, texture)))
    }

    fn primitive(&mut self, snow: &Primitive, material: usize) -> Value {
        let positions = self.accessor(PLAIN.positions(snow.positions.iter().copied()));
        let normals = self.accessor(PLAIN.normals(snow.normals.iter().copied()));
        let indices = self.accessor(PLAIN.indices(&snow.triangles, snow.positions.len()));
        let mut attributes = json!({ "POSITION": positions, "NORMAL": normals });
        if !snow.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.accessor(PLAIN.floats(snow.uvs.iter().copied())).into();
            attributes["COLOR_0"] = self
                .accessor(PLAIN.floats(snow.colors.iter().map(|color| color.to_array())))
                .into();
        }
        json!({ "attributes": attributes, "indices": indices, "material": material })
    }
}
