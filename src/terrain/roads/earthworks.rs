//! Moves the heightmap's pixels to the roads' heights.

use super::Road;
use super::network::Station;
use crate::base::math::color::to_byte;
use crate::base::math::{Seed, nearest_share, noise, ramp, smoothstep};
use crate::base::raster::{Draped, Rect};
use crate::terrain::field::{Clearance, ColumnRect, Earthwork, Ground, Splat, SplatLayer};
use glam::{DVec2, IVec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Pixels along the side of the squares that share a list of stretches.
const TILE: i32 = 8;

/// A bed's material spreads past its edge by about this share of two pixels, in tongues that are so many wide.
const WORN: f64 = 0.12;
const WORN_PIXELS: f64 = 1.7;

/// The nearest point of one pass of a road.
#[derive(Clone, Copy)]
struct Pass {
    /// The station that starts the stretch.
    stretch: usize,
    distance: f64,
    height: f64,
}

/// The roads with their heights. It is all that digging needs to know of the ground.
#[derive(Serialize)]
pub struct Course {
    pub(super) roads: Vec<Road>,
    pub(super) stations: Vec<Station>,
    /// One for each station.
    pub(super) heights: Vec<f64>,
    pub(super) pixel_size: DVec2,
    pub(super) cell: f64,
}

/// What the roads make of one pixel.
#[derive(Serialize, Deserialize)]
pub struct Dug {
    at: [u32; 2],
    /// The height that it moves towards, and the share of the way that it moves.
    height: f32,
    strength: f32,
    /// The road whose bed is nearest, and how far that covers the pixel.
    road: u32,
    cover: u8,
    clearance: Clearance,
}

impl Dug {
    fn at(&self) -> (usize, usize) {
        (self.at[0] as usize, self.at[1] as usize)
    }
}

/// The pixels that the roads change `within` a rectangle, tile by tile.
pub fn dig(course: &Course, within: Rect) -> Vec<Vec<Dug>> {
    let first = IVec2::new(within.x as i32, within.y as i32);
    let last = first + IVec2::new(within.width as i32, within.height as i32) - 1;
    let tiles = course.tiles(first, last);
    tiles.par_iter().map(|(&tile, stretches)| course.tile(tile.into(), stretches, last)).collect()
}

/// Moves the ground, and returns the materials of the roads' beds.
pub fn reshape(ground: &mut Ground, roads: &[Road], tiles: &[Vec<Dug>]) -> Splat {
    let dug = || tiles.iter().flatten();
    let moved = |pixel: &Dug| {
        let natural = ground.heights.get(pixel.at().0, pixel.at().1);
        natural + (pixel.height - natural) * pixel.strength
    };
    let heights: Vec<f32> = tiles.par_iter().flatten_iter().map(moved).collect();
    ground.range = heights.iter().fold(ground.range, |(low, high), &y| (low.min(y), high.max(y)));
    ground.heights.set(dug().map(Dug::at).zip(heights));
    let kind = |pixel: &Dug| match (pixel.strength, pixel.cover) {
        (1.0, _) => Earthwork::Bed,
        (0.0, 0) => Earthwork::None,
        _ => Earthwork::Shoulder,
    };
    let mut earthworks = ground.heights.blank(Earthwork::None);
    earthworks.set(dug().map(|pixel| (pixel.at(), kind(pixel))));
    ground.earthworks = Some(earthworks);
    ground.clearances = roads.iter().any(|road| road.is_cleared).then(|| {
        let mut clearances = ground.heights.blank(Clearance::FAR);
        clearances.set(dug().map(|pixel| (pixel.at(), pixel.clearance)));
        clearances
    });
    let layer = |material| {
        let mut weights = ground.heights.blank(0);
        let own = dug().filter(|pixel| roads[pixel.road as usize].material == Some(material));
        weights.set(own.map(|pixel| (pixel.at(), pixel.cover)));
        let weights = Draped::covering(weights, DVec2::ZERO, ground.extent());
        SplatLayer { material, weights, is_on_top: true }
    };
    let materials: BTreeSet<_> = roads.iter().filter_map(|road| road.material).collect();
    Splat(materials.into_iter().map(layer).collect())
}

impl Course {
    /// The stretches that reach each tile between two pixels, in order.
    fn tiles(&self, first: IVec2, last: IVec2) -> BTreeMap<[i32; 2], Vec<usize>> {
        let pixel = self.pixel_size;
        let mut tiles = BTreeMap::<_, Vec<_>>::new();
        for (stretch, ends) in self.stations.windows(2).enumerate() {
            let [from, to] = [ends[0], ends[1]];
            if from.road != to.road {
                continue;
            }
            let road = &self.roads[from.road];
            let verge = f64::from(road.is_cleared) * f64::from(Clearance::REACH) * self.cell;
            let reach = road.reach().max(road.width / 2.0 + verge) + 1.5 * pixel.max_element();
            let min = ((from.place.min(to.place) - reach) / pixel).as_ivec2().max(first) / TILE;
            let max = ((from.place.max(to.place) + reach) / pixel).as_ivec2().min(last);
            for tile in (ColumnRect { min, max: max.div_euclid(IVec2::splat(TILE)) }).columns() {
                tiles.entry(tile.into()).or_default().push(stretch);
            }
        }
        tiles
    }

    fn tile(&self, tile: IVec2, stretches: &[usize], last: IVec2) -> Vec<Dug> {
        let pixels = ColumnRect { min: tile * TILE, max: (tile * TILE + TILE - 1).min(last) };
        let mut passes = Vec::new();
        let dug = pixels.columns().filter_map(|at| {
            self.find_passes(at.as_dvec2() * self.pixel_size, stretches, &mut passes);
            self.pixel(at.as_uvec2().into(), &passes)
        });
        dug.collect()
    }

    /// Each place where a road comes nearer than it does just before and after.
    fn find_passes(&self, place: DVec2, stretches: &[usize], passes: &mut Vec<Pass>) {
        passes.clear();
        let mut before: Option<Pass> = None;
        let mut is_nearing = true;
        for &stretch in stretches {
            let [from, to] = [0, 1].map(|next| self.stations[stretch + next].place);
            let share = nearest_share((place - from).extend(0.0), (to - from).extend(0.0));
            let height =
                self.heights[stretch] + (self.heights[stretch + 1] - self.heights[stretch]) * share;
            let pass = Pass { stretch, distance: place.distance(from.lerp(to, share)), height };
            let is_nearer = before.is_none_or(|before| {
                before.stretch + 1 != stretch || pass.distance < before.distance
            });
            let goes_on = before.is_some_and(|before| before.stretch + 1 == stretch);
            if is_nearer && is_nearing && goes_on {
                passes.pop();
            }
            passes.extend(is_nearer.then_some(pass));
            is_nearing = is_nearer;
            before = Some(pass);
        }
    }

    fn pixel(&self, at: [u32; 2], passes: &[Pass]) -> Option<Dug> {
        let pixel = self.pixel_size.max_element();
        let mut sum = DVec2::ZERO;
        let mut strongest = 0.0f32;
        let mut bed = (0, 0);
        let mut clearance = Clearance::FAR;
        for pass in passes {
            let number = self.stations[pass.stretch].road;
            let road = &self.roads[number];
            let [level, reach, distance] =
                [road.level_reach(pixel), road.reach(), pass.distance].map(|metres| metres as f32);
            let strength = 1.0 - smoothstep(level, reach.max(level * 1.001), distance);
            // A bed outweighs any shoulder that reaches over it.
            let weight = f64::from(strength / (1.02 - strength));
            sum += DVec2::new(pass.height, 1.0) * (weight * weight);
            strongest = strongest.max(strength);
            let [x, z] = (DVec2::from(at.map(f64::from)) / WORN_PIXELS).to_array();
            let worn = WORN
                * road.width.min(2.0 * pixel)
                * f64::from(
                    1.0 + noise::planar(Seed::new(0), 0.8 * x + 0.6 * z, 0.6 * x - 0.8 * z),
                );
            let cover = to_byte(ramp(
                1.0,
                -1.0,
                ((pass.distance - road.width / 2.0 - worn) / pixel) as f32,
            ));
            if road.material.is_some() && cover > 0 && cover >= bed.1 {
                bed = (number as u32, cover);
            }
            if road.is_cleared {
                clearance =
                    clearance.min(Clearance::of((pass.distance - road.width / 2.0) / self.cell));
            }
        }
        let height = if strongest > 0.0 { (sum.x / sum.y) as f32 } else { 0.0 };
        let (road, cover) = bed;
        (strongest > 0.0 || cover > 0 || clearance < Clearance::FAR).then_some(Dug {
            at,
            height,
            strength: strongest,
            road,
            cover,
            clearance,
        })
    }
}
