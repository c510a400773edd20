//! The part of a level that is played in. The rest is a backdrop.

use crate::base::geometry::{Mesh, Vertex, triangle, within};
use glam::{DVec2, Vec3, Vec3Swizzles};

/// The metres that the error bound grows by for each metre from the play area.
const GROWTH: f64 = 1.0 / 500.0;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct PlayArea {
    /// From the level's origin, and within its rim.
    pub corners: [DVec2; 2],
    pub has_walls: bool,
}

impl PlayArea {
    /// The metres that the error bound grows by, where the rectangle between two corners is nearest.
    #[inline]
    pub fn leeway(&self, [min, max]: [DVec2; 2]) -> f64 {
        GROWTH * (self.corners[0] - max).max(min - self.corners[1]).max(DVec2::ZERO).length()
    }

    /// The same where it is farthest.
    pub fn most_leeway(&self, [min, max]: [DVec2; 2]) -> f64 {
        self.leeway([max, min])
    }

    /// The part of a mesh that is in it.
    pub fn clip(&self, mesh: Mesh) -> Mesh {
        let [min, max] = self.corners.map(|corner| corner.as_vec2());
        let is_inside = |own: &Vertex| own.position.xz().clamp(min, max) == own.position.xz();
        if mesh.vertices.iter().all(is_inside) {
            return mesh;
        }
        let mut mesh = within(mesh, [min, max]);
        // A vertex that is right on a side leaves a triangle of no area.
        mesh.triangles = mesh
            .triangles
            .iter()
            .copied()
            .filter(|&own| triangle::cross(mesh.corners(own)) != Vec3::ZERO)
            .collect();
        mesh
    }

    /// Whether any of that rectangle is in it.
    pub fn overlaps(&self, corners: [DVec2; 2]) -> bool {
        self.leeway(corners) == 0.0
    }
}
