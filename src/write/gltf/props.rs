//! Scattered points as glTF nodes.

use super::document::Document;
use super::import::{Copied, import};
use super::stream::PLAIN;
use crate::export::paths;
use crate::scatter::{MIRROR, PlacedLayer, Pose, Scattered, Spawn};
use crate::scene::Scene;
use crate::terrain::snow::cap;
use crate::write::points::Attributes;
use anyhow::{Result, anyhow, ensure};
use glam::{DVec3, Quat, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node};
use serde_json::json;
use std::collections::BTreeMap;

/// The most primitives that Godot allows a mesh.
const MAX_SURFACES: usize = 256;
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A document with a node for each layer, under a root that carries the level's origin.
pub fn props_document(Scene { level, scattered, .. }: &Scene) -> Result<Document<'static>> {
    let origin = level.offset();
    let mut writer = Writer {
        document: Document::new(),
        copied: Copied::default(),
        meshes: BTreeMap::new(),
        scattered,
        origin,
    };
    let mut layers = Vec::new();
    for layer in &scattered.layers {
        let children = writer.layer(layer)?;
        if !children.is_empty() {
            let name = Some(paths::plain_node(&layer.name));
            let children = Some(children);
            layers.push(writer.document.root.push(Node { name, children, ..Node::default() }));
        }
    }
    writer.document.set_scene(Node {
        name: Some(paths::plain_node(&format!("{}_props", level.name))),
        translation: Some(origin.as_vec3().to_array()),
        children: Some(layers),
        ..Node::default()
    });
    Ok(writer.document)
}

/// A document with a node for each of the props, at the origin.
pub fn models_document(scattered: &Scattered) -> Result<Document<'static>> {
    let mut document = Document::new();
    let mut copied = Copied::default();
    let mut children = Vec::new();
    for (prop, number) in scattered.props.iter().zip(0..) {
        let mesh =
            import(&mut document, &mut copied, prop, paths::model_node(&prop.label) + "_mesh")
                .map_err(|error| anyhow!("{} {error:#}", prop.label))?;
        let surfaces = document.root.meshes[mesh.value()].primitives.len();
        ensure!(
            surfaces <= MAX_SURFACES,
            "{} has {surfaces} materials, and Godot draws at most {MAX_SURFACES} of one mesh; join some, or divide the model",
            prop.label
        );
        let name = Some(paths::library_node(number));
        children.push(document.root.push(Node { name, mesh: Some(mesh), ..Node::default() }));
    }
    let name = Some("models".into());
    document.set_scene(Node { name, children: Some(children), ..Node::default() });
    Ok(document)
}

struct Writer<'a> {
    document: Document<'static>,
    copied: Copied,
    /// The name and the mesh of each prop that has been used.
    meshes: BTreeMap<u16, (String, Index<Mesh>)>,
    scattered: &'a Scattered,
    origin: DVec3,
}

impl Writer<'_> {
    fn layer(&mut self, layer: &PlacedLayer) -> Result<Vec<Index<Node>>> {
        let mut nodes = Vec::new();
        let mut batches = BTreeMap::<(u16, bool), Vec<_>>::new();
        for (number, instance) in layer.instances.iter().enumerate() {
            let place = (instance.position - self.origin).as_vec3() - Vec3::Y * instance.drop;
            let node = match instance.spawn {
                Spawn::Nothing => continue,
                Spawn::Prop { prop, is_instanced: true, .. } => {
                    batches
                        .entry((prop, instance.is_mirrored()))
                        .or_default()
                        .push(instance.in_batch(place));
                    continue;
                }
                Spawn::Prop { prop, .. } => {
                    let (name, mesh) = self.mesh(prop)?;
                    Node {
                        name: Some(format!("{name}_{number}")),
                        mesh: Some(*mesh),
                        ..placed(place, instance.rotation, instance.scale)
                    }
                }
                Spawn::Marker(text) => {
                    let attributes = Attributes::of(layer, instance);
                    Node {
                        name: Some(paths::plain_node(&self.scattered.strings[usize::from(text)])),
                        extras: Some(serde_json::value::to_raw_value(&attributes)?),
                        ..placed(place, instance.rotation, instance.scale)
                    }
                }
            };
            nodes.push(self.document.root.push(node));
        }
        for ((prop, is_mirrored), batch) in batches {
            nodes.push(self.batch(prop, is_mirrored, &batch)?);
        }
        for (number, line) in layer.splines.iter().enumerate().filter(|(_, line)| line.len() > 1) {
            nodes.push(
                self.spline(paths::plain_node(&format!("{}_spline_{number}", layer.name)), line),
            );
        }
        Ok(nodes)
    }

    fn mesh(&mut self, number: u16) -> Result<&(String, Index<Mesh>)> {
        if !self.meshes.contains_key(&number) {
            let prop = &self.scattered.props[usize::from(number)];
            let name = paths::model_node(&prop.label);
            let name = if prop.bare.is_some() { format!("{name}_{}", cap::MATERIAL) } else { name };
            let mesh = import(&mut self.document, &mut self.copied, prop, name.clone())
                .map_err(|error| anyhow!("{} {error:#}", prop.label))?;
            self.meshes.insert(number, (name, mesh));
        }
        Ok(&self.meshes[&number])
    }

    /// One node that draws a prop at many places.
    fn batch(&mut self, prop: u16, is_mirrored: bool, batch: &[Pose]) -> Result<Index<Node>> {
        let (name, mesh) = self.mesh(prop)?.clone();
        let all = || batch.iter();
        let [translation, rotation, scale] = [
            PLAIN.floats(all().map(|pose| pose.place)),
            PLAIN.floats(all().map(|pose| pose.rotation.to_array())),
            PLAIN.floats(all().map(|pose| pose.scale)),
        ]
        .map(|stream| self.document.keep_for_instances(stream));
        self.document.uses_extension(INSTANCING);
        let attributes =
            json!({ "TRANSLATION": translation, "ROTATION": rotation, "SCALE": scale });
        let mut extensions = gltf_json::extensions::scene::Node::default();
        extensions.others.insert(INSTANCING.into(), json!({ "attributes": attributes }));
        Ok(self.document.root.push(Node {
            name: Some(name),
            mesh: Some(mesh),
            scale: is_mirrored.then_some(MIRROR.to_array()),
            extensions: Some(extensions),
            ..Node::default()
        }))
    }

    fn spline(&mut self, name: String, line: &[DVec3]) -> Index<Node> {
        let positions = PLAIN.positions(line.iter().map(|&point| (point - self.origin).as_vec3()));
        let strip = Primitive {
            attributes: [(Valid(Semantic::Positions), self.document.keep(positions))].into(),
            indices: None,
            material: None,
            mode: Valid(Mode::LineStrip),
            targets: None,
            extensions: None,
            extras: None,
        };
        let mesh = Some(self.document.mesh(name.clone(), vec![strip]));
        self.document.root.push(Node { name: Some(name), mesh, ..Node::default() })
    }
}

pub(super) fn placed(place: Vec3, rotation: Quat, scale: Vec3) -> Node {
    let unit = rotation.normalize().to_array().map(|part| part.clamp(-1.0, 1.0));
    Node {
        translation: Some(place.to_array()),
        rotation: (rotation != Quat::IDENTITY).then_some(UnitQuaternion(unit)),
        scale: (scale != Vec3::ONE).then_some(scale.to_array()),
        ..Node::default()
    }
}
