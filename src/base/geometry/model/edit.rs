//! Changes that a recipe may make to a model. Its own nodes and meshes keep their numbers.

use super::{Model, Node};
use glam::{Vec3, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

impl Model {
    /// For each node, whether it is drawn and it or an ancestor `is_chosen`.
    pub fn with_children(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut is_member = vec![false; self.nodes.len()];
        for &node in &self.scene {
            is_member[node] =
                is_chosen(node) || self.nodes[node].parent.is_some_and(|parent| is_member[parent]);
        }
        is_member
    }

    /// The drawn nodes that have this name, or an ancestor with it.
    pub fn family(&self, name: &str) -> Vec<usize> {
        let is_member = self.with_children(|node| self.node_name(node) == name);
        self.scene.iter().copied().filter(|&node| is_member[node]).collect()
    }

    /// Those of its materials, and then of its nodes.
    pub fn names(&self) -> Vec<String> {
        let materials = self
            .materials
            .iter()
            .map(|pbr| pbr.material.name.clone())
            .filter(|name| !name.is_empty());
        materials.chain(self.scene.iter().map(|&node| self.node_name(node))).collect()
    }

    /// Masks the materials with this name, and all of the nodes in its [`Self::family`]. Says whether
    /// there are any.
    pub fn mask(&mut self, name: &str) -> bool {
        let family = self.family(name);
        family.iter().for_each(|&node| self.nodes[node].is_masked = true);
        let named = self.materials.iter_mut().filter(|pbr| pbr.material.name == name);
        named.map(|pbr| Arc::make_mut(pbr).material.is_masked = true).count() + family.len() > 0
    }

    /// Multiplies the colour of each vertex by the `light` at its place. A mesh that several nodes use takes the mean.
    pub fn darken(&mut self, light: impl Fn(Vec3) -> f32) {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for rest in self.rest_primitives() {
            uses.entry((rest.mesh, rest.primitive)).or_default().push(rest.positions);
        }
        for ((mesh, primitive), uses) in uses {
            let colors = &mut self.meshes[mesh][primitive].colors;
            colors.resize(uses[0].len(), Vec4::ONE);
            for (vertex, color) in colors.iter_mut().enumerate() {
                let sum: f32 = uses.iter().map(|positions| light(positions[vertex])).sum();
                *color *= Vec3::splat(sum / uses.len() as f32).extend(1.0);
            }
        }
    }

    /// Puts the scene under a new root, which scales it.
    pub fn scale(&mut self, name: &str, factor: f32) {
        let root = self.nodes.len();
        let mut has_children = vec![false; root];
        self.nodes
            .iter()
            .filter_map(|node| node.parent)
            .for_each(|parent| has_children[parent] = true);
        for &index in &self.scene {
            let node = &mut self.nodes[index];
            // A skinned mesh follows its joints alone, and glTF wants it at the top.
            if node.parent.is_none() && (node.skin.is_none() || has_children[index]) {
                node.parent = Some(root);
            }
        }
        self.nodes.push(Node::named(name.into()));
        self.nodes[root].rest.scale = Vec3::splat(factor);
        self.scene.insert(0, root);
    }
}
