//! Surface nets (Gibson, 1998): a vertex in each cell that the surface cuts, and a quad across each edge
//! that it cuts. Their triangles are more even than those of marching cubes, and so simplify better.

use super::field::{Block, CELL};
use crate::base::geometry::{Mesh, Vertex};
use foldhash::HashMap;
use glam::{IVec3, Vec3};

pub fn extract(block: &Block) -> Mesh {
    let mut mesh = Mesh::default();
    let mut made = HashMap::default();
    for point in block.points() {
        let is_inside = block.value(point) < 0.0;
        for axis in
            (0..3).filter(|&axis| (block.value(point + IVec3::AXES[axis]) < 0.0) != is_inside)
        {
            let [u, v] = [1, 2].map(|turn| IVec3::AXES[(axis + turn) % 3]);
            let mut quad = [point - u - v, point - v, point, point - u]
                .map(|cell| *made.entry(cell).or_insert_with(|| mesh.push(vertex(block, cell))));
            if !is_inside {
                quad.reverse();
            }
            let [a, b, c, d] = quad;
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    mesh
}

/// The mean of where the surface cuts a cell's edges, with the field's normal there.
fn vertex(block: &Block, cell: IVec3) -> Vertex {
    let mut offset = Vec3::ZERO;
    let mut normal = Vec3::ZERO;
    let mut count = 0.0;
    for corner in (0..8).map(|n| IVec3::new(n & 1, n >> 1 & 1, n >> 2)) {
        for step in IVec3::AXES.into_iter().filter(|step| step.dot(corner) == 0) {
            let ends = [cell + corner, cell + corner + step];
            let [from, to] = ends.map(|end| block.value(end));
            if (from < 0.0) != (to < 0.0) {
                let share = from / (from - to);
                offset += corner.as_vec3() + step.as_vec3() * share;
                normal += block.gradient(ends[0]).lerp(block.gradient(ends[1]), share);
                count += 1.0;
            }
        }
    }
    Vertex::plain((cell.as_vec3() + offset / count) * CELL, normal.normalize_or(Vec3::Y))
}

/// Welds the meshes of neighbouring blocks.
pub fn join(blocks: Vec<Mesh>) -> Mesh {
    let mut whole = Mesh::default();
    blocks.into_iter().for_each(|block| whole.append(&block));
    whole.weld();
    whole
}
