//! A model at one moment, as plain triangles.

use super::{Model, Paint, Part, Stance};
use crate::geometry::{MaterialId, Mesh, Vertex, triangle};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use std::sync::Arc;

/// Triangles whose look comes from their paints, not from a level's materials.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub mesh: Mesh,
    /// For each vertex: where it lies on its texture, and its alpha.
    pub texturing: Vec<(Vec2, f32)>,
    /// For each triangle.
    pub paints: Vec<Arc<Paint>>,
}

impl Model {
    /// At rest, or at a time in seconds of the animation with that index.
    pub fn pose(&self, moment: Option<(usize, f64)>) -> Figure {
        let mut figure = Figure::default();
        self.each_part(moment, |[mesh, part], weights, transform| {
            let part = &self.meshes[mesh][part];
            figure.add(part, &self.paints[part.paint], weights, transform);
        });
        figure
    }

    /// Visits each use of a part with its place in `meshes`, its morph weights, and the transform of
    /// each of its vertices.
    pub(super) fn each_part(
        &self,
        moment: Option<(usize, f64)>,
        mut visit: impl FnMut([usize; 2], &[f32], &dyn Fn(usize) -> Mat4),
    ) {
        let mut stances: Vec<Stance> = self.nodes.iter().map(|node| node.rest.clone()).collect();
        if let Some((animation, time)) = moment {
            self.animations[animation]
                .channels
                .iter()
                .for_each(|channel| channel.apply(time as f32, &mut stances[channel.node]));
        }
        let mut placed = vec![Mat4::IDENTITY; self.nodes.len()];
        for &index in &self.scene {
            let node = &self.nodes[index];
            let Stance { scale, rotation, translation, .. } = &stances[index];
            let local = node.matrix.unwrap_or_else(|| {
                Mat4::from_scale_rotation_translation(*scale, *rotation, *translation)
            });
            placed[index] = node.parent.map_or(local, |parent| placed[parent] * local);
        }
        for &index in &self.scene {
            let node = &self.nodes[index];
            let joints = node.skin.iter().flat_map(|&skin| &self.skins[skin]);
            let joints: Vec<Mat4> =
                joints.map(|joint| placed[joint.node] * joint.inverse_bind).collect();
            let Some(mesh) = node.mesh else { continue };
            for (number, part) in self.meshes[mesh].iter().enumerate() {
                let transform =
                    |vertex: usize| skinned(part, vertex, &joints).unwrap_or(placed[index]);
                visit([mesh, number], &stances[index].weights, &transform);
            }
        }
    }
}

/// A vertex's position (`which` is 0) or normal (1), with the morph targets applied.
pub(super) fn shaped(part: &Part, weights: &[f32], vertex: usize, which: usize) -> Vec3 {
    let morphs = part.morphs.iter().zip(weights);
    let shifts = morphs.filter_map(|(morph, &weight)| Some(*morph[which].get(vertex)? * weight));
    shifts.fold([&part.positions, &part.normals][which][vertex], |sum, shift| sum + shift)
}

/// The blend of a vertex's joints, if it has any.
fn skinned(part: &Part, vertex: usize, joints: &[Mat4]) -> Option<Mat4> {
    let pairs = part.influences.iter().flat_map(|set| set[vertex].0.into_iter().zip(set[vertex].1));
    let known = pairs.filter_map(|(joint, weight)| Some((*joints.get(joint as usize)?, weight)));
    let (sum, total) = known.fold((Mat4::ZERO, 0.0), |(sum, total), (joint, weight)| {
        (sum + joint * weight, total + weight)
    });
    (total > 0.0).then(|| sum * total.recip())
}

/// Turns a normal as `transform` turns the surface, even where that flattens or mirrors it.
pub(super) fn turn_normal(transform: Mat4, normal: Vec3) -> Vec3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(transform);
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * x.dot(cofactors.x_axis).signum()).normalize_or(Vec3::Y)
}

impl Figure {
    /// Adds a moved copy of another figure.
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
        self.paints.extend_from_slice(&other.paints);
    }

    fn add(
        &mut self,
        part: &Part,
        paint: &Arc<Paint>,
        weights: &[f32],
        transform: impl Fn(usize) -> Mat4,
    ) {
        let vertex = |index: usize| {
            let transform = transform(index);
            let color = part.colors.get(index).copied().unwrap_or(Vec4::ONE);
            let position = transform.transform_point3(shaped(part, weights, index, 0));
            let normal = part
                .normals
                .get(index)
                .map_or(Vec3::Y, |_| turn_normal(transform, shaped(part, weights, index, 1)));
            let vertex = Vertex {
                position,
                normal,
                color: color.truncate(),
                snow: 0.0,
                material: MaterialId::GROUND,
                open: false,
            };
            (vertex, (part.uvs.get(index).copied().unwrap_or_default(), color.w))
        };
        let vertices: Vec<_> = (0..part.positions.len()).map(vertex).collect();
        // An animation may throw a vertex beyond any number.
        let is_sane =
            |index: &u32| vertices[*index as usize].0.position.abs().cmplt(Vec3::splat(1e12)).all();
        let is_mirrored = !vertices.is_empty() && transform(0).determinant() < 0.0;
        let triangles = part.triangles.iter().filter(|triangle| triangle.iter().all(is_sane));
        let triangles = triangles.map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let mut renamed = vec![u32::MAX; vertices.len()];
        for triangle in triangles {
            // Without normals, glTF asks for flat shading, and so no vertex is shared.
            let flat = part.normals.is_empty().then(|| {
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
            self.paints.push(paint.clone());
        }
    }
}
