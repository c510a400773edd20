//! A model at rest, with its primitives' vertices kept in their own order.

use super::pose::{is_drawn, shaped};
use super::{Model, Node};
use crate::base::math::turn_normal;
use glam::{Mat4, Vec3, Vec4};

/// One use of a primitive.
pub struct RestPrimitive {
    pub node: usize,
    /// Where the primitive is in [`Model::meshes`].
    pub mesh: usize,
    pub primitive: usize,
    pub positions: Vec<Vec3>,
    /// Empty if the primitive has none.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The transform that each vertex was given.
    transforms: Vec<Mat4>,
}

impl Model {
    /// Each use of a primitive that has triangles, in the model's space.
    pub fn rest_primitives(&self) -> Vec<RestPrimitive> {
        self.primitives_in(|_, to_model| to_model)
    }

    /// The same, each in the space of its own node.
    pub fn node_primitives(&self) -> Vec<RestPrimitive> {
        let inverses: Vec<_> = self.rest_transforms().iter().map(Mat4::inverse).collect();
        self.primitives_in(|node, to_model| {
            let Node { skin, instances, .. } = &self.nodes[node];
            let is_rigid = skin.is_none() && instances[..] == [Mat4::IDENTITY];
            if is_rigid || !inverses[node].is_finite() {
                Mat4::IDENTITY
            } else {
                inverses[node] * to_model
            }
        })
    }

    /// `space` gives a vertex's transform, from its node and the transform that takes it to the model's space.
    fn primitives_in(&self, space: impl Fn(usize, Mat4) -> Mat4) -> Vec<RestPrimitive> {
        let mut primitives = Vec::new();
        self.each_primitive(None, |[node, mesh, index], weights, transform| {
            let primitive = &self.meshes[mesh][index];
            if primitive.triangles.is_empty() {
                return;
            }
            let transforms: Vec<Mat4> =
                (0..primitive.positions.len()).map(|at| space(node, transform(at))).collect();
            let all = || transforms.iter().enumerate();
            let is_mirrored = transforms[0].determinant() < 0.0;
            let positions =
                all().map(|(at, to)| to.transform_point3(shaped(primitive, weights, at, 0)));
            let normals = all().take(primitive.normals.len());
            let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            primitives.push(RestPrimitive {
                node,
                mesh,
                primitive: index,
                positions: positions.collect(),
                normals: normals
                    .map(|(at, &to)| turn_normal(to, shaped(primitive, weights, at, 1)))
                    .collect(),
                triangles: primitive.triangles.iter().map(wound).collect(),
                transforms,
            });
        });
        primitives
    }
}

impl RestPrimitive {
    pub fn face(&self, corners: [u32; 3]) -> [Vec3; 3] {
        corners.map(|index| self.positions[index as usize])
    }

    /// The triangles that are drawn.
    pub fn drawn(&self) -> impl Iterator<Item = [u32; 3]> {
        self.triangles.iter().copied().filter(|&own| self.face(own).into_iter().all(is_drawn))
    }

    /// The corners of those.
    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.drawn().map(|own| self.face(own))
    }

    /// Moves the primitive's tangents as its vertices were moved. `w` is their handedness.
    pub fn tangents(&self, given: impl Iterator<Item = Vec4>) -> Vec<Vec4> {
        let turn = |(tangent, transform): (Vec4, &Mat4)| {
            let along = transform.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
            along.extend((tangent.w * transform.determinant()).signum())
        };
        given.zip(&self.transforms).map(turn).collect()
    }
}
