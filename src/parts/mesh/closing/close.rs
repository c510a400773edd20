//! The walls and floor that make a level watertight.

use super::{clip, fill};
use crate::base::geometry::{Coat, MaterialId, Mesh, Vertex};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use std::collections::{BTreeMap, BTreeSet};

/// A plane across one axis that the solid ends at.
#[derive(Clone, Copy)]
struct Face {
    axis: usize,
    at: f32,
    /// 1 or -1: which way along the axis the air is.
    outward: f32,
}

impl Face {
    fn holds(self, p: Vec3) -> bool {
        p[self.axis] == self.at
    }

    /// The other two axes, ordered so that anticlockwise faces the air.
    fn plane_axes(self) -> (usize, usize) {
        let u = (self.axis + 1) % 3;
        let v = (self.axis + 2) % 3;
        if self.outward > 0.0 { (u, v) } else { (v, u) }
    }

    fn flatten(self, p: Vec3) -> Vec2 {
        let (u, v) = self.plane_axes();
        Vec2::new(p[u], p[v])
    }

    fn lift(self, flat: Vec2) -> Vec3 {
        let (u, v) = self.plane_axes();
        let mut p = Vec3::splat(self.at);
        p[u] = flat.x;
        p[v] = flat.y;
        p
    }
}

/// If there is a `rim`: adds a floor under the surface of one chunk, and walls where its `rect` meets that.
pub fn close(surface: Mesh, level: &Level, rect: ColumnRect, rim: Option<ColumnRect>) -> Mesh {
    let Some(rim) = rim else { return surface };
    let terrain = &level.terrain;
    let lattice = &terrain.lattice;
    let floor = terrain.floor as f32;
    let mut mesh = clip::above(surface, clip::Floor::of(terrain));
    let corner = |column: IVec2| lattice.point(column, 0).as_vec3().with_y(floor);
    let min = corner(rect.min);
    let max = corner(rect.max);
    let walls = [
        (rect.min.x == rim.min.x, Face { axis: 0, at: min.x, outward: -1.0 }),
        (rect.max.x == rim.max.x, Face { axis: 0, at: max.x, outward: 1.0 }),
        (rect.min.y == rim.min.y, Face { axis: 2, at: min.z, outward: -1.0 }),
        (rect.max.y == rim.max.y, Face { axis: 2, at: max.z, outward: 1.0 }),
    ];
    let mut faces = vec![Face { axis: 1, at: floor, outward: -1.0 }];
    faces.extend(walls.into_iter().filter_map(|(on_rim, wall)| on_rim.then_some(wall)));

    // The floor is solid at a corner where the surface crosses the column over it an odd number of times.
    let crossings = |corner: Vec3| {
        let on_column = mesh.vertices.iter().map(|v| v.position).filter(|p| p.xz() == corner.xz());
        on_column.map(|p| p.y.to_bits()).collect::<BTreeSet<_>>().len()
    };
    let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
    let solid_corners: Vec<Vec3> =
        corners.into_iter().filter(|&corner| crossings(corner) % 2 == 1).collect();

    let outlines: Vec<_> = faces.iter().map(|&face| outline(&mesh, face)).collect();
    for (face, outline) in faces.into_iter().zip(outlines) {
        let corners: Vec<Vec2> =
            solid_corners.iter().filter(|&&p| face.holds(p)).map(|&p| face.flatten(p)).collect();
        let normal = Vec3::AXES[face.axis] * face.outward + 0.0;
        let mut made = BTreeMap::new();
        for triangle in fill::fill(&outline, &corners) {
            let triangle = triangle.map(|flat| {
                let name = flat.to_array().map(f32::to_bits);
                *made.entry(name).or_insert_with(|| mesh.push(cut_face(face.lift(flat), normal)))
            });
            mesh.triangles.push(triangle);
        }
    }
    mesh
}

/// The open edges that lie in a face, turned round so that the solid is on their left.
fn outline(mesh: &Mesh, face: Face) -> Vec<[Vec2; 2]> {
    let on_face: Vec<bool> =
        mesh.vertices.iter().map(|vertex| face.holds(vertex.position)).collect();
    let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    // By place, since vertices are doubled where materials meet.
    let place = |end: u32| face.flatten(mesh.vertices[end as usize].position);
    let name = |ends: [u32; 2]| ends.map(|end| (place(end) + 0.0).to_array().map(f32::to_bits));
    let edges: BTreeSet<[u32; 2]> =
        sides.filter(|ends| ends.iter().all(|&end| on_face[end as usize])).collect();
    let names: BTreeSet<_> = edges.iter().map(|&ends| name(ends)).collect();
    let open = edges.iter().filter(|&&[from, to]| !names.contains(&name([to, from])));
    open.map(|&[from, to]| [to, from].map(place)).collect()
}

/// A point on the walls or the floor, which are of dark rock.
fn cut_face(position: Vec3, normal: Vec3) -> Vertex {
    let rock = MaterialId::ROCK;
    Vertex::plain(position, normal).coated(rock, Coat::new([rock; 2], Vec3::X * 0.7, 0.0))
}
