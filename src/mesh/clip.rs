//! Cuts away what lies under the floor.

use crate::geometry::{Mesh, Vertex};
use crate::math::lerp;
use std::collections::BTreeMap;

/// The part of `mesh` above `floor`. Vertices within `clearance` of it are first lifted clear, so
/// that ground lying on the floor keeps a thickness and no cut leaves a sliver.
pub fn above(mut mesh: Mesh, floor: f32, clearance: f32) -> Mesh {
    let mut any_under = false;
    for vertex in &mut mesh.vertices {
        let y = &mut vertex.position.y;
        if (floor - 2.0 * clearance..floor + clearance).contains(y) {
            *y = floor + clearance;
        }
        any_under |= *y < floor;
    }
    if !any_under {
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
    Vertex {
        position: (over.position + (under.position - over.position) * share).with_y(floor),
        normal: over.normal.lerp(under.normal, share).normalize_or(over.normal),
        color: over.color.lerp(under.color, share),
        snow: lerp(over.snow, under.snow, share),
        ..over
    }
}
