//! Joins a cube's outline to a hub. The outline lies on the cube's faces, so a fan from any point inside
//! crosses neither itself nor a neighbour.

use super::face::{Cube, MOST_REACH, meet};
use crate::base::geometry::{Mesh, Vertex, triangle};
use glam::{DVec3, Vec3};

/// Three normals that span this volume make a corner.
const CORNER: f64 = 0.25;
/// A corner is within this many cells of the surface.
const ON_SURFACE: f64 = 0.1;
/// A triangle that turns further than this cosine from its vertex's plane is folded, and so are two
/// whose cosine is this near to -1.
const FOLDED: f32 = 0.2;
/// A fold between two triangles counts this many times over.
const STERN: f32 = 3.0;
/// Cells that a hub may move from the middle of its outline to avoid a fold.
const ASTRAY: [f64; 4] = [0.1, 0.2, 0.35, 0.55];
/// Such a hub keeps this many cells from the faces, where its fan would lie flat against the next.
const CLEAR: f64 = 0.08;

/// A vertex of an outline, with its plane. A point on a crease has none.
type Post = (u32, Option<Vec3>);

/// At least one point of the `outline` is on a crease.
pub fn fan(mesh: &mut Mesh, cube: &Cube, outline: &[Post]) {
    let vertex = |&(index, _): &Post| mesh.vertices[index as usize];
    let all = || outline.iter().map(vertex);
    let creases = || all().filter(|vertex| vertex.is_crease);
    let Some(model) = creases().next() else { return };
    let mean = |points: &mut dyn Iterator<Item = Vertex>| {
        let (sum, count) = points.fold((DVec3::ZERO, 0.0), |(sum, count), at| {
            (sum + at.position.as_dvec3(), count + 1.0)
        });
        sum / count
    };
    let on_crease = mean(&mut creases());
    let middle = mean(&mut all());
    // The hub may follow a crease's tip out of the cube, but not through a face that the outline is on.
    let room = MOST_REACH * (cube.max - cube.min);
    let (low, high) = creases().map(|vertex| vertex.position.as_dvec3()).fold(
        (cube.min + cube.margin, cube.max - cube.margin),
        |(low, high), p| {
            let is_under = p.cmplt(cube.min - cube.margin / 2.0);
            let is_over = p.cmpgt(cube.max + cube.margin / 2.0);
            (
                DVec3::select(is_under, cube.min - room, low),
                DVec3::select(is_over, cube.max + room, high),
            )
        },
    );
    let inside = |p: DVec3| p.clamp(low, high);
    let is_on_surface =
        |p: &DVec3| cube.patch.solid.value_at(*p).abs() < ON_SURFACE * cube.patch.lattice().cell;
    let planes: Vec<_> = outline
        .iter()
        .filter_map(|at| Some((vertex(at).position.as_dvec3(), at.1?.as_dvec3())))
        .collect();
    let hubs = [
        corner(&planes).map(inside).filter(is_on_surface),
        (creases().count() > 1).then_some(on_crease),
        Some(on_crease.lerp(middle, 0.3)),
        Some(middle),
    ];
    let sides = || outline.iter().zip(outline.iter().cycle().skip(1));
    let flatness = |hub: Vec3| {
        let facing = |(from, to): (&Post, &Post)| {
            triangle::cross([hub, vertex(from).position, vertex(to).position]).try_normalize()
        };
        let mut before = facing((&outline[outline.len() - 1], &outline[0]));
        let agreement = |(from, to): (&Post, &Post)| {
            let own = facing((from, to));
            // The cube beyond this side is held to the same plane.
            let plane = (from.1.unwrap_or_default() + to.1.unwrap_or_default())
                .normalize_or(vertex(from).normal);
            let pair = own.zip(std::mem::replace(&mut before, own));
            pair.map_or(f32::MIN, |(own, before)| {
                own.dot(plane).min(FOLDED + STERN * (own.dot(before) + 1.0 - FOLDED))
            })
        };
        sides().map(agreement).fold(FOLDED, f32::min)
    };
    // Failing those, places around the middle.
    let anywhere = (0..27 * ASTRAY.len() as u32).map(|n| {
        let way = DVec3::new(f64::from(n % 3), f64::from(n / 3 % 3), f64::from(n / 9 % 3)) - 1.0;
        let size = cube.max - cube.min;
        (middle + way * ASTRAY[n as usize / 27] * size)
            .clamp(cube.min + CLEAR * size, cube.max - CLEAR * size)
    });
    // The first of the least folded.
    let mut best = (f32::NEG_INFINITY, model.position);
    for hub in hubs.into_iter().flatten().chain(anywhere).map(|hub| inside(hub).as_vec3()) {
        let own = flatness(hub);
        if own > best.0 {
            best = (own, hub);
        }
        if own >= FOLDED {
            break;
        }
    }
    let position = best.1;
    let normal = creases().map(|vertex| vertex.normal).sum::<Vec3>().normalize_or(model.normal);
    let hub = mesh.push(Vertex { position, normal, ..model });
    mesh.triangles.extend(sides().map(|(from, to)| [hub, from.0, to.0]));
}

/// Where the three planes that differ most meet, if they make a corner.
fn corner(planes: &[(DVec3, DVec3)]) -> Option<DVec3> {
    let count = planes.len();
    let triples = (0..count)
        .flat_map(|a| (a + 1..count).flat_map(move |b| (b + 1..count).map(move |c| [a, b, c])));
    let volume = |[a, b, c]: [usize; 3]| planes[a].1.cross(planes[b].1).dot(planes[c].1).abs();
    meet(triples.max_by(|a, b| volume(*a).total_cmp(&volume(*b)))?.map(|at| planes[at]), CORNER)
}
