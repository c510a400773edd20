//! Cuts triangles along the borders between classes of vertex.

use super::{Mesh, Vertex};
use foldhash::HashMap;
use glam::Vec2;

/// Where a border crosses an edge.
pub enum Border {
    /// At the first end, or at the second.
    End(usize),
    Between(Vertex),
}

impl Border {
    /// A `share` of the way along an edge, or at its nearer end if that is within `snap` metres.
    pub fn at([a, b]: [&Vertex; 2], share: f32, snap: f32) -> Self {
        if share.min(1.0 - share) * a.position.distance(b.position) < snap {
            Self::End(usize::from(share > 0.5))
        } else {
            Self::Between(a.towards(b, share))
        }
    }
}

/// Cuts each triangle whose corners differ in `class`, and returns the class of every triangle then.
/// The surface stays where it is.
///
/// `border` is asked once about an edge, with the ends in order of place, so that two meshes that
/// share the edge cut it alike.
pub fn divide<C: Copy + Eq>(
    mesh: &mut Mesh,
    class: impl Fn(&Vertex) -> C,
    border: impl Fn([&Vertex; 2]) -> Border,
) -> Vec<C> {
    let of_vertex: Vec<C> = mesh.vertices.iter().map(class).collect();
    let whole = std::mem::take(&mut mesh.triangles);
    let mut cuts = HashMap::default();
    let mut cut = |mesh: &mut Mesh, mut ends: [u32; 2]| {
        let place = |end: u32| mesh.vertices[end as usize].position.to_array();
        if place(ends[0]) > place(ends[1]) {
            ends.reverse();
        }
        *cuts.entry(ends).or_insert_with(|| {
            match border(ends.map(|end| &mesh.vertices[end as usize])) {
                Border::End(end) => ends[end],
                Border::Between(vertex) => mesh.push(vertex),
            }
        })
    };
    let mut classes = Vec::with_capacity(whole.len());
    let mut add = |mesh: &mut Mesh, [a, b, c]: [u32; 3], class: C| {
        if a != b && b != c && c != a {
            mesh.triangles.push([a, b, c]);
            classes.push(class);
        }
    };
    for mut corners in whole {
        let of = |corner: u32| of_vertex[corner as usize];
        // The odd one out goes first.
        match corners.map(of) {
            [a, b, c] if a == b && b == c => {
                add(mesh, corners, a);
                continue;
            }
            [a, b, _] if a == b => corners.rotate_left(2),
            [a, _, c] if a == c => corners.rotate_left(1),
            _ => {}
        }
        let [a, b, c] = corners;
        let ab = cut(mesh, [a, b]);
        let ca = cut(mesh, [c, a]);
        if of(b) != of(c) {
            let bc = cut(mesh, [b, c]);
            let [first, second, third] = corners.map(|corner| mesh.vertices[corner as usize]);
            let middle = mesh.push(first.towards(&second, 0.5).towards(&third, 1.0 / 3.0));
            for [before, corner, after] in [[ca, a, ab], [ab, b, bc], [bc, c, ca]] {
                add(mesh, [before, corner, middle], of(corner));
                add(mesh, [corner, after, middle], of(corner));
            }
            continue;
        }
        add(mesh, [a, ab, ca], of(a));
        let length = |ends: [u32; 2]| {
            let [from, to] = ends.map(|end| mesh.vertices[end as usize].position);
            from.distance_squared(to)
        };
        // A diagonal from a border that is at `a` would run along the triangle's side.
        let is_from_ab = ab != a && (ca == a || length([ab, c]) < length([ca, b]));
        let halves = if is_from_ab { [[ab, b, c], [ab, c, ca]] } else { [[ca, b, c], [ab, b, ca]] };
        halves.into_iter().for_each(|half| add(mesh, half, of(b)));
    }
    classes
}

/// The part of a mesh that is between two corners on the map.
pub fn within(mut mesh: Mesh, corners: [Vec2; 2]) -> Mesh {
    for (corner, sign) in corners.into_iter().zip([1.0, -1.0]) {
        for (axis, at) in [(0, corner.x), (2, corner.y)] {
            let cut = |[a, b]: [&Vertex; 2]| {
                let mut vertex =
                    a.towards(b, (at - a.position[axis]) / (b.position[axis] - a.position[axis]));
                vertex.position[axis] = at;
                Border::Between(vertex)
            };
            let inside = divide(&mut mesh, |vertex| (vertex.position[axis] - at) * sign > 0.0, cut);
            mesh = mesh.select_where(inside);
        }
    }
    mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::triangle;
    use glam::Vec3;

    #[test]
    fn the_pieces_cover_the_triangle_once_wherever_the_borders_lie() {
        let places = [Vec3::ZERO, Vec3::Z, Vec3::X];
        for classes in [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 2]] {
            for shares in (0..27).map(|n| [n % 3, n / 3 % 3, n / 9].map(|step| step as f32 / 2.0)) {
                let vertices = places.map(|place| Vertex::plain(place, Vec3::Y)).into();
                let mut mesh = Mesh::new(vertices, vec![[0, 1, 2]]);
                let number =
                    |vertex: &Vertex| places.iter().position(|&p| p == vertex.position).unwrap();
                let pieces = divide(
                    &mut mesh,
                    |vertex| classes[number(vertex)],
                    |ends| Border::at(ends, shares[number(ends[0]) + number(ends[1]) - 1], 0.01),
                );
                let areas: Vec<_> = mesh
                    .triangles
                    .iter()
                    .map(|&piece| triangle::cross(mesh.corners(piece)).y)
                    .collect();
                assert_eq!(pieces.len(), areas.len());
                assert!(areas.iter().all(|&area| area > 0.0), "{classes:?} {shares:?}");
                assert_eq!(areas.iter().sum::<f32>(), 1.0);
            }
        }
    }
}
