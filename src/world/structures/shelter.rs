//! The snow and the sky that a structure hides from the terrain.

use super::shade::directions;
use crate::base::geometry::MaterialId;
use crate::base::geometry::rays::RayDirection;
use crate::base::math::{lerp, ramp};
use crate::base::memo::{Keyed, Memo};
use crate::terrain::field::{ColumnRect, Exposure, Grid, Lattice, Shelter, Splat, Terrain};
use crate::terrain::level::Structure;
use crate::terrain::surface::{Patch, occlusion};
use glam::{IVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// Rays to the sky, and rays within about 20° of the zenith, from which flakes drift in.
const SKY_RAYS: usize = 32;
const DRIFT_RAYS: usize = 12;
/// Just under the edge of a roof half of those get out, and the snow there is nearly whole.
const GAIN: f32 = 1.7;
/// The share of the sky at the foot of a wall, which stands for that inside it.
const AT_WALL: f32 = 0.55;

/// `None` if it stands clear of the level.
pub fn shelter(
    structure: &Keyed<Structure>,
    terrain: &Terrain,
    memo: &impl Memo,
) -> Option<Shelter> {
    let lattice = &terrain.lattice;
    let bounds = structure.bounds;
    let reach =
        (1.5 * bounds.size().y).min(f64::from(occlusion::REACH) * lattice.cell) + lattice.cell;
    let around = bounds.grown(reach);
    let [min, max] =
        [around.min, around.max].map(|corner| (corner.xz() / lattice.spacing).as_ivec2());
    let rect = ColumnRect { min, max }.clipped(lattice.rect);
    if rect.is_empty() {
        return None;
    }
    let mut share = Terrain { splat: Splat::default(), ..terrain.share(Patch::reads(rect)) };
    share.narrow(false);
    Some(memo.run("shelter", (structure, share, rect, reach), exposures))
}

/// The shade fades out by `reach` metres from the structure's bounds.
fn exposures(
    (structure, terrain, rect, reach): (&Keyed<Structure>, Terrain, ColumnRect, f64),
) -> Grid<Exposure> {
    let lattice = &terrain.lattice;
    let bounds = structure.bounds;
    let tops = Patch::new(&terrain, None, rect).tops;
    let sky: Vec<_> = directions(2 * SKY_RAYS).take(SKY_RAYS).collect();
    let drift: Vec<_> = directions(33 * DRIFT_RAYS).take(DRIFT_RAYS).collect();
    let exposure = |at: IVec2| {
        let place = lattice.place(at);
        if !tops[at].exists() {
            return Exposure::OPEN;
        }
        let origin =
            Vec3::new(place.x as f32, tops[at].height + 0.02 * lattice.cell as f32, place.y as f32);
        let open = |rays: &[RayDirection]| {
            rays.iter().filter(|ray| !structure.blocks(origin, ray)).count() as f32
                / rays.len() as f32
        };
        let over = structure.surfaces(place).take_while(|surface| surface.position.y > origin.y);
        let over: Vec<_> = over.filter(|surface| surface.material != MaterialId::SNOW).collect();
        let is_in_solid = over.last().is_some_and(|lowest| lowest.normal.y > 0.0);
        let is_roofed = over.iter().any(|surface| surface.normal.y < 0.0);
        let nearness = ramp(
            reach as f32,
            0.5 * reach as f32,
            place.distance(place.clamp(bounds.min.xz(), bounds.max.xz())) as f32,
        );
        Exposure {
            // Snow runs on into a wall, so that no moat shows at its foot.
            snow: if is_roofed { (GAIN * open(&drift)).min(1.0) } else { 1.0 },
            sky: if is_in_solid { AT_WALL } else { lerp(1.0, open(&sky), nearness) },
            top: over.first().map_or(Exposure::OPEN.top, |highest| highest.position.y),
            underside: match over.last() {
                Some(_) if is_in_solid => f32::NEG_INFINITY,
                lowest => lowest.map_or(Exposure::OPEN.underside, |lowest| lowest.position.y),
            },
        }
    };
    let values =
        (0..rect.width() * rect.height()).into_par_iter().map(|index| exposure(rect.column(index)));
    let mut exposures = Grid { rect, values: values.collect() };
    add_edges(&mut exposures, structure, lattice);
    exposures
}

/// Widens each column's `top` and `underside` to the edges that pass through its cell, so that the weather sees a wall
/// that stands between columns.
fn add_edges(exposures: &mut Grid<Exposure>, structure: &Structure, lattice: &Lattice) {
    let mesh = &structure.placed;
    for &corners in &mesh.triangles[..structure.bare.triangles.len()] {
        let [a, b, c] = mesh.corners(corners).map(|corner| corner.as_dvec3());
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let steps = (2.0 * from.xz().distance(to.xz()) / lattice.cell).ceil().clamp(1.0, 1e5);
            for p in (0..=steps as u32).map(|step| from.lerp(to, f64::from(step) / steps)) {
                let at = (p.xz() / lattice.spacing).round().as_ivec2();
                if exposures.rect.contains(at) {
                    let Exposure { top, underside, .. } = &mut exposures[at];
                    *top = top.max(p.y as f32);
                    *underside = underside.min(p.y as f32);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geometry::{Mesh, Vertex};
    use crate::base::memo::Memory;
    use crate::base::raster::Raster;
    use crate::terrain::field::Ground;
    use crate::terrain::level::StructureBody;
    use glam::{DVec2, Quat};

    #[test]
    fn a_roof_hides_snow_and_sky_from_the_ground_under_it_alone() {
        let ground = Ground::new(Raster::filled(41, 41, 0.0), DVec2::ONE);
        let terrain = Terrain::new(Some(ground), Vec::new(), None, None).unwrap();
        let corners = [(-9.0, -9.0), (9.0, -9.0), (0.0, 9.0)];
        let vertices = corners.map(|(x, z)| Vertex::plain(Vec3::new(x, 0.0, z), Vec3::NEG_Y));
        let roof = Mesh::new(vertices.into(), vec![[0, 1, 2]]);
        let body = StructureBody::Meshed { lods: Vec::new(), is_solid: false };
        let position = Vec3::new(20.0, 2.0, 20.0);
        let roof =
            Structure::new("roof".into(), Quat::IDENTITY, position, body, [roof, Mesh::default()]);
        let shelter = shelter(&roof.into(), &terrain, &Memory::default()).unwrap();
        let [under, beside] = [20, 28].map(|x| shelter[IVec2::new(x, 18)]);
        assert!(under.snow == 0.0 && under.sky < 0.5 && under.top == 2.0, "{under:?}");
        assert!(beside.snow == 1.0 && beside.sky > 0.7, "{beside:?}");
    }
}
