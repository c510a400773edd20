//! Finds how far a point hangs over a mesh.

use crate::base::geometry::{Mesh, TriangleBvh};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// How far outside a triangle a point still counts as over it, as a share of the triangle.
const SLACK: f64 = 1e-4;

/// The faces of a mesh that something could stand on.
pub struct Floors<'a> {
    mesh: &'a Mesh,
    bvh: TriangleBvh,
}

impl<'a> Floors<'a> {
    pub fn of(mesh: &'a Mesh) -> Self {
        Self {
            mesh,
            bvh: TriangleBvh::new(mesh.triangles.iter().map(|&triangle| mesh.corners(triangle))),
        }
    }

    /// How far a point hangs over the floor that is nearest to it, straight up or down and within
    /// `reach`. 0 if it is sunk into that floor, or there is none.
    pub fn gap(&self, point: Vec3, reach: f32) -> f32 {
        let half = Vec3::new(1e-3, reach, 1e-3);
        let mut gaps = Vec::new();
        self.bvh.find(point - half, point + half, |triangle| {
            gaps.extend(height_over(self.mesh.corners(self.mesh.triangles[triangle]), point));
            false
        });
        let nearest =
            gaps.into_iter().min_by(|a, b| a.abs().total_cmp(&b.abs()).then(a.total_cmp(b)));
        nearest.filter(|gap| (0.0..=reach).contains(gap)).unwrap_or(0.0)
    }
}

/// `None` unless the triangle faces up, and is straight under or over the point.
fn height_over(mut corners: [Vec3; 3], point: Vec3) -> Option<f32> {
    // A file may start the triangle at another corner, and must give the same result.
    let first = (0..3).min_by_key(|&corner| corners[corner].to_array().map(f32::to_bits));
    corners.rotate_left(first.unwrap_or(0));
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - point.as_dvec3());
    let area = |from: DVec3, to: DVec3| to.xz().perp_dot(from.xz());
    let weights = DVec3::new(area(b, c), area(c, a), area(a, b));
    let whole = weights.element_sum();
    (whole > 0.0 && weights.min_element() >= -SLACK * whole)
        .then(|| (-weights.dot(DVec3::new(a.y, b.y, c.y)) / whole) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_face_that_looks_up_from_straight_below_is_a_floor() {
        let [a, b, c] = [Vec3::ZERO, Vec3::Z * 4.0, Vec3::new(4.0, 4.0, 0.0)];
        assert_eq!(height_over([a, b, c], Vec3::new(1.0, 3.0, 1.0)), Some(2.0));
        assert_eq!(height_over([a, c, b], Vec3::new(1.0, 3.0, 1.0)), None);
        assert_eq!(height_over([a, b, c], Vec3::splat(3.0)), None);
    }
}
