//! Turns structures to their roads, stands them on the ground, and gives them their pads.

use crate::base::geometry::{Mesh, Outline};
use crate::base::math::{Bounds, nearest_on};
use crate::spec::StructureSpec;
use crate::terrain::field::{Ground, Terrain};
use crate::terrain::level::StructureBody;
use crate::terrain::pads::{self, Pad};
use crate::terrain::roads::Road;
use anyhow::Result;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A base that is more metres than this over the ground hangs in the air.
const HANGING: f64 = 0.05;
/// A pad lies under all that is within this many metres of it.
const SKIRTING: f64 = 0.3;
/// A structure spans a gap if the ground under its middle is so many metres lower than at any corner.
const GAP: f64 = 0.5;
/// The metres of shoulder for each of cut or fill.
const BATTER: f64 = 3.0;

pub fn face_roads(structures: &mut [StructureSpec], roads: &[Road]) -> Result<()> {
    for spec in structures {
        let Some((road, key)) = spec.faces_road.take() else { continue };
        let place = spec.position.xz();
        let corners = roads[road].corners();
        let ways =
            corners.windows(2).map(|ends| nearest_on(place, [ends[0].xz(), ends[1].xz()]) - place);
        let way = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
        spec.turn_towards(way.unwrap_or_default(), &key)?;
    }
    Ok(())
}

/// Every pad has the height that the ground had before any. A structure without one stands on what they leave.
pub fn settle(
    structures: &mut [StructureSpec],
    bodies: &[(Mesh, StructureBody)],
    terrain: &mut Terrain,
) {
    let Some(ground) = &mut terrain.ground else { return };
    let mut pads = Vec::new();
    for (spec, (mesh, _)) in structures.iter_mut().zip(bodies) {
        let floor = spec.on_ground.then(|| f64::from(ground.top_at(spec.position.xz())));
        if let Some(pad) = pad(spec, mesh, floor, ground) {
            pads.push(pad);
            spec.position.y += floor.unwrap_or(0.0);
            spec.on_ground = false;
        }
    }
    if !pads.is_empty() {
        terrain.splat.0.extend(pads::level(ground, &pads, terrain.lattice.spacing.max_element()));
    }
    for spec in structures.iter_mut().filter(|spec| spec.on_ground) {
        spec.position.y += f64::from(ground.top_at(spec.position.xz()));
    }
}

/// `floor` is the height that the structure's Y counts from, if it is on the ground.
fn pad(spec: &StructureSpec, mesh: &Mesh, floor: Option<f64>, ground: &Ground) -> Option<Pad> {
    let keys = spec.pad?;
    let origin = spec.position + DVec3::Y * floor.unwrap_or(0.0);
    let points: Vec<_> = mesh
        .vertices
        .iter()
        .map(|own| origin + (spec.rotation * own.position).as_dvec3())
        .collect();
    let bounds = Bounds::around(points.iter().copied());
    let under = |height: f64| {
        Outline::around(points.iter().filter(|p| p.y <= height).map(|p| p.xz().as_vec2()))
    };
    let lowest = bounds.min.y;
    // A foundation stays buried.
    let height = floor.map_or(lowest, |floor| floor.max(lowest));
    let is_held_up = floor.is_none_or(|floor| lowest > floor + HANGING);
    if !keys.is_certain && (is_held_up || !hangs(&under(lowest + HANGING), lowest, ground)) {
        return None;
    }
    let base = under(height + SKIRTING);
    let pixel = ground.pixel_size.max_element();
    let middle = base.extent()[0].midpoint(base.extent()[1]);
    let edge = base
        .corners()
        .iter()
        .map(|&at| at + (at - middle).normalize_or_zero() * (keys.margin + pixel));
    let most = edge.map(|at| (f64::from(ground.height_at(at)) - height).abs()).fold(0.0, f64::max);
    let shoulder =
        keys.shoulder.unwrap_or((BATTER * most).min(spec.widest_shoulder()).max(2.0 * pixel));
    Some(Pad {
        base,
        height: height as f32,
        margin: keys.margin,
        shoulder,
        material: keys.material,
    })
}

/// Whether a base at some height hangs over the ground. One that spans a gap or stands over water is meant to.
fn hangs(base: &Outline, height: f64, ground: &Ground) -> bool {
    let along = |[from, to]: [DVec2; 2]| {
        let count = (from.distance(to) / ground.pixel_size.min_element()).clamp(2.0, 64.0).ceil();
        (0..count as u8).map(move |step| from.lerp(to, f64::from(step) / count))
    };
    let gap = |place: DVec2| height - f64::from(ground.height_at(place));
    let at_corners = base.corners().iter().copied().map(gap).fold(0.0, f64::max);
    let outline = || base.sides().flat_map(along);
    let most = outline().map(gap).fold(0.0, f64::max);
    most > HANGING
        && most < at_corners + GAP
        && outline().all(|place| ground.flood_at(place).is_none())
}
