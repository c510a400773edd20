//! Finds the triangles of a mesh that lie near a box.

use glam::Vec3;
use obvhs::BvhBuildParams;
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;

pub struct TriangleBvh(Bvh2);

impl TriangleBvh {
    pub fn new(triangles: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let boxes: Vec<Aabb> = triangles
            .map(|[a, b, c]| Aabb::new(a.min(b).min(c).into(), a.max(b).max(c).into()))
            .collect();
        Self(build_bvh2(&boxes, BvhBuildParams::fastest_build(), &mut Default::default()))
    }

    /// The number of some triangle whose own box touches this one, and which passes `test`.
    pub fn find(&self, min: Vec3, max: Vec3, mut test: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut found = None;
        if !self.0.nodes.is_empty() {
            self.0.aabb_traverse(Aabb::new(min.into(), max.into()), |tree, leaf| {
                let leaf = &tree.nodes[leaf as usize];
                let held = &tree.primitive_indices[leaf.first_index as usize..]
                    [..leaf.prim_count as usize];
                found = found.or_else(|| {
                    held.iter().map(|&index| index as usize).find(|&index| test(index))
                });
                found.is_none()
            });
        }
        found
    }
}
