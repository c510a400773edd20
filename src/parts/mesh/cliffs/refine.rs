//! Halves some edges of a mesh.

use crate::base::geometry::{Mesh, Vertex};
use foldhash::HashMap;
use glam::Vec3Swizzles;

/// Each of so many `rounds` halves those of the edges before it that have a `middle`. That is given an edge's ends in
/// order of place, so two meshes that share the edge halve it alike.
pub fn refine(mesh: &mut Mesh, rounds: u32, middle: impl Fn([&Vertex; 2]) -> Option<Vertex>) {
    let mut waiting = std::mem::take(&mut mesh.triangles);
    for _ in 0..rounds {
        let old = mesh.vertices.len() as u32;
        let mut middles = HashMap::default();
        for mut corners in std::mem::take(&mut waiting) {
            let place = |end: u32| mesh.vertices[end as usize].position;
            let length = |side: usize| {
                place(corners[side]).xz().distance_squared(place(corners[(side + 1) % 3]).xz())
            };
            let longest = (0..3).max_by(|&a, &b| length(a).total_cmp(&length(b)));
            corners.rotate_left(longest.unwrap_or(0));
            let mut pieces = vec![corners];
            for [from, to] in [0, 1, 2].map(|side| [corners[side], corners[(side + 1) % 3]]) {
                let [a, b] = [from, to].map(|end| &mesh.vertices[end as usize]);
                if let Some(middle) = middle(if a.position.to_array() < b.position.to_array() {
                    [a, b]
                } else {
                    [b, a]
                }) {
                    let middle = *middles
                        .entry([from.min(to), from.max(to)])
                        .or_insert_with(|| mesh.push(middle));
                    split(&mut pieces, [from, to], middle);
                }
            }
            let is_whole = pieces[0].iter().all(|&corner| corner < old);
            if is_whole { &mut mesh.triangles } else { &mut waiting }.extend(pieces);
        }
    }
    mesh.triangles.extend(waiting);
}

/// Splits the piece that has an edge.
fn split(pieces: &mut Vec<[u32; 3]>, [from, to]: [u32; 2], middle: u32) {
    if let Some(piece) =
        pieces.iter_mut().find(|piece| piece.contains(&from) && piece.contains(&to))
    {
        let [first, second] =
            [to, from].map(|end| piece.map(|corner| if corner == end { middle } else { corner }));
        *piece = first;
        pieces.push(second);
    }
}
