//! Separate snow, which is the bare mesh lifted. The two share their triangles, so the ground cannot show
//! through however far both are simplified.

use super::hem::Hem;
use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{Border, MaterialId, Mesh, OnCliff, Sheet, Vertex, divide, point};
use crate::parts::mesh::MeshSource;
use crate::terrain::field::{ColumnRect, Lattice};
use crate::terrain::snow::{Blanket, SINK};
use foldhash::HashSet;
use glam::{Vec2, Vec3, Vec3Swizzles};

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Material,
    sheet: Some(Sheet::Snow),
    is_snow: true,
    is_floor: true,
    tag: None,
};

/// The edge of thin snow dives into the solid by this share of its depth.
const THIN_SINK: f32 = 0.1;
/// A cut keeps this many cells from a vertex.
const SNAP: f32 = 0.02;
/// How far snow on an edit's side stands out from it, as a share of its thickness.
const BULGE: f32 = 0.3;

/// It is walled in where it meets a rim, and ends over the floor there.
fn make(&mut Simplified { source, ref mesh, rim, .. }: &mut Simplified) -> Mesh {
    let Some(blanket) = source.blanket else { return Mesh::default() };
    let is_snowy = |&at: &u32| {
        let vertex = &mesh.vertices[at as usize];
        vertex.lip > 0.0 && vertex.cliff != OnCliff::Face
    };
    let mut snow = mesh.select(mesh.triangles.iter().copied().filter(|at| at.iter().any(is_snowy)));
    let snowy = cut_at_edge(&mut snow, source, rim.is_some());
    let mut snow = snow.select_where(snowy);
    let mut bare: Vec<Vec3> = snow.vertices.iter().map(|vertex| vertex.position).collect();
    snow.vertices.iter_mut().for_each(|vertex| *vertex = lifted(source, blanket, vertex));
    if source.patch.ledges.is_some() {
        tuck_in(&mut snow, &mut bare, source);
    }
    if let Some(rim) = rim {
        wall_in(&mut snow, &bare, source.patch.lattice(), rim);
    }
    snow.cleaned()
}

/// Ends the snow on ledges: in the face behind it, and in a short slope down to the brink.
fn tuck_in(snow: &mut Mesh, bare: &mut Vec<Vec3>, source: &MeshSource) {
    let [min, max] = source.corners();
    let is_brink = |vertex: &Vertex| vertex.cliff == OnCliff::Brink && vertex.snow > 0.0;
    let sides = snow.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let sides: Vec<_> = sides
        .filter(|ends| ends.iter().any(|&end| is_brink(&snow.vertices[end as usize])))
        .collect();
    let name = |ends: [u32; 2]| ends.map(|end| point(bare[end as usize]));
    let known: HashSet<_> = sides.iter().map(|&ends| name(ends)).collect();
    let is_open = |&&[from, to]: &&[u32; 2]| {
        let [a, b] = [from, to].map(|end| bare[end as usize].xz());
        let is_on_border = (a.cmpeq(b) & (a.cmpeq(min) | a.cmpeq(max))).any();
        !is_on_border && !known.contains(&name([to, from]))
    };
    let open: Vec<_> = sides.iter().filter(is_open).copied().collect();

    for (vertex, bare) in snow.vertices.iter_mut().zip(&*bare) {
        // The shares of the room differ, or the two sides of a buried face would meet.
        let (metres, share) = match vertex.cliff {
            OnCliff::Brink => (0.4 * vertex.snow, 0.4),
            OnCliff::Foot if vertex.snow > 0.0 => {
                (0.1 + 0.3 * std::mem::take(&mut vertex.snow), 0.6)
            }
            _ => continue,
        };
        let uphill = source.patch.solid.ground_at(bare.as_dvec3()).slope.normalize_or_zero();
        // It stays within the chunk, and on its border if it is there.
        let room = share * (bare.xz() - min).min(max - bare.xz());
        vertex.position += (uphill * metres).clamp(-room, room).extend(0.0).xzy();
    }
    for ends in open {
        let [from, to] = ends.map(|end| {
            let (top, position) = (snow.vertices[end as usize], bare[end as usize]);
            if !is_brink(&top) {
                return [end; 2];
            }
            let normal = ((position - top.position).with_y(0.0).normalize_or_zero()
                + 0.5 * Vec3::Y)
                .normalize();
            bare.push(position);
            [end, snow.push(Vertex { position, normal, snow: 0.0, light: 1.0, ..top })]
        });
        snow.triangles.extend([[to[0], from[0], from[1]], [to[0], from[1], to[1]]]);
    }
}

/// What is on top, as one surface: the snow where there is some, and else the solid. Things stand on this.
pub fn on_top(source: &MeshSource, mut mesh: Mesh, is_closed: bool) -> Mesh {
    let Some(blanket) = source.blanket else { return mesh };
    cut_at_edge(&mut mesh, source, is_closed);
    for vertex in &mut mesh.vertices {
        let bare = Vertex { snow: 0.0, ..*vertex };
        *vertex = if vertex.lip > 0.0 { lifted(source, blanket, vertex) } else { bare };
    }
    mesh.cleaned()
}

fn lifted(source: &MeshSource, blanket: &Blanket, vertex: &Vertex) -> Vertex {
    let lattice = source.patch.lattice();
    // Snow that is too thin to raise a 32-bit height is none.
    let raises = |thickness: &f32| vertex.position.y + thickness > vertex.position.y;
    let thickness = Some(vertex.snow.min(vertex.lip)).filter(raises).unwrap_or(0.0);
    let sink = (SINK * lattice.cell as f32).min(THIN_SINK * vertex.snow);
    let rise = if thickness > 0.0 { thickness } else { -sink };
    // A vertex on a chunk's border stays in it.
    let [min, max] = source.corners();
    let place = vertex.position.xz();
    let is_free = place.cmpgt(min) & place.cmplt(max);
    let bulge = if vertex.open { 0.0 } else { BULGE * rise * (1.0 - vertex.normal.y.max(0.0)) };
    let place = Vec2::select(is_free, (place + vertex.normal.xz() * bulge).clamp(min, max), place);
    let rounding = 1.0 - thickness / vertex.snow.max(f32::MIN_POSITIVE);
    Vertex {
        position: Vec3::new(place.x, vertex.position.y + rise, place.y),
        normal: match vertex.cliff {
            OnCliff::No => blanket.normal(vertex.position, vertex.normal, vertex.open, rounding),
            _ => (vertex.normal + Vec3::Y * 0.3).normalize_or(Vec3::Y),
        },
        snow: thickness,
        ..source.palette.coated(*vertex, MaterialId::SNOW)
    }
}

/// Cuts the triangles where the snow ends, and returns whether each is snowy then.
fn cut_at_edge(mesh: &mut Mesh, source: &MeshSource, is_closed: bool) -> Vec<bool> {
    let terrain = &source.level.terrain;
    let snap = SNAP * terrain.lattice.cell as f32;
    let floor = terrain.floor as f32;
    for vertex in mesh.vertices.iter_mut().filter(|at| is_closed && at.position.y < floor + snap) {
        vertex.lip = vertex.lip.min(vertex.position.y - floor - snap);
    }
    let mut hem = Hem::new(mesh, snap);
    hem.straighten(source.corners(), terrain.lattice.cell as f32);
    let edge = |[a, b]: [&Vertex; 2]| {
        Border::Between(Vertex { lip: 0.0, ..a.towards(b, hem.share([a, b])) })
    };
    divide(mesh, |vertex| vertex.lip > 0.0, edge)
}

/// Adds a wall from each edge on the rim down into the ground, which `bare` holds for each vertex.
pub fn wall_in(snow: &mut Mesh, bare: &[Vec3], lattice: &Lattice, rim: ColumnRect) {
    let [min, max] = lattice.corners(rim).map(|corner| corner.as_vec2());
    let sink = SINK * lattice.cell as f32;
    let sides = |p: &Vec3| {
        let place = p.xz();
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
                let foot = Vec3::new(place.x, bare[end as usize].y - sink, place.y);
                let foot = Vertex { position: foot, normal, snow: 0.0, ..top };
                [end, if top.snow > 0.0 { snow.push(foot) } else { end }]
            });
            snow.triangles.extend([[to[0], from[0], from[1]], [to[0], from[1], to[1]]]);
        }
    }
}
