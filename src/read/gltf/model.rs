//! Reads a file as a model that can be posed.

use super::scene::is_visible;
use super::{Asset, Beside};
use crate::base::geometry::model::{Joint, Model, Node, NodePose, Primitive};
use crate::base::math::quaternion;
use anyhow::{Result, ensure};
use glam::{Mat4, Vec2, Vec3, Vec4};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};
use std::collections::BTreeSet;

/// The most triangles in a model, with each use of a mesh counted.
const MAX_TRIANGLES: usize = 10_000_000;

impl Asset<'_> {
    /// Textures are read only with a way to read the files `beside` the model.
    pub fn model(&self, beside: Option<Beside>) -> Result<Model> {
        let scene: Vec<usize> =
            self.placed_nodes()?.into_iter().map(|(node, _)| node.value()).collect();
        // What no drawn node uses need not be sound.
        let used: BTreeSet<usize> =
            scene.iter().filter_map(|&node| Some(self.root.nodes[node].mesh?.value())).collect();
        let sources = |mesh: usize| {
            let mesh = self.root.meshes.get(mesh).filter(|_| used.contains(&mesh));
            mesh.into_iter().flat_map(|mesh| &mesh.primitives)
        };
        let used_materials = used
            .iter()
            .flat_map(|&mesh| sources(mesh))
            .filter_map(|source| source.material)
            .collect();
        let (materials, uv_sets): (Vec<_>, Vec<_>) =
            self.materials(beside, &used_materials)?.into_iter().unzip();
        let primitives =
            |mesh: usize| sources(mesh).map(|source| self.primitive(source, &uv_sets)).collect();
        let animations = self.root.animations.iter().enumerate();
        let mut model = Model {
            nodes: self.root.nodes.iter().map(|node| self.node(node)).collect::<Result<_>>()?,
            meshes: (0..self.root.meshes.len()).map(primitives).collect::<Result<_>>()?,
            skins: self.root.skins.iter().map(|skin| self.skin(skin)).collect::<Result<_>>()?,
            animations: animations
                .map(|(number, animation)| self.animation(number, animation))
                .collect(),
            scene,
            materials,
        };
        for &parent in &model.scene {
            self.root.nodes[parent]
                .children
                .iter()
                .flatten()
                .for_each(|child| model.nodes[child.value()].parent = Some(parent));
        }
        ensure!(
            model.triangle_count() <= MAX_TRIANGLES,
            "has over {MAX_TRIANGLES} triangles; simplify it"
        );
        let size = model.pose(None).mesh.bounds().size().max_element();
        ensure!(size > 1e-9, "has no triangles; export a mesh");
        ensure!(size < 1e9, "is over 1e9 across; scale it down");
        Ok(model)
    }

    fn node(&self, node: &gltf_json::Node) -> Result<Node> {
        let mesh = node.mesh.map(|mesh| self.get(mesh)).transpose()?;
        node.skin.map(|skin| self.get(skin)).transpose()?;
        let rest = NodePose {
            translation: node.translation.unwrap_or_default().into(),
            rotation: quaternion(&node.rotation.unwrap_or_default().0),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            weights: node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default(),
            is_visible: is_visible(node),
        };
        let matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
        Ok(Node {
            name: node.name.clone(),
            instances: self.instances(node)?,
            is_masked: false,
            parent: None,
            rest,
            matrix,
            mesh: node.mesh.map(|mesh| mesh.value()),
            skin: node.skin.map(|skin| skin.value()),
        })
    }

    /// `uv_sets` holds each material's set of texture coordinates.
    fn primitive(&self, source: &gltf_json::mesh::Primitive, uv_sets: &[u32]) -> Result<Primitive> {
        let (positions, triangles) = self.surface(source)?;
        source.material.map(|material| self.get(material)).transpose()?;
        let material = source.material.map_or(uv_sets.len() - 1, |material| material.value());
        let checked = |accessor: Option<Index<Accessor>>| -> Result<_> {
            let found = accessor.map(|accessor| self.get(accessor)).transpose()?;
            ensure!(
                found.is_none_or(|found| found.count.0 == positions.len() as u64),
                "has attributes of different lengths; export it again"
            );
            Ok(accessor)
        };
        let find = |name: Semantic| checked(source.attributes.get(&Valid(name)).copied());
        let vectors = |accessor: Option<_>| -> Result<Vec<Vec3>> {
            let Some(accessor) = accessor else { return Ok(Vec::new()) };
            Ok(self.shading(accessor)?.into_iter().map(Vec3::from).collect())
        };
        let mut primitive = Primitive {
            normals: vectors(find(Semantic::Normals)?)?,
            triangles,
            material,
            ..Primitive::default()
        };
        if let Some(uvs) = find(Semantic::TexCoords(uv_sets[material]))? {
            primitive.uvs = self.shading(uvs)?.into_iter().map(Vec2::from).collect();
        }
        primitive.colors = match find(Semantic::Colors(0))? {
            Some(colors) if self.width(colors)? == 4 => {
                self.shading(colors)?.into_iter().map(Vec4::from).collect()
            }
            colors => vectors(colors)?.into_iter().map(|color| color.extend(1.0)).collect(),
        };
        for set in 0.. {
            let Some((joints, weights)) =
                find(Semantic::Joints(set))?.zip(find(Semantic::Weights(set))?)
            else {
                break;
            };
            primitive
                .influences
                .push(self.integers(joints)?.into_iter().zip(self.floats(weights)?).collect());
        }
        for target in source.targets.iter().flatten() {
            primitive
                .morphs
                .push([vectors(checked(target.positions)?)?, vectors(checked(target.normals)?)?]);
        }
        Ok(Primitive { positions, ..primitive })
    }

    fn skin(&self, skin: &gltf_json::Skin) -> Result<Vec<Joint>> {
        let binds =
            skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |matrices| self.floats(matrices))?;
        let joint = |(n, &node): (usize, &Index<gltf_json::Node>)| {
            self.get(node).map(|_| Joint {
                node: node.value(),
                inverse_bind: binds.get(n).map_or(Mat4::IDENTITY, Mat4::from_cols_array),
            })
        };
        skin.joints.iter().enumerate().map(joint).collect()
    }
}
