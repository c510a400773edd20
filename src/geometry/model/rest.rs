//! A model at rest, with its parts' vertices kept in their own order.

use super::Model;
use super::pose::{shaped, turn_normal};
use glam::{Mat4, Vec3, Vec4};

/// One use of a part, in the model's own space.
pub struct RestPart {
    /// Where the part is in [`Model::meshes`].
    pub mesh: usize,
    pub part: usize,
    pub positions: Vec<Vec3>,
    /// Empty if the part has none.
    pub normals: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each vertex.
    transforms: Vec<Mat4>,
}

impl Model {
    /// Leaves out parts without triangles.
    pub fn rest_parts(&self) -> Vec<RestPart> {
        let mut parts = Vec::new();
        self.each_part(None, |[mesh, index], weights, transform| {
            let part = &self.meshes[mesh][index];
            if part.triangles.is_empty() {
                return;
            }
            let transforms: Vec<Mat4> = (0..part.positions.len()).map(transform).collect();
            let all = || transforms.iter().enumerate();
            let is_mirrored = transforms[0].determinant() < 0.0;
            let positions = all().map(|(at, to)| to.transform_point3(shaped(part, weights, at, 0)));
            let normals = all().take(part.normals.len());
            let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
            parts.push(RestPart {
                mesh,
                part: index,
                positions: positions.collect(),
                normals: normals
                    .map(|(at, &to)| turn_normal(to, shaped(part, weights, at, 1)))
                    .collect(),
                triangles: part.triangles.iter().map(wound).collect(),
                transforms,
            });
        });
        parts
    }
}

impl RestPart {
    /// Moves the part's tangents as its vertices were moved. `w` is their handedness.
    pub fn tangents(&self, given: impl Iterator<Item = Vec4>) -> Vec<Vec4> {
        let turn = |(tangent, transform): (Vec4, &Mat4)| {
            let along = transform.transform_vector3(tangent.truncate()).normalize_or(Vec3::X);
            along.extend((tangent.w * transform.determinant()).signum())
        };
        given.zip(&self.transforms).map(turn).collect()
    }
}
