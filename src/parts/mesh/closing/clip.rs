//! Cuts away what lies under the floor.

use crate::base::geometry::{Mesh, Vertex};
use crate::terrain::field::Terrain;
use std::collections::BTreeMap;

/// The height at which a closed solid ends.
#[derive(Clone, Copy)]
pub struct Floor {
    pub height: f32,
    /// No vertex is left nearer than this, so that ground lying on the floor keeps a thickness and no
    /// cut leaves a sliver.
    clearance: f32,
}

impl Floor {
    pub fn of(terrain: &Terrain) -> Self {
        let lattice = &terrain.lattice;
        Self {
            height: terrain.floor as f32,
            clearance: (lattice.edge_margin * lattice.cell) as f32,
        }
    }

    /// Whether a column's top is over the floor or under it. `None` where its vertex may be lifted.
    pub fn side(self, top: f32) -> Option<bool> {
        ((top - self.height).abs() > 4.0 * self.clearance).then_some(top > self.height)
    }

    /// Lifts the vertices that lie on the floor clear of it.
    pub fn lift(self, mesh: &mut Mesh) {
        let over = self.height + self.clearance;
        for y in mesh.vertices.iter_mut().map(|vertex| &mut vertex.position.y) {
            if (self.height - 2.0 * self.clearance..over).contains(y) {
                *y = over;
            }
        }
    }
}

/// The part of `mesh` above the floor.
pub fn above(mut mesh: Mesh, floor: Floor) -> Mesh {
    floor.lift(&mut mesh);
    let floor = floor.height;
    if mesh.vertices.iter().all(|vertex| vertex.position.y > floor) {
        return mesh;
    }
    let mut cuts = BTreeMap::new();
    let mut kept = Vec::new();
    for triangle in std::mem::take(&mut mesh.triangles) {
        let mut outline = Vec::with_capacity(4);
        for side in 0..3 {
            let ends = [triangle[side], triangle[(side + 1) % 3]];
            let is_over = ends.map(|index| mesh.vertices[index as usize].position.y > floor);
            outline.extend(is_over[0].then_some(ends[0]));
            if is_over[0] != is_over[1] {
                // Always from the upper end, so that both sides of a seam cut alike.
                let ends = if is_over[0] { ends } else { [ends[1], ends[0]] };
                let [over, under] = ends.map(|index| mesh.vertices[index as usize]);
                outline
                    .push(*cuts.entry(ends).or_insert_with(|| mesh.push(cut(over, under, floor))));
            }
        }
        kept.extend((2..outline.len()).map(|last| [outline[0], outline[last - 1], outline[last]]));
    }
    mesh.select(kept)
}

fn cut(over: Vertex, under: Vertex, floor: f32) -> Vertex {
    let share = (over.position.y - floor) / (over.position.y - under.position.y);
    let cut = over.towards(&under, share);
    Vertex { position: cut.position.with_y(floor), open: over.open, ..cut }
}
