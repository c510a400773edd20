//! Reads a file's nodes and their triangles.

use super::Asset;
use crate::base::math::quaternion;
use anyhow::{Result, ensure};
use glam::{Mat4, Quat, Vec3};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use serde_json::Value;

fn local_transform(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        quaternion(&node.rotation.unwrap_or_default().0),
        node.translation.unwrap_or_default().into(),
    )
}

fn extension<'a>(node: &'a Node, name: &str) -> Option<&'a Value> {
    node.extensions.as_ref()?.others.get(name)
}

/// Whether a node shows, if its parent does.
pub fn is_visible(node: &Node) -> bool {
    extension(node, "KHR_node_visibility").is_none_or(|keys| keys["visible"] != false)
}

impl Asset<'_> {
    /// The nodes of the default scene, parents first, each with its transform to the scene.
    pub fn placed_nodes(&self) -> Result<Vec<(Index<Node>, Mat4)>> {
        let first_used = self.root.scenes.iter().position(|scene| !scene.nodes.is_empty());
        let roots = match self.root.scene.or(first_used.map(|scene| Index::new(scene as u32))) {
            Some(scene) => self.get(scene)?.nodes.clone(),
            None => {
                let children: std::collections::BTreeSet<_> = self
                    .root
                    .nodes
                    .iter()
                    .flat_map(|node| node.children.iter().flatten())
                    .collect();
                (0..self.root.nodes.len() as u32)
                    .map(Index::new)
                    .filter(|node| !children.contains(node))
                    .collect()
            }
        };
        let mut placed: Vec<_> = roots.into_iter().map(|root| (root, Mat4::IDENTITY)).collect();
        let mut next = 0;
        while let Some(&(index, parent)) = placed.get(next) {
            ensure!(
                placed.len() <= self.root.nodes.len(),
                "has nodes that do not form a tree; export it again"
            );
            let node = self.get(index)?;
            let transform = parent * local_transform(node);
            ensure!(
                transform.is_finite(),
                "has a transform that is not finite on node {index}; export it again"
            );
            placed[next].1 = transform;
            placed.extend(node.children.iter().flatten().map(|&child| (child, transform)));
            next += 1;
        }
        Ok(placed)
    }

    /// The transform of each copy of a node's mesh, before the node's own.
    pub fn instances(&self, node: &Node) -> Result<Vec<Mat4>> {
        let Some(keys) = extension(node, "EXT_mesh_gpu_instancing") else {
            return Ok(vec![Mat4::IDENTITY]);
        };
        let accessor =
            |name: &str| keys["attributes"][name].as_u64().map(|index| Index::new(index as u32));
        let vectors =
            |name: &str| accessor(name).map_or(Ok(Vec::new()), |index| self.floats::<3>(index));
        let translations = vectors("TRANSLATION")?;
        let scales = vectors("SCALE")?;
        let rotations =
            accessor("ROTATION").map_or(Ok(Vec::new()), |index| self.floats::<4>(index))?;
        let copy = |n: usize| {
            Mat4::from_scale_rotation_translation(
                scales.get(n).map_or(Vec3::ONE, |&scale| scale.into()),
                rotations.get(n).map_or(Quat::IDENTITY, |parts| quaternion(parts)),
                translations.get(n).map_or(Vec3::ZERO, |&place| place.into()),
            )
        };
        Ok((0..translations.len().max(scales.len()).max(rotations.len()).max(1))
            .map(copy)
            .collect())
    }

    /// A primitive's positions and triangles. Points and lines have no triangles.
    pub fn surface(&self, primitive: &Primitive) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
        let Some(&positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else {
            return Ok(Default::default());
        };
        let positions: Vec<Vec3> = self.floats(positions)?.into_iter().map(Vec3::from).collect();
        let indices = match primitive.indices {
            Some(indices) => self.integers::<1>(indices)?.into_flattened(),
            None => (0..positions.len() as u32).collect(),
        };
        ensure!(
            indices.iter().all(|&index| (index as usize) < positions.len()),
            "has an index past its vertices; export it again"
        );
        let threes = indices.windows(3);
        let triangles = match primitive.mode {
            Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Valid(Mode::TriangleStrip) => threes
                .enumerate()
                .map(|(n, three)| [three[n % 2], three[1 - n % 2], three[2]])
                .collect(),
            Valid(Mode::TriangleFan) => {
                threes.map(|three| [indices[0], three[1], three[2]]).collect()
            }
            _ => Vec::new(),
        };
        Ok((positions, triangles))
    }
}
