//! The snow and the sky that the terrain and other structures hide from a structure.

use super::shade::directions;
use crate::base::geometry::rays::{Bvh, RayDirection};
use crate::base::geometry::{Mesh, triangle};
use crate::base::math::Bounds;
use crate::base::memo::{Keyed, Memo};
use crate::parts::mesh::{Palette, extract};
use crate::terrain::field::{ColumnRect, Lattice, Splat, Terrain};
use crate::terrain::level::{Level, Structure};
use crate::terrain::surface::{Patch, occlusion};
use glam::{DVec3, IVec3, Mat4, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Rays to the sky: the highest of so many over the whole sphere, which leaves out those along the ground.
const RAYS: [usize; 2] = [40, 96];
/// With this share of the sky, a structure stands in the open and is not shaded at all.
const OPEN: f32 = 0.8;
/// The gaps between probes along the longest side: in the open, and under cover.
const PROBE_GAPS: [f32; 2] = [6.0, 20.0];
/// Around a structure that reaches over more columns than this, only edited ground counts.
const MOST_COLUMNS: usize = 1 << 18;
/// Cells along the side of the blocks of ground that are meshed at a time.
const BLOCK: i32 = 128;

/// The metres from a structure within which anything counts.
pub fn surroundings_reach(lattice: &Lattice) -> f64 {
    f64::from(occlusion::REACH) * lattice.cell
}

/// All of it is in the structure's own frame.
#[derive(Serialize, Deserialize)]
pub struct Surroundings {
    /// Faces that may keep snow off it. There are none unless something is right over it.
    pub cover: Vec<[Vec3; 3]>,
    /// The factor on its colours at each point of a lattice over its bounds, with X running fastest.
    lights: Vec<f32>,
    first: Vec3,
    spacing: Vec3,
    gaps: IVec3,
}

impl Surroundings {
    /// `own` and its `neighbours` have no snow yet.
    pub fn of(
        own: &Structure,
        neighbours: &[&Keyed<Structure>],
        level: &Level,
        memo: &impl Memo,
    ) -> Arc<Self> {
        let lattice = &level.terrain.lattice;
        let around = own.bounds.grown(surroundings_reach(lattice));
        let [min, max] =
            [around.min, around.max].map(|corner| (corner.xz() / lattice.spacing).as_ivec2());
        let rect = ColumnRect { min, max }.clipped(lattice.rect);
        let ground = (!rect.is_empty()).then(|| {
            let mut share =
                Terrain { splat: Splat::default(), ..level.terrain.share(Patch::reads(rect)) };
            share.narrow(false);
            (Level::plain(share, level.materials.clone(), level.seed, 1).unpainted(), rect)
        });
        // One that stands under 15° over the horizon hides too little to count.
        let looms = |other: &&Keyed<Structure>| {
            distance(&own.bounds, &other.bounds) < 3.7 * (other.bounds.max.y - own.bounds.min.y)
        };
        let neighbours: Vec<_> = neighbours.iter().copied().filter(looms).collect();
        let site = Site {
            own: own.bare.bounds(),
            placed: own.bounds,
            to_level: own.transform(),
            ground,
            neighbours,
        };
        memo.run("surroundings", site, Site::survey)
    }

    pub fn casts_shade(&self) -> bool {
        self.lights.iter().any(|&light| light < 1.0)
    }

    /// The factor on the colour of a point.
    pub fn light_at(&self, point: Vec3) -> f32 {
        let place = ((point - self.first) / self.spacing).clamp(Vec3::ZERO, self.gaps.as_vec3());
        let low = place.as_ivec3().min(self.gaps - 1);
        let share = place - low.as_vec3();
        let corner = |number: i32| {
            let step = IVec3::new(number & 1, number >> 1 & 1, number >> 2);
            let weight = (1.0 - step.as_vec3() - share).abs().element_product();
            weight * (1.0 - self.lights[index(low + step, self.gaps)])
        };
        1.0 - (0..8).map(corner).sum::<f32>()
    }
}

fn index(probe: IVec3, gaps: IVec3) -> usize {
    (probe.x + (gaps.x + 1) * (probe.y + (gaps.y + 1) * probe.z)) as usize
}

/// The metres between two boxes, seen from above.
fn distance(a: &Bounds, b: &Bounds) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(DVec3::ZERO).xz().length()
}

#[derive(Serialize)]
struct Site<'a> {
    /// The structure's bounds in its own frame, and in the level's.
    own: Bounds,
    placed: Bounds,
    to_level: Mat4,
    /// A level of just the terrain around it, and the columns of that.
    ground: Option<(Level, ColumnRect)>,
    neighbours: Vec<&'a Keyed<Structure>>,
}

impl Site<'_> {
    fn survey(self) -> Surroundings {
        let ground = self
            .ground
            .as_ref()
            .map(|(level, rect)| bare_surface(level, *rect))
            .unwrap_or_default();
        let cover = self.cover(&ground);
        let size = self.own.size().as_vec3().max(Vec3::splat(1e-3));
        let gaps = (size / size.max_element() * PROBE_GAPS[usize::from(!cover.is_empty())])
            .ceil()
            .as_ivec3();
        let first = self.own.min.as_vec3();
        let spacing = size / gaps.as_vec3();
        let bvh = Bvh::new(&ground);
        let rays: Vec<_> = directions(RAYS[1]).take(RAYS[0]).collect();
        let probe = |number: usize| {
            let [wide, high] = [gaps.x + 1, gaps.y + 1];
            let at = IVec3::new(
                number as i32 % wide,
                number as i32 / wide % high,
                number as i32 / wide / high,
            );
            let point = self.to_level.transform_point3(first + at.as_vec3() * spacing);
            let is_open = |ray: &&RayDirection| {
                !bvh.blocks(point, ray)
                    && !self.neighbours.iter().any(|other| other.blocks(point, ray))
            };
            let light = || {
                let sky = rays.iter().filter(is_open).count() as f32 / rays.len() as f32;
                occlusion::light(sky / OPEN)
            };
            (!self.is_buried(point, &ground, &bvh)).then(light)
        };
        let probes: Vec<_> = (0..=index(gaps, gaps)).into_par_iter().map(probe).collect();
        Surroundings { cover, lights: unburied(&probes, gaps), first, spacing, gaps }
    }

    /// Whether the next face over a point is the top of a solid.
    fn is_buried(&self, point: Vec3, ground: &Mesh, bvh: &Bvh) -> bool {
        let over = bvh.nearest(point, &RayDirection::new(Vec3::Y));
        let mut solids = self
            .neighbours
            .iter()
            .filter(|other| other.body.is_solid() && other.bounds.contains(point.as_dvec3()));
        over.is_some_and(|hit| {
            triangle::cross(ground.corners(ground.triangles[hit.triangle as usize])).y > 0.0
        }) || solids.any(|other| other.holds(point))
    }

    fn cover(&self, ground: &Mesh) -> Vec<[Vec3; 3]> {
        // Flakes drift by under 30°, so they reach the structure through no face that looks further up than this.
        let walls =
            ground.faces().filter(|&corners| triangle::cross(corners).normalize_or_zero().y < 0.5);
        let walls = walls.map(|corners| (corners, triangle::cross(corners).y < 0.0));
        let built = self
            .neighbours
            .iter()
            .flat_map(|other| other.placed.faces())
            .map(|corners| (corners, true));
        let mut is_covered = false;
        let mut cover = Vec::new();
        for (corners, may_be_roof) in walls.chain(built) {
            let bounds = Bounds::around(corners.map(|corner| corner.as_dvec3()));
            let apart = distance(&bounds, &self.placed);
            if apart < bounds.max.y - self.placed.min.y {
                is_covered |= may_be_roof && apart == 0.0;
                cover.push(corners);
            }
        }
        let to_own = self.to_level.inverse();
        cover
            .iter()
            .filter(|_| is_covered)
            .map(|corners| corners.map(|p| to_own.transform_point3(p)))
            .collect()
    }
}

fn bare_surface(level: &Level, rect: ColumnRect) -> Mesh {
    let palette = Palette::new(level);
    let is_small = rect.width() * rect.height() <= MOST_COLUMNS;
    let blocks =
        rect.tiles(BLOCK).map(|block| ColumnRect { max: block.max + 1, ..block }.clipped(rect));
    let mut surface = Mesh::default();
    for block in blocks.filter(|&block| {
        block.cells().min_element() > 0 && (is_small || level.terrain.is_edited(block))
    }) {
        surface.append(&extract(&level.patch(block), block, &palette, false, None, |_| false));
    }
    surface
}

/// Gives each buried probe the light of the next one over it, or else the mean of all.
fn unburied(probes: &[Option<f32>], gaps: IVec3) -> Vec<f32> {
    let known = probes.iter().flatten();
    let mean =
        known.clone().next().map_or(1.0, |_| known.clone().sum::<f32>() / known.count() as f32);
    let [row, layer] = [IVec3::Y, IVec3::Z].map(|step| index(step, gaps));
    let light = |number: usize| {
        let over = &probes[number..(number / layer + 1) * layer];
        over.iter().step_by(row).find_map(|&light| light).unwrap_or(mean)
    };
    (0..probes.len()).map(light).collect()
}
