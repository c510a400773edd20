//! Gives a model its snow, as a child of each node that carries some.

use super::CapSettings;
use crate::base::geometry::model::{Model, Node, PbrMaterial, Primitive};
use crate::base::geometry::{Dressing, Material, Mesh};
use crate::base::math::turn_normal;
use crate::terrain::snow::icicles::{Site, eaves};
use glam::{Mat4, Vec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The name of the snow's material, and the ending of its nodes' names.
pub const MATERIAL: &str = "snow";

/// The triangles at rest of each node that is neither skinned nor morphed.
pub(super) fn rigid_parts(model: &Model) -> Vec<(usize, Vec<[Vec3; 3]>)> {
    let mut parts = BTreeMap::<usize, Vec<_>>::new();
    for rest in model.rest_primitives() {
        let is_morphed = !model.meshes[rest.mesh][rest.primitive].morphs.is_empty();
        if model.nodes[rest.node].skin.is_none() && !is_morphed {
            parts.entry(rest.node).or_default().extend(rest.corners());
        }
    }
    parts.into_iter().collect()
}

/// The model as it was, with further nodes and meshes after its own. `caps` makes or recalls their snow.
pub fn snowed(
    model: &Model,
    settings: &CapSettings,
    caps: impl FnOnce(&[Vec<[Vec3; 3]>], &CapSettings) -> Vec<Mesh>,
) -> Model {
    let (nodes, parts): (Vec<usize>, Vec<_>) = rigid_parts(model).into_iter().unzip();
    let transforms = model.rest_transforms();
    let mut snowy = model.clone();
    let snow = Material { is_masked: settings.is_masked, ..Material::snow() };
    let ice = settings.icicles.map(|_| Dressing::Icicle.material(&snow));
    snowy
        .materials
        .extend([snow].into_iter().chain(ice).map(|own| Arc::new(PbrMaterial::plain(own))));
    let caps = caps(&parts, settings);
    let icicles = icicles(&parts, &caps, settings, &|_| f32::NEG_INFINITY);
    for ((node, cap), icicles) in nodes.into_iter().zip(caps).zip(icicles) {
        // A node that is scaled flat has no space of its own to put snow in.
        let to_node = transforms[node].as_dmat4().inverse().as_mat4();
        if !cap.triangles.is_empty() && to_node.is_finite() {
            let name = format!("{}_{MATERIAL}", model.node_name(node));
            snowy.scene.push(snowy.nodes.len());
            snowy.nodes.push(Node {
                parent: Some(node),
                mesh: Some(snowy.meshes.len()),
                ..Node::named(name)
            });
            let meshes = [cap, icicles].into_iter().zip(model.materials.len()..);
            let meshes = meshes.filter(|(mesh, _)| !mesh.triangles.is_empty());
            snowy
                .meshes
                .push(meshes.map(|(mesh, material)| primitive(&mesh, to_node, material)).collect());
        }
    }
    snowy
}

/// The icicles of each of some parts, under their `caps`. None hangs under the `floor`, or under the lowest part.
pub fn icicles(
    parts: &[Vec<[Vec3; 3]>],
    caps: &[Mesh],
    settings: &CapSettings,
    floor: &dyn Fn(Vec3) -> f32,
) -> Vec<Mesh> {
    let Some(icicles) = settings.icicles else { return vec![Mesh::default(); parts.len()] };
    let mut whole = Mesh::of_faces(parts.iter().flatten().copied());
    let (bare, lowest) = (whole.vertices.len(), whole.bounds().min.y as f32);
    caps.iter().for_each(|cap| whole.append(cap));
    whole.vertices[bare..].iter_mut().for_each(|vertex| vertex.snow = settings.depth);
    let floor = |p: Vec3| floor(p).max(lowest);
    let site = Site::new(&whole, &floor);
    parts
        .iter()
        .map(|part| site.hang(&eaves(part.iter().copied()), icicles, settings.seed))
        .collect()
}

fn primitive(cap: &Mesh, transform: Mat4, material: usize) -> Primitive {
    let is_mirrored = transform.as_dmat4().determinant() < 0.0;
    let vertices = || cap.vertices.iter();
    Primitive {
        positions: vertices().map(|vertex| transform.transform_point3(vertex.position)).collect(),
        normals: vertices().map(|vertex| turn_normal(transform, vertex.normal)).collect(),
        triangles: cap
            .triangles
            .iter()
            .map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] })
            .collect(),
        material,
        ..Primitive::default()
    }
}
