//! A model at one moment, as plain triangles.

use super::{Model, NodePose, PbrMaterial, Primitive};
use crate::base::geometry::{Mesh, Vertex, triangle};
use crate::base::math::turn_normal;
use glam::{Mat4, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// Triangles whose look comes from their own materials, not from a level's materials.
#[derive(Clone, Debug, Default)]
pub struct PosedMesh {
    pub mesh: Mesh,
    /// For each vertex: where it lies on its texture, and its alpha.
    pub texturing: Vec<(Vec2, f32)>,
    /// The material of each triangle.
    pub materials: Vec<Arc<PbrMaterial>>,
}

impl Model {
    /// At rest, or at a time in seconds of the animation with that index.
    pub fn pose(&self, animation_time: Option<(usize, f64)>) -> PosedMesh {
        let mut posed = PosedMesh::default();
        self.each_primitive(animation_time, |[node, mesh, primitive], weights, transform| {
            let primitive = &self.meshes[mesh][primitive];
            let mut pbr = self.materials[primitive.material].clone();
            if self.nodes[node].is_masked {
                Arc::make_mut(&mut pbr).material.is_masked = true;
            }
            posed.add(primitive, &pbr, weights, transform);
        });
        posed
    }

    /// From each node's space to the model's, at rest.
    pub fn rest_transforms(&self) -> Vec<Mat4> {
        self.transforms(&self.nodes.iter().map(|node| node.rest.clone()).collect::<Vec<_>>())
    }

    fn transforms(&self, poses: &[NodePose]) -> Vec<Mat4> {
        let mut placed = vec![Mat4::IDENTITY; self.nodes.len()];
        for &index in &self.scene {
            let node = &self.nodes[index];
            let NodePose { scale, rotation, translation, .. } = &poses[index];
            let local = node.matrix.unwrap_or_else(|| {
                Mat4::from_scale_rotation_translation(*scale, *rotation, *translation)
            });
            placed[index] = node.parent.map_or(local, |parent| placed[parent] * local);
        }
        placed
    }

    /// Visits each use of a primitive with its node and its place in `meshes`, its morph weights, and the transform of
    /// each of its vertices.
    pub(super) fn each_primitive(
        &self,
        animation_time: Option<(usize, f64)>,
        mut visit: impl FnMut([usize; 3], &[f32], &dyn Fn(usize) -> Mat4),
    ) {
        let mut poses: Vec<NodePose> = self.nodes.iter().map(|node| node.rest.clone()).collect();
        if let Some((animation, time)) = animation_time {
            self.animations[animation]
                .channels
                .iter()
                .for_each(|channel| channel.apply(time as f32, &mut poses[channel.node]));
        }
        let placed = self.transforms(&poses);
        for &index in &self.scene {
            let node = &self.nodes[index];
            poses[index].is_visible &= node.parent.is_none_or(|parent| poses[parent].is_visible);
            let joints = node.skin.iter().flat_map(|&skin| &self.skins[skin]);
            let joints: Vec<Mat4> =
                joints.map(|joint| placed[joint.node] * joint.inverse_bind).collect();
            let Some(mesh) = node.mesh.filter(|_| poses[index].is_visible) else { continue };
            for rigid in node.instances.iter().map(|&instance| placed[index] * instance) {
                for (number, primitive) in self.meshes[mesh].iter().enumerate() {
                    let transform =
                        |vertex: usize| skinned(primitive, vertex, &joints).unwrap_or(rigid);
                    visit([index, mesh, number], &poses[index].weights, &transform);
                }
            }
        }
    }
}

/// A vertex's position (`which` is 0) or normal (1), with the morph targets applied.
pub(super) fn shaped(primitive: &Primitive, weights: &[f32], vertex: usize, which: usize) -> Vec3 {
    let morphs = primitive.morphs.iter().zip(weights);
    let shifts = morphs.filter_map(|(morph, &weight)| Some(*morph[which].get(vertex)? * weight));
    shifts.fold([&primitive.positions, &primitive.normals][which][vertex], |sum, shift| sum + shift)
}

/// A transform may throw a vertex beyond any number.
pub(super) fn is_drawn(position: Vec3) -> bool {
    position.abs().cmplt(Vec3::splat(1e12)).all()
}

/// The blend of a vertex's joints, if it has any.
fn skinned(primitive: &Primitive, vertex: usize, joints: &[Mat4]) -> Option<Mat4> {
    let pairs =
        primitive.influences.iter().flat_map(|set| set[vertex].0.into_iter().zip(set[vertex].1));
    let known = pairs.filter_map(|(joint, weight)| Some((*joints.get(joint as usize)?, weight)));
    let (sum, total) = known.fold((Mat4::ZERO, 0.0), |(sum, total), (joint, weight)| {
        (sum + joint * weight, total + weight)
    });
    (total > 0.0).then(|| sum * total.recip())
}

impl PosedMesh {
    /// At some `weights` of a triangle's corners.
    pub fn opacity(&self, triangle: usize, weights: Vec3) -> f32 {
        let corners = self.mesh.triangles[triangle].map(|index| self.texturing[index as usize]);
        let mixed: Vec3 = (0..3).map(|at| corners[at].0.extend(corners[at].1) * weights[at]).sum();
        self.materials[triangle].at(mixed.truncate(), Vec3::ONE.extend(mixed.z)).1
    }

    /// Adds a moved copy of another posed mesh.
    pub fn append(&mut self, other: &Self, transform: Mat4) {
        let first = self.mesh.vertices.len() as u32;
        let is_mirrored = transform.determinant() < 0.0;
        self.mesh.vertices.extend(other.mesh.vertices.iter().map(|&vertex| Vertex {
            position: transform.transform_point3(vertex.position),
            normal: turn_normal(transform, vertex.normal),
            ..vertex
        }));
        self.mesh.triangles.extend(other.mesh.triangles.iter().map(|&[a, b, c]| {
            (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|index| first + index)
        }));
        self.texturing.extend_from_slice(&other.texturing);
        self.materials.extend_from_slice(&other.materials);
    }

    fn add(
        &mut self,
        primitive: &Primitive,
        material: &Arc<PbrMaterial>,
        weights: &[f32],
        transform: impl Fn(usize) -> Mat4,
    ) {
        let vertex = |index: usize| {
            let transform = transform(index);
            let color = primitive.colors.get(index).copied().unwrap_or(Vec4::ONE);
            let position = transform.transform_point3(shaped(primitive, weights, index, 0));
            let normal = primitive
                .normals
                .get(index)
                .map_or(Vec3::Y, |_| turn_normal(transform, shaped(primitive, weights, index, 1)));
            let vertex = Vertex { color: color.truncate(), ..Vertex::plain(position, normal) };
            (vertex, (primitive.uvs.get(index).copied().unwrap_or_default(), color.w))
        };
        let vertices: Vec<_> = (0..primitive.positions.len()).map(vertex).collect();
        let is_sane = |index: &u32| is_drawn(vertices[*index as usize].0.position);
        let is_mirrored = !vertices.is_empty() && transform(0).determinant() < 0.0;
        let triangles = primitive.triangles.iter().filter(|triangle| triangle.iter().all(is_sane));
        let triangles = triangles.map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let mut renamed = vec![u32::MAX; vertices.len()];
        for triangle in triangles {
            // Without normals, glTF asks for flat shading, and so no vertex is shared.
            let flat = primitive.normals.is_empty().then(|| {
                triangle::cross(triangle.map(|index| vertices[index as usize].0.position))
                    .normalize_or(Vec3::Y)
            });
            let triangle = triangle.map(|index| {
                let (vertex, texturing) = vertices[index as usize];
                if flat.is_some() || renamed[index as usize] == u32::MAX {
                    renamed[index as usize] =
                        self.mesh.push(Vertex { normal: flat.unwrap_or(vertex.normal), ..vertex });
                    self.texturing.push(texturing);
                }
                renamed[index as usize]
            });
            self.mesh.triangles.push(triangle);
            self.materials.push(material.clone());
        }
    }
}
