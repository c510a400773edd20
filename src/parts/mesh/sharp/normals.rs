//! Parts the normals along creases.

use crate::base::geometry::{Mesh, triangle};
use foldhash::HashMap;
use glam::{DVec3, Vec3};

/// Cells into a triangle at which its side of a crease is asked for its normal.
const INSET: f32 = 0.1;
/// The cosine of 20°: a normal that is farther from its triangle's is of the crease's other side.
const OWN_SIDE: f32 = 0.94;
/// The cosine of 14°: nearer normals share a vertex.
const ALIKE: f32 = 0.97;

/// Gives each vertex on a crease a copy for each side. `normal_at` is the solid's sharp normal.
pub fn part_normals(mesh: &mut Mesh, cell: f32, normal_at: impl Fn(DVec3) -> Option<Vec3>) {
    let is_crease = |index: &u32| mesh.vertices[*index as usize].is_crease;
    let facing = |number: usize| triangle::cross(mesh.corners(mesh.triangles[number]));
    let creased =
        (0..mesh.triangles.len()).filter(|&number| mesh.triangles[number].iter().any(is_crease));
    let mut creased: Vec<(usize, Vec3)> = creased.map(|number| (number, facing(number))).collect();
    // A sliver's normal must not be the one that a large face shares.
    creased.sort_by(|a, b| b.1.length_squared().total_cmp(&a.1.length_squared()));

    let mut copies = HashMap::<u32, Vec<u32>>::default();
    for (number, facing) in creased {
        let corners = mesh.corners(mesh.triangles[number]);
        let middle = corners.iter().sum::<Vec3>() / 3.0;
        for corner in 0..3 {
            let index = mesh.triangles[number][corner];
            let vertex = mesh.vertices[index as usize];
            if !vertex.is_crease {
                continue;
            }
            let facing = facing.normalize_or(vertex.normal);
            let inside = vertex.position.move_towards(middle, INSET * cell);
            let normal = normal_at(inside.as_dvec3())
                .filter(|normal| normal.dot(facing) > OWN_SIDE)
                .unwrap_or(facing);
            let known = copies.entry(index).or_default();
            let alike = known
                .iter()
                .copied()
                .find(|&copy| mesh.vertices[copy as usize].normal.dot(normal) > ALIKE);
            mesh.triangles[number][corner] = alike.unwrap_or_else(|| {
                // The first side keeps the vertex itself.
                let side = if known.is_empty() { index } else { mesh.push(vertex) };
                mesh.vertices[side as usize].normal = normal;
                known.push(side);
                side
            });
        }
    }
}
