//! Reads a file as a model that can be posed.

use super::{Asset, Beside};
use crate::geometry::model::{
    Animation, Channel, Interpolation, Joint, Model, Node, NodePose, Primitive, Property,
};
use anyhow::{Result, ensure};
use glam::{Affine2, Mat4, Quat, Vec2, Vec3, Vec4};
use gltf_json::animation as source;
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

/// The most triangles in a model, with each use of a mesh counted.
const MAX_TRIANGLES: usize = 10_000_000;

impl Asset<'_> {
    /// Textures are read only with a way to read the files `beside` the model.
    pub fn model(&self, beside: Option<Beside>) -> Result<Model> {
        let (materials, mappings): (Vec<_>, Vec<_>) = self.materials(beside)?.into_iter().unzip();
        let primitives = |mesh: &gltf_json::Mesh| {
            mesh.primitives.iter().map(|source| self.primitive(source, &mappings)).collect()
        };
        let mut model = Model {
            nodes: self.root.nodes.iter().map(|node| self.node(node)).collect::<Result<_>>()?,
            scene: self.placed_nodes()?.into_iter().map(|(node, _)| node.value()).collect(),
            meshes: self.root.meshes.iter().map(primitives).collect::<Result<_>>()?,
            skins: self.root.skins.iter().map(|skin| self.skin(skin)).collect::<Result<_>>()?,
            animations: self
                .root
                .animations
                .iter()
                .enumerate()
                .map(|(n, animation)| self.animation(n, animation))
                .collect::<Result<_>>()?,
            materials,
        };
        for &parent in &model.scene {
            self.root.nodes[parent]
                .children
                .iter()
                .flatten()
                .for_each(|child| model.nodes[child.value()].parent = Some(parent));
        }
        let drawn = model
            .scene
            .iter()
            .filter_map(|&node| model.nodes[node].mesh)
            .flat_map(|mesh| &model.meshes[mesh]);
        ensure!(
            drawn.map(|primitive| primitive.triangles.len()).sum::<usize>() <= MAX_TRIANGLES,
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
            rotation: Quat::from_vec4(
                Vec4::from(node.rotation.unwrap_or_default().0).normalize_or(Vec4::W),
            ),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
            weights: node.weights.clone().or_else(|| mesh?.weights.clone()).unwrap_or_default(),
        };
        let matrix = node.matrix.as_ref().map(Mat4::from_cols_array);
        Ok(Node {
            parent: None,
            rest,
            matrix,
            mesh: node.mesh.map(|mesh| mesh.value()),
            skin: node.skin.map(|skin| skin.value()),
        })
    }

    /// `mappings` holds each material's set of texture coordinates, and their transform.
    fn primitive(
        &self,
        source: &gltf_json::mesh::Primitive,
        mappings: &[(u32, Affine2)],
    ) -> Result<Primitive> {
        let (positions, triangles) = self.surface(source)?;
        source.material.map(|material| self.get(material)).transpose()?;
        let material = source.material.map_or(mappings.len() - 1, |material| material.value());
        let checked = |accessor: Option<Index<Accessor>>| -> Result<_> {
            let count = accessor
                .map(|accessor| self.get(accessor))
                .transpose()?
                .map(|accessor| accessor.count.0);
            ensure!(
                count.is_none_or(|count| count == positions.len() as u64),
                "has attributes of different lengths; export it again"
            );
            Ok(accessor)
        };
        let find = |name: Semantic| checked(source.attributes.get(&Valid(name)).copied());
        let vectors = |accessor: Option<_>| {
            Ok(accessor
                .map_or(Ok(Vec::new()), |accessor| self.floats(accessor))?
                .into_iter()
                .map(Vec3::from)
                .collect())
        };
        let vectors = |accessor| -> Result<Vec<Vec3>> { vectors(accessor) };
        let mut primitive = Primitive {
            normals: vectors(find(Semantic::Normals)?)?,
            triangles,
            material,
            ..Primitive::default()
        };
        if let Some(uvs) = find(Semantic::TexCoords(mappings[material].0))? {
            primitive.uvs = self
                .floats(uvs)?
                .into_iter()
                .map(|uv| mappings[material].1.transform_point2(Vec2::from(uv)))
                .collect();
        }
        primitive.colors = match find(Semantic::Colors(0))? {
            Some(colors) if self.width(colors)? == 4 => {
                self.floats(colors)?.into_iter().map(Vec4::from).collect()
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

    /// One without a name goes by its number.
    fn animation(&self, number: usize, animation: &gltf_json::Animation) -> Result<Animation> {
        let name = animation.name.clone().unwrap_or_else(|| number.to_string());
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let (Some(sampler), Valid(path)) =
                (animation.samplers.get(channel.sampler.value()), channel.target.path)
            else {
                continue;
            };
            self.get(channel.target.node)?;
            let (property, width, values) = match path {
                source::Property::Translation => (
                    Property::Translation,
                    Some(3),
                    self.floats::<3>(sampler.output)?.into_flattened(),
                ),
                source::Property::Scale => {
                    (Property::Scale, Some(3), self.floats::<3>(sampler.output)?.into_flattened())
                }
                source::Property::Rotation => (
                    Property::Rotation,
                    Some(4),
                    self.floats::<4>(sampler.output)?.into_flattened(),
                ),
                source::Property::MorphTargetWeights => {
                    (Property::Weights, None, self.floats::<1>(sampler.output)?.into_flattened())
                }
            };
            let (interpolation, per_key) = match sampler.interpolation {
                Valid(source::Interpolation::Step) => (Interpolation::Step, 1),
                Valid(source::Interpolation::CubicSpline) => (Interpolation::Cubic, 3),
                _ => (Interpolation::Linear, 1),
            };
            let times = self.floats::<1>(sampler.input)?.into_flattened();
            let keys = times.len() * per_key;
            let fits = keys > 0 && values.len() == keys * width.unwrap_or(values.len() / keys);
            ensure!(
                fits && times.is_sorted(),
                "has keys that do not fit their times in the animation {name:?}; export it again"
            );
            channels.push(Channel {
                node: channel.target.node.value(),
                property,
                interpolation,
                times,
                values,
            });
        }
        Ok(Animation { name, channels })
    }
}
