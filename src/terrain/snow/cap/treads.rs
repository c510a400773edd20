//! Finds the treads of stairs, which snow of the whole depth would turn into a ramp.

use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, triangle};
use crate::base::math::sin_cos;
use glam::Vec3;

/// As shares of the snow's depth: the widest tread, and the lowest and highest riser.
const WIDEST: f32 = 1.6;
const RISER: [f32; 2] = [0.15, 1.2];

/// Whether a face of a `mesh` is level, with a low riser on one side and a step down on the other.
pub fn is_tread(corners: [Vec3; 3], mesh: &Mesh, bvh: &Bvh, depth: f32) -> bool {
    if triangle::cross(corners).normalize_or_zero().y < 0.95 {
        return false;
    }
    let middle = corners.iter().sum::<Vec3>() / 3.0;
    let distance = |from: Vec3, way: Vec3| {
        bvh.nearest(middle + from * depth, &RayDirection::new(way))
            .map_or(f32::MAX, |hit| hit.distance / depth)
    };
    let meets_wall = |from: Vec3, way: Vec3| {
        let hit = bvh.nearest(middle + from * depth, &RayDirection::new(way));
        hit.is_some_and(|hit| {
            mesh.vertices[mesh.triangles[hit.triangle as usize][0] as usize].normal.y.abs() < 0.75
        })
    };
    (0..8).any(|number| {
        let (sin, cos) = sin_cos(45.0 * f64::from(number));
        let way = Vec3::new(sin as f32, 0.0, cos as f32);
        let riser = distance(Vec3::Y * RISER[0], way);
        riser < WIDEST
            && distance(Vec3::Y * RISER[1], way) > riser + RISER[0]
            && (2.0 * RISER[0]..3.0 * WIDEST)
                .contains(&distance(Vec3::Y * RISER[0] - way * (WIDEST - riser), Vec3::NEG_Y))
            && meets_wall(Vec3::NEG_Y * RISER[0] - way * (WIDEST - riser), way)
    })
}
