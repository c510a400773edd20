//! What is seen through ice. Ice is one solid with the ground, so without this an engine would show the sky.
//!
//! Where ice was added, the opaque solid's own surface goes on inside it. Where it was only painted on, a copy of it
//! lies a little way in. Both are open sheets, so a level that must be watertight has neither.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{Coat, MaterialId, Mesh, Sheet, Vertex, point};
use crate::base::math::{lerp, ramp};
use crate::parts::mesh::{Decimation, MeshSource, Witness, extract};
use crate::terrain::field::{Edit, Operation, Solid};
use crate::terrain::level::Level;
use crate::terrain::surface::Patch;
use foldhash::HashSet;
use glam::{Vec2, Vec3, Vec3Swizzles};

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Plain,
    sheet: Some(Sheet::Loose),
    is_snow: false,
    is_floor: false,
    tag: Some("bed"),
};

/// The depth of ice that is painted on, and how far an edge is tucked under the surface, in cells.
const PAINTED: f32 = 0.5;
const TUCK: f32 = 0.005;
/// Ice is told from the opaque solid at so many cells from that.
const CLEAR_OF: f32 = 0.3;
/// The longest edge under painted ice whose bound is a tenth of a cell, in cells.
const LONGEST_EDGE: f32 = 6.0;
/// Ice is cloudy: by this many metres deep, what is behind it has turned to this share of its colour, and this blue.
const CLOUDY: f32 = 3.0;
const DEEP_SHARE: f32 = 0.3;
const DEEP_BLUE: Vec3 = Vec3::new(0.0, 0.09, 0.22);

fn make(&mut Simplified { source, mesh: ref surface, bound, .. }: &mut Simplified) -> Mesh {
    let MeshSource { level, rect, .. } = *source;
    if level.mesh.closed {
        return Mesh::default();
    }
    let added = source
        .patch
        .solid
        .has_edits()
        .then(|| level.terrain.edits.iter().find_map(|edit| added_ice(edit, level)));
    let Some(ice) = added.flatten() else { return under_paint(source, surface, bound, |_| true) };
    let mut opaque = level.terrain.share(Patch::reads(rect));
    drop_ice(&mut opaque.edits, level);
    let opaque = Patch::new(&opaque, None, rect);
    let near = f64::from(CLEAR_OF) * opaque.lattice().cell;
    let mut backing =
        under_paint(source, surface, bound, |p| opaque.solid.value_at(p.as_dvec3()) < near);
    backing.append(&buried(source, &opaque, ice, bound));
    backing
}

/// The material of any clear solid that an edit adds.
fn added_ice(edit: &Edit, level: &Level) -> Option<MaterialId> {
    match &edit.solid {
        _ if edit.operation != Operation::Add => None,
        Solid::Shape(..) => Some(edit.material).filter(|id| id.of(&level.materials).is_clear()),
        Solid::Group(inner) => inner.iter().find_map(|edit| added_ice(edit, level)),
    }
}

fn drop_ice(edits: &mut Vec<Edit>, level: &Level) {
    edits.retain_mut(|edit| match &mut edit.solid {
        Solid::Group(inner) if edit.operation == Operation::Add => {
            drop_ice(inner, level);
            !inner.is_empty()
        }
        _ => added_ice(edit, level).is_none(),
    });
}

/// The faces of the `opaque` solid that are inside added ice.
fn buried(source: &MeshSource, opaque: &Patch, ice: MaterialId, bound: f64) -> Mesh {
    let cell = opaque.lattice().cell as f32;
    let whole = &source.patch.solid;
    let is_in_ice = |own: &Vertex| {
        let p = (own.position + own.normal * CLEAR_OF * cell).as_dvec3();
        whole.value_at(p) < opaque.solid.value_at(p).min(0.0) - f64::from(TUCK * cell)
    };
    let all = extract(opaque, source.rect, &source.palette, false, None, |_| false);
    let flags: Vec<_> = all.vertices.iter().map(is_in_ice).collect();
    let mut mesh = all.select(
        all.triangles.iter().copied().filter(|own| own.iter().any(|&at| flags[at as usize])),
    );
    for vertex in &mut mesh.vertices {
        let depth = -whole.value_at(vertex.position.as_dvec3()) as f32;
        // Its edge must stay behind the surface, however that was simplified.
        let sunk = if is_in_ice(vertex) { 0.0 } else { TUCK * cell + (bound as f32).min(cell) };
        *vertex = clouded(source, moved_in(source, vertex, sunk), vertex.material, ice, depth);
    }
    let mesh = &mesh.cleaned();
    let removable = mesh.vertices.iter().map(|&vertex| Some(Witness::new(vertex, false))).collect();
    let tolerance = (bound as f32).max(TUCK * cell);
    let job = Decimation {
        mesh,
        removable,
        witnesses: Vec::new(),
        tolerance,
        cell,
        snow_edge: None,
        only_flats: false,
        is_seen: true,
    };
    job.run().0
}

/// A copy of the clear faces of a surface whose corners all have the opaque solid right behind them.
fn under_paint(
    source: &MeshSource,
    surface: &Mesh,
    bound: f64,
    is_painted: impl Fn(Vec3) -> bool,
) -> Mesh {
    let is_ice = |own: &&Vertex| own.material.of(&source.level.materials).is_clear();
    let mut bed = Mesh::default();
    let Some(ice) = surface.vertices.iter().filter(is_ice).map(|own| own.material).min() else {
        return bed;
    };
    let cell = source.patch.lattice().cell as f32;
    let longest = LONGEST_EDGE * (10.0 * bound as f32 * cell).sqrt().max(cell);
    let edge: HashSet<_> =
        surface.vertices.iter().filter(|own| !is_ice(own)).map(|own| point(own.position)).collect();
    let mut pieces = Vec::new();
    for corners in
        surface.triangles.iter().map(|own| own.map(|index| surface.vertices[index as usize]))
    {
        if corners.iter().any(|own| is_ice(&own)) {
            // The lip says how far a corner is ice, and not its edge.
            subdivide(
                corners.map(|own| Vertex {
                    lip: (!edge.contains(&point(own.position))).into(),
                    ..own
                }),
                longest,
                &mut pieces,
            );
        }
    }
    for corners in
        pieces.into_iter().filter(|own| own.iter().all(|corner| is_painted(corner.position)))
    {
        let corners = corners.map(|own| {
            let depth = lerp(TUCK, PAINTED, own.lip) * cell;
            let behind = if own.open { MaterialId::GROUND } else { MaterialId::ROCK };
            bed.push(clouded(source, moved_in(source, &own, depth), behind, ice, depth))
        });
        bed.triangles.push(corners);
    }
    bed.cleaned()
}

/// Halves the longest edge until none is over `longest`. Neighbours halve a shared edge alike.
fn subdivide(mut corners: [Vertex; 3], longest: f32, pieces: &mut Vec<[Vertex; 3]>) {
    let length = |side: usize| corners[side].position.distance(corners[(side + 1) % 3].position);
    let side = (1..3).fold(0, |best, side| if length(side) > length(best) { side } else { best });
    if length(side) <= longest {
        return pieces.push(corners);
    }
    corners.rotate_left(side);
    let [a, b, c] = corners;
    let middle = if a.position.to_array() < b.position.to_array() {
        a.towards(&b, 0.5)
    } else {
        b.towards(&a, 0.5)
    };
    subdivide([a, middle, c], longest, pieces);
    subdivide([middle, b, c], longest, pieces);
}

/// A bare vertex so many metres into the solid. It stays in its chunk, and over the floor.
fn moved_in(source: &MeshSource, vertex: &Vertex, metres: f32) -> Vertex {
    let [min, max] = source.corners();
    let p = vertex.position - if vertex.open { Vec3::Y } else { vertex.normal } * metres;
    let is_free = vertex.position.xz().cmpgt(min) & vertex.position.xz().cmplt(max);
    let place = Vec2::select(is_free, p.xz().clamp(min, max), vertex.position.xz());
    let floor = (source.level.terrain.floor as f32).min(vertex.position.y);
    Vertex::plain(Vec3::new(place.x, p.y.max(floor), place.y), vertex.normal)
}

/// A vertex of some material, as it looks through so many metres of ice.
fn clouded(
    source: &MeshSource,
    vertex: Vertex,
    material: MaterialId,
    ice: MaterialId,
    depth: f32,
) -> Vertex {
    let material =
        if material.of(&source.level.materials).is_clear() { MaterialId::ROCK } else { material };
    let clear = source.palette.coated(vertex, material);
    let cloud = 0.9 * ramp(0.0, CLOUDY, depth).sqrt();
    let coat = Coat::new(
        [material, ice],
        Vec3::new(1.0 - cloud, DEEP_SHARE * cloud, 0.0),
        clear.coat.mottle(),
    );
    Vertex { color: DEEP_BLUE * cloud, coat, ..clear }
}
