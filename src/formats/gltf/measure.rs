//! Measures the meshes of any file.

use super::Asset;
use super::scene::is_visible;
use crate::formats::manifest::Extent;
use crate::geometry::Audit;
use crate::math::Bounds;
use anyhow::Result;
use glam::{DVec3, Vec3};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Deserialize)]
struct Extras {
    holes: Vec<Extent>,
}

impl Asset<'_> {
    /// An audit of each node that has triangles, counted from the origin that is also returned: the
    /// first root's translation, which would cost the positions their precision.
    pub fn measure(&self) -> Result<(DVec3, Vec<Audit>)> {
        let nodes = self.placed_nodes()?;
        let origin = nodes.first().map_or(Vec3::ZERO, |(_, root)| root.w_axis.truncate());
        let mut audits = Vec::new();
        let mut hidden = BTreeSet::new();
        for (index, mut transform) in nodes {
            let node = self.get(index)?;
            if hidden.contains(&index) || !is_visible(node) {
                hidden.extend(node.children.iter().flatten().copied());
                continue;
            }
            let mut audit = Audit::default();
            let Some(mesh) = node.mesh else { continue };
            transform.w_axis -= origin.extend(0.0);
            let instances = self.instances(node)?;
            for primitive in &self.get(mesh)?.primitives {
                let (positions, triangles) = self.surface(primitive)?;
                let snow = primitive.attributes.get(&Valid(Semantic::Extras("SNOW".into())));
                let snow = snow.map_or(Ok(Vec::new()), |&snow| self.floats::<1>(snow))?;
                for placed in instances.iter().map(|&instance| transform * instance) {
                    let positions: Vec<_> =
                        positions.iter().map(|&p| placed.transform_point3(p)).collect();
                    audit.join(Audit::of(&positions, &triangles, snow.as_flattened()));
                }
            }
            let extras = node
                .extras
                .iter()
                .filter_map(|extras| serde_json::from_str::<Extras>(extras.get()).ok());
            audit.holes.extend(
                extras
                    .flat_map(|extras| extras.holes)
                    .map(|hole| Bounds { min: hole.min.into(), max: hole.max.into() }),
            );
            audits.extend(Some(audit).filter(|audit| audit.triangles > 0));
        }
        Ok((origin.as_dvec3(), audits))
    }
}
