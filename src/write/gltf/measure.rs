//! Measures the meshes of any file.

use super::document::GENERATOR;
use crate::base::geometry::{Audit, Sheet};
use crate::base::math::Bounds;
use crate::export::manifest::Extent;
use crate::export::paths::{CHUNK_NODE, SNOW_NODE};
use crate::parts::Role;
use crate::read::gltf::Asset;
use crate::read::gltf::scene::is_visible;
use anyhow::Result;
use glam::{DVec3, Vec3};
use gltf_json::mesh::{Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use serde::Deserialize;
use std::collections::BTreeSet;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Extras {
    holes: Vec<Extent>,
    pub structure: Option<String>,
    /// The tag of a [`Role`] is among these.
    #[serde(flatten)]
    tags: serde_json::Map<String, serde_json::Value>,
}

impl Extras {
    pub fn holes(self) -> Vec<Bounds> {
        self.holes
            .into_iter()
            .map(|hole| Bounds { min: hole.min.into(), max: hole.max.into() })
            .collect()
    }

    pub fn of(raw: &gltf_json::Extras) -> Self {
        raw.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
    }
}

impl Asset<'_> {
    /// An audit of each node that has triangles, with its separate snow. They are counted from the origin
    /// that is also returned: the first root's translation, which would cost the positions their precision.
    pub fn measure(&self) -> Result<(DVec3, Vec<Audit>)> {
        let nodes = self.placed_nodes()?;
        let origin = nodes.first().map_or(Vec3::ZERO, |(_, root)| root.w_axis.truncate());
        let is_own = self.root.asset.generator.as_deref() == Some(GENERATOR);
        let mut audits: Vec<Audit> = Vec::new();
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
            let is_named = |start: &str| {
                is_own && node.name.as_ref().is_some_and(|name| name.starts_with(start))
            };
            let extras = Extras::of(&node.extras);
            audit.is_structure = is_own && extras.structure.is_some();
            let is_snow = is_named(SNOW_NODE) && !audit.is_structure;
            let is_loose = audit.is_structure && extras.structure.as_deref() != Some("solid");
            let instances = self.instances(node)?;
            for primitive in &self.get(mesh)?.primitives {
                let (positions, triangles) = self.surface(primitive)?;
                let snow = self.snow_depths(primitive, is_snow || is_named(CHUNK_NODE))?;
                let tags = Extras::of(&primitive.extras).tags;
                let is_tagged = |role: &Role| {
                    role.tag.and_then(|tag| tags.get(tag)).is_some_and(|own| own == true)
                };
                let role = Role::all().find(is_tagged).unwrap_or(if is_snow {
                    Role::SNOW
                } else {
                    Role::SOLID
                });
                let sheet = role.sheet.or(is_loose.then_some(Sheet::Loose));
                for placed in instances.iter().map(|&instance| transform * instance) {
                    let positions: Vec<_> =
                        positions.iter().map(|&p| placed.transform_point3(p)).collect();
                    audit.join(Audit::of(&positions, &triangles, &snow, sheet));
                }
            }
            audit.holes.extend(extras.holes());
            match audits.last_mut() {
                Some(chunk) if is_snow => chunk.join(audit),
                _ => audits.extend(Some(audit).filter(|audit| audit.triangles > 0)),
            }
        }
        Ok((origin.as_dvec3(), audits))
    }

    /// Each vertex's metres of snow, or none. Only a terrain's second texture coordinates hold them.
    fn snow_depths(&self, primitive: &Primitive, is_terrain: bool) -> Result<Vec<f32>> {
        let attribute = |name: Semantic| primitive.attributes.get(&Valid(name));
        match (attribute(Semantic::Extras("SNOW".into())), attribute(Semantic::TexCoords(1))) {
            (Some(&depths), _) => Ok(self.floats::<1>(depths)?.into_flattened()),
            (_, Some(&pairs)) if is_terrain => {
                Ok(self.floats::<2>(pairs)?.iter().map(|&[depth, _]| depth).collect())
            }
            _ => Ok(Vec::new()),
        }
    }
}
