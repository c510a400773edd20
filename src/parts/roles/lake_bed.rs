//! The bed under a lake of ice. Ice is one solid with the ground, so an engine would show the sky through it.
//!
//! The bed is the ice's own top, let down onto whatever is opaque. It stays up at the shore, so no gap
//! opens there. It is an open sheet, so only lakes get one: blocks of ice, and levels that must be
//! watertight, stay as they are.

use super::kind::{Look, PartKind, Simplified};
use crate::base::geometry::{Coat, MaterialId, MaterialKind, Mesh, Sheet, Vertex, triangle};
use crate::base::math::{lerp, ramp};
use crate::parts::mesh::MeshSource;
use crate::terrain::field::upward;
use glam::Vec3;

pub const KIND: PartKind = PartKind {
    make,
    look: Look::Plain,
    sheet: Some(Sheet::Loose),
    is_snow: false,
    is_floor: false,
    tag: Some("bed"),
};

/// The least depth, as under ice that is only painted on, in cells.
const SHALLOWEST: f32 = 0.5;
/// How far the shore is tucked under the surface, in cells.
const TUCK: f32 = 0.005;
/// The longest edge of a bed whose bound is a tenth of a cell, in cells.
const LONGEST_EDGE: f32 = 6.0;
/// Ice is cloudy: by this many metres deep, the bed has turned to this share of the ice's colour, and this blue.
const CLOUDY: f32 = 3.0;
const DEEP_SHARE: f32 = 0.3;
const DEEP_BLUE: Vec3 = Vec3::new(0.0, 0.09, 0.22);

/// A point of the ice's top, and how far it is ice and not shore, from 0 to 1.
type Corner = (Vec3, f32);

fn make(&mut Simplified { source, mesh: ref surface, bound, .. }: &mut Simplified) -> Mesh {
    let is_ice = |id: MaterialId| id.of(&source.level.materials).kind == MaterialKind::Refractive;
    let mut bed = Mesh::default();
    let Some(ice) =
        surface.vertices.iter().map(|vertex| vertex.material).filter(|&id| is_ice(id)).min()
    else {
        return bed;
    };
    if source.level.mesh.closed {
        return bed;
    }
    let terrain = &source.level.terrain;
    let is_splatted = terrain.splat.0.iter().any(|layer| is_ice(layer.material));
    let lakes = &source.level.lakes;
    let is_lake = |&(p, ice): &Corner| {
        ice > 0.0 && (is_splatted || lakes.iter().any(|lake| lake.contains(p.as_dvec3())))
    };
    let cell = source.patch.lattice().cell as f32;
    let longest = LONGEST_EDGE * (10.0 * bound as f32 * cell).sqrt().max(cell);
    let mut top = Vec::new();
    for &corners in &surface.triangles {
        let facing = triangle::cross(surface.corners(corners));
        let corners = corners.map(|index| &surface.vertices[index as usize]);
        let corners = corners.map(|vertex| (vertex.position, f32::from(is_ice(vertex.material))));
        if facing.y > 0.05 * facing.length() && corners.iter().any(is_lake) {
            subdivide(corners, longest, &mut top);
        }
    }
    for corners in top {
        if let [Some(a), Some(b), Some(c)] =
            corners.map(|corner| let_down(source, corner, ice, is_ice))
        {
            let corners = [a, b, c].map(|vertex| bed.push(vertex));
            bed.triangles.push(corners);
        }
    }
    bed.cleaned()
}

/// Halves the longest edge until none is over `longest`. Neighbours halve a shared edge alike.
fn subdivide(mut corners: [Corner; 3], longest: f32, pieces: &mut Vec<[Corner; 3]>) {
    let length = |side: usize| corners[side].0.distance(corners[(side + 1) % 3].0);
    let side = (1..3).fold(0, |best, side| if length(side) > length(best) { side } else { best });
    if length(side) <= longest {
        return pieces.push(corners);
    }
    corners.rotate_left(side);
    let [a, b, c] = corners;
    let middle = ((a.0 + b.0) / 2.0, (a.1 + b.1) / 2.0);
    subdivide([a, middle, c], longest, pieces);
    subdivide([middle, b, c], longest, pieces);
}

/// `None` where there is air under the ice, whose material is `deep`.
fn let_down(
    source: &MeshSource,
    (top, ice): Corner,
    deep: MaterialId,
    is_ice: impl Fn(MaterialId) -> bool,
) -> Option<Vertex> {
    let solid = &source.patch.solid;
    let cell = solid.lattice().cell as f32;
    let opaque =
        if ice > 0.0 { solid.opaque_under(top.as_dvec3(), &is_ice)? as f32 } else { top.y };
    let depth = lerp(TUCK * cell, (top.y - opaque).max(SHALLOWEST * cell), ice);
    let floor = solid.terrain.floor as f32 + TUCK * cell;
    let position = top.with_y((top.y - depth).max(floor.min(top.y - TUCK * cell)));
    let ground = solid.ground_at(position.as_dvec3());
    let is_on_ground = (ground.height - opaque).abs() < cell;
    let material = if is_on_ground && !is_ice(MaterialId::GROUND) {
        MaterialId::GROUND
    } else {
        MaterialId::ROCK
    };
    let normal = if is_on_ground { upward(ground.slope) } else { Vec3::Y };
    let clear = source.palette.coated(Vertex::plain(position, normal), material);
    let cloud = 0.9 * ramp(0.0, CLOUDY, depth).sqrt();
    let shares = Vec3::new(1.0 - cloud, DEEP_SHARE * cloud, 0.0);
    let coat = Coat::new([material, deep], shares, clear.coat.mottle());
    Some(Vertex { color: DEEP_BLUE * cloud, coat, ..clear })
}
