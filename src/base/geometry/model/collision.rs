//! The nodes of a model that an engine takes for colliders, by their names.

use super::Model;
use crate::base::geometry::{Collider, Mesh};

#[derive(Clone, Copy)]
struct Hint {
    is_convex: bool,
    is_drawn: bool,
}

/// Godot's endings and Unreal's beginnings count. Blender may have added a number, as in `.001`.
fn hint(name: &str) -> Option<Hint> {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let (is_convex, is_drawn) = match name.rsplit_once('-').map(|(_, ending)| ending) {
        _ if name.starts_with("UCX_") || name.starts_with("UBX_") => (true, false),
        Some("convcolonly") => (true, false),
        Some("colonly") => (false, false),
        Some("convcol") => (true, true),
        Some("col") => (false, true),
        _ => return None,
    };
    Some(Hint { is_convex, is_drawn })
}

impl Model {
    /// Returns a collider for each such node, at rest. One that is only for collision is no longer drawn, unless
    /// that would leave nothing.
    pub fn take_colliders(&mut self) -> Vec<Collider> {
        let hints: Vec<_> = self.nodes.iter().map(|node| hint(node.name.as_deref()?)).collect();
        if hints.iter().all(Option::is_none) {
            return Vec::new();
        }
        let is_drawn = |node: usize| hints[node].is_none_or(|hint| hint.is_drawn);
        let primitives = self.rest_primitives();
        if primitives.iter().any(|own| is_drawn(own.node)) {
            (0..hints.len())
                .filter(|&node| !is_drawn(node))
                .for_each(|node| self.nodes[node].instances.clear());
        }
        let colliders = primitives.chunk_by(|a, b| a.node == b.node).filter_map(|own| {
            let is_convex = hints[own[0].node]?.is_convex;
            let mesh = Mesh::of_faces(own.iter().flat_map(|part| part.corners())).cleaned();
            (!mesh.triangles.is_empty()).then_some(Collider { mesh, is_convex })
        });
        colliders.collect()
    }
}
