//! Gives a model its snow, as a child of each node that carries some.

use super::CapSettings;
use crate::base::geometry::model::{Model, Node, PbrMaterial, Primitive};
use crate::base::geometry::{Material, Mesh};
use crate::base::math::turn_normal;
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
    snowy.materials.push(Arc::new(PbrMaterial::plain(Material {
        is_masked: settings.is_masked,
        ..Material::snow()
    })));
    for (node, cap) in nodes.into_iter().zip(caps(&parts, settings)) {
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
            snowy.meshes.push(vec![primitive(&cap, to_node, model.materials.len())]);
        }
    }
    snowy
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
