//! Makes separate snow by lifting the bare mesh. The two share their triangles, so the ground cannot
//! show through however far both are simplified.

use super::source::MeshSource;
use crate::base::geometry::{Border, MaterialId, Mesh, Vertex, divide, triangle};
use crate::terrain::field::ColumnRect;
use crate::terrain::snow::Blanket;
use glam::{Vec3, Vec3Swizzles};

/// The snow's edge dives into the solid by this many cells, or by this share of its depth if less.
pub const SINK: f32 = 0.01;
const THIN_SINK: f32 = 0.1;
/// A cut keeps this many cells from a vertex.
const SNAP: f32 = 0.02;
/// How far snow on an edit's side stands out from it, as a share of its thickness.
const BULGE: f32 = 0.3;

/// The snow on `ground`. It is walled in where it meets a `rim`, and ends over the floor there.
pub fn lift(
    source: &MeshSource,
    blanket: &Blanket,
    ground: &Mesh,
    rim: Option<ColumnRect>,
) -> Mesh {
    let lattice = source.patch.lattice();
    let cell = lattice.cell as f32;
    let mut mesh = outline(ground, SNAP * cell, rim.map(|_| source.level.terrain.floor as f32));
    let corners = |rect: ColumnRect| [rect.min, rect.max].map(|at| lattice.place(at).as_vec2());
    let [min, max] = corners(source.rect);
    let lifted = |vertex: &Vertex| {
        let thickness = vertex.snow.min(vertex.lip).max(0.0);
        let rise =
            if thickness > 0.0 { thickness } else { -(SINK * cell).min(THIN_SINK * vertex.snow) };
        // A vertex on a chunk's border stays in it.
        let place = vertex.position.xz();
        let is_free = place.cmpgt(min) & place.cmplt(max);
        let bulge = if vertex.open { 0.0 } else { BULGE * rise * (1.0 - vertex.normal.y.max(0.0)) };
        let place = glam::Vec2::select(
            is_free,
            (place + vertex.normal.xz() * bulge).clamp(min, max),
            place,
        );
        let rounding = 1.0 - thickness / vertex.snow.max(f32::MIN_POSITIVE);
        Vertex {
            position: Vec3::new(place.x, vertex.position.y + rise, place.y),
            normal: blanket.normal(vertex.position, vertex.normal, vertex.open, rounding),
            color: source.palette.color_at(MaterialId::SNOW, vertex.position.as_dvec3()),
            snow: thickness,
            material: MaterialId::SNOW,
            ..*vertex
        }
    };
    let vertices = mesh.vertices.iter().map(lifted).collect();
    let bare = std::mem::replace(&mut mesh.vertices, vertices);
    if let Some(rim) = rim {
        wall_in(&mut mesh, &bare, corners(rim), SINK * cell);
    }
    // Rounding may have brought two corners together.
    mesh.weld();
    let has_area = |corners: &[u32; 3]| triangle::cross(mesh.corners(*corners)) != Vec3::ZERO;
    mesh.select(mesh.triangles.iter().copied().filter(has_area))
}

/// The part of the ground that has snow.
fn outline(ground: &Mesh, snap: f32, floor: Option<f32>) -> Mesh {
    let is_snowy = |vertex: &Vertex| vertex.lip > 0.0;
    let touches =
        |corners: &[u32; 3]| corners.iter().any(|&at| is_snowy(&ground.vertices[at as usize]));
    let mut mesh = ground.select(ground.triangles.iter().copied().filter(touches));
    if let Some(floor) = floor {
        for vertex in &mut mesh.vertices {
            if vertex.position.y < floor + snap {
                vertex.lip = vertex.lip.min(vertex.position.y - floor - snap);
            }
        }
    }
    let edge = |[a, b]: [&Vertex; 2]| {
        let least = (snap / a.position.distance(b.position)).min(0.5);
        let share = (a.lip / (a.lip - b.lip)).clamp(least, 1.0 - least);
        Border::Between(Vertex { lip: 0.0, ..a.towards(b, share) })
    };
    let snowy = divide(&mut mesh, is_snowy, edge);
    let mut snowy = snowy.into_iter();
    mesh.triangles.retain(|_| snowy.next() == Some(true));
    mesh.select(mesh.triangles.iter().copied())
}

/// Adds a wall from each edge on the rim down into the ground, which `bare` holds for each vertex.
fn wall_in(snow: &mut Mesh, bare: &[Vertex], [min, max]: [glam::Vec2; 2], sink: f32) {
    let sides = |vertex: &Vertex| {
        let place = vertex.position.xz();
        place.cmpeq(min).bitmask() | place.cmpeq(max).bitmask() << 2
    };
    for number in 0..snow.triangles.len() {
        let [a, b, c] = snow.triangles[number];
        for ends in [[a, b], [b, c], [c, a]] {
            let shared = sides(&bare[ends[0] as usize]) & sides(&bare[ends[1] as usize]);
            if shared == 0 {
                continue;
            }
            let normal =
                [Vec3::NEG_X, Vec3::NEG_Z, Vec3::X, Vec3::Z][shared.trailing_zeros() as usize];
            let [from, to] = ends.map(|end| {
                let top = snow.vertices[end as usize];
                let place = top.position.xz().clamp(min + sink, max - sink);
                let foot = Vec3::new(place.x, bare[end as usize].position.y - sink, place.y);
                let foot = Vertex { position: foot, normal, snow: 0.0, ..top };
                [end, if top.snow > 0.0 { snow.push(foot) } else { end }]
            });
            snow.triangles.extend([[to[0], from[0], from[1]], [to[0], from[1], to[1]]]);
        }
    }
}
