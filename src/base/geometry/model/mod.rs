//! An authored model: a tree of nodes with meshes, skins and animations. Every index in it is valid.

mod animation;
mod collision;
mod edit;
mod material;
mod pose;
mod rest;

pub use animation::{Animation, Channel, Interpolation, NodePose, Property};
pub use material::{AlphaMode, PbrMaterial, Texture, Wrap};
pub use pose::PosedMesh;
pub use rest::RestPrimitive;

use super::Collider;
use crate::base::memo::Keyed;
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A model's file, and the files beside it that it needs, by their relative paths.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ModelFiles {
    #[serde(with = "crate::base::memo::bytes")]
    pub file: Vec<u8>,
    pub beside: BTreeMap<String, Vec<u8>>,
}

impl ModelFiles {
    pub fn read(&self, path: &str) -> anyhow::Result<Vec<u8>> {
        self.beside.get(path).cloned().ok_or_else(|| anyhow::anyhow!("was not found"))
    }
}

/// A model that stands in a level, with the files that it came from.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Prop {
    /// Its path as the recipe first wrote it, or the name of its structure.
    pub label: String,
    pub model: Model,
    pub source: Arc<ModelFiles>,
    /// Made of the nodes that its author named for collision.
    pub colliders: Vec<Keyed<Collider>>,
    /// If this is a scattered prop with snow, the number of the same one without.
    pub bare: Option<u16>,
    /// If it is darkened for a cave, the number of the same one in the open.
    pub lit: Option<u16>,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Model {
    pub nodes: Vec<Node>,
    /// The nodes that are drawn, each after its parent.
    pub scene: Vec<usize>,
    pub meshes: Vec<Vec<Primitive>>,
    pub skins: Vec<Vec<Joint>>,
    pub animations: Vec<Animation>,
    pub materials: Vec<Arc<PbrMaterial>>,
}

impl Model {
    /// With each use of a mesh counted.
    pub fn triangle_count(&self) -> usize {
        let of_node = |node: &Node| {
            let primitives = node.mesh.iter().flat_map(|&mesh| &self.meshes[mesh]);
            primitives
                .map(|primitive| primitive.triangles.len() * node.instances.len())
                .sum::<usize>()
        };
        self.scene.iter().map(|&node| of_node(&self.nodes[node])).sum()
    }

    /// A node's name, or else its number.
    pub fn node_name(&self, node: usize) -> String {
        self.nodes[node].name.clone().unwrap_or_else(|| format!("node{node}"))
    }
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub rest: NodePose,
    /// Takes the place of the pose's translation, rotation and scale.
    pub matrix: Option<Mat4>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// The transform of each copy of its mesh, before its own. A proxy for collision has none.
    pub instances: Vec<Mat4>,
    /// Whether its mesh is white in the mask pass of sprites.
    pub is_masked: bool,
}

impl Node {
    /// One without a parent, a mesh or a transform.
    pub fn named(name: String) -> Self {
        let rest = NodePose {
            translation: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            weights: Vec::new(),
            is_visible: true,
        };
        Self {
            name: Some(name),
            parent: None,
            rest,
            matrix: None,
            mesh: None,
            skin: None,
            is_masked: false,
            instances: vec![Mat4::IDENTITY],
        }
    }
}

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Joint {
    pub node: usize,
    pub inverse_bind: Mat4,
}

/// Triangles of one material. Each attribute has a value for every position, or is empty.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<Vec4>,
    /// Sets of four joints of the node's skin, and their weights.
    pub influences: Vec<Vec<([u32; 4], [f32; 4])>>,
    /// What each morph target adds to the positions, and to the normals.
    pub morphs: Vec<[Vec<Vec3>; 2]>,
    pub triangles: Vec<[u32; 3]>,
    pub material: usize,
}

impl Primitive {
    /// The place on its texture and the vertex colour, at some `weights` of a triangle's corners.
    pub fn texturing_at(&self, corners: [u32; 3], weights: Vec3) -> (Vec2, Vec4) {
        let shares = || corners.into_iter().map(|index| index as usize).zip(weights.to_array());
        (
            shares().map(|(at, share)| self.uvs.get(at).unwrap_or(&Vec2::ZERO) * share).sum(),
            shares().map(|(at, share)| self.colors.get(at).unwrap_or(&Vec4::ONE) * share).sum(),
        )
    }
}
