//! The tangent plane at a vertex of marching cubes. Beside a crease, two faces compete for it.

use crate::base::geometry::Vertex;
use crate::base::math::bisect;
use crate::terrain::field::BareSolid;
use glam::{DVec3, Vec3};
use std::ops::Range;

/// The cosine of 3°. A smoothed normal that is farther from the sharp one has felt a crease.
pub const ROUNDED: f32 = 0.9986;
/// A cosine between a plane's normal and a lattice edge, under which the edge may not cross it at all.
const GRAZING: f32 = 0.05;
/// Cells to each side at which normals are compared: a little more than the margin that vertices keep.
const ASIDE: f64 = 0.02;
/// A vertex where the field is within this range, in cells, has just missed the surface. It is looked
/// for over this share of the edge to each side.
const NEAR_MISS: Range<f64> = 1e-3..0.1;
const SEARCH: f64 = 0.15;

/// The normal of the face that a vertex's `edge` crosses, going from solid to air. If it `may_move`, a vertex
/// beside a crease is first set exactly on that face.
pub fn crossed(
    solid: &BareSolid,
    vertex: &mut Vertex,
    edge: [DVec3; 2],
    may_move: bool,
) -> Option<Vec3> {
    let outward = (edge[1] - edge[0]).normalize().as_vec3();
    let mut p = vertex.position.as_dvec3();
    let mut plane = solid.sharp_normal(p)?;
    if plane.dot(outward) > GRAZING && plane.dot(vertex.normal) > ROUNDED {
        return Some(plane);
    }
    if let Some(exact) = may_move.then(|| polished(solid, p, edge)).flatten() {
        p = exact;
        vertex.position = exact.as_vec3();
        plane = solid.sharp_normal(p)?;
    }
    let step = outward.as_dvec3() * (ASIDE * solid.lattice().cell);
    let sides = || [p + step, p - step].into_iter().filter_map(|p| solid.sharp_normal(p));
    if plane.dot(outward) > GRAZING && sides().any(|side| side.dot(plane) > ROUNDED) {
        return Some(plane);
    }
    // The edge runs along one face of a crease.
    sides().max_by(|a, b| a.dot(outward).total_cmp(&b.dot(outward)))
}

/// Along an edge that runs just inside a face the field is nearly flat, and the quick search for the
/// crossing stops early. This one halves.
fn polished(solid: &BareSolid, p: DVec3, [from, to]: [DVec3; 2]) -> Option<DVec3> {
    let lattice = solid.lattice();
    if !NEAR_MISS.contains(&(solid.value_at(p).abs() / lattice.cell)) {
        return None;
    }
    let point = |share: f64| from + (to - from) * share;
    let is_inside = |share: f64| solid.value_at(point(share)) < 0.0;
    let share = (p - from).dot(to - from) / from.distance_squared(to);
    let margin = lattice.edge_margin;
    let ends @ [low, high] = [(share - SEARCH).max(margin), (share + SEARCH).min(1.0 - margin)];
    (is_inside(low) && !is_inside(high)).then(|| point(bisect(ends, 9, is_inside)))
}
