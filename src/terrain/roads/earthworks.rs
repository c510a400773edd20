//! Moves the heightmap's pixels to the roads' heights.

use super::Road;
use super::network::{Network, Station};
use super::profile::{self, TooSteep};
use crate::base::math::color::to_byte;
use crate::base::math::{Seed, noise, ramp, share_along, smoothstep};
use crate::base::raster::Rect;
use crate::terrain::field::{Clearance, ColumnRect, Earthwork, Ground, Splat};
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
    roads: Vec<Road>,
    stations: Vec<Station>,
    /// One for each station.
    heights: Vec<f64>,
    pixel_size: DVec2,
    cell: f64,
}

/// Finds the heights of the roads, for a heightmap that will have pixels of this size. No side of a
/// `cell` of the lattice is longer than that.
pub fn course(
    roads: &[Road],
    ground: &Ground,
    pixel_size: DVec2,
    cell: f64,
) -> Result<Course, TooSteep> {
    let mut network = Network::new(roads, pixel_size.max_element());
    network.join(roads, pixel_size.max_element());
    let heights = profile::heights(&network, roads, ground)?;
    Ok(Course { roads: roads.into(), stations: network.stations, heights, pixel_size, cell })
}

/// What the roads make of one pixel.
#[derive(Serialize, Deserialize)]
pub struct Dug {
    at: IVec2,
    /// The height that it moves towards, and the share of the way that it moves.
    height: f32,
    strength: f32,
    /// The road whose bed is nearest, and how far that covers the pixel.
    road: u32,
    cover: u8,
    clearance: Clearance,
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
        let natural = ground.height_of(pixel.at);
        let kind = match (pixel.strength, pixel.cover) {
            (1.0, _) => Earthwork::Bed,
            (0.0, 0) => Earthwork::None,
            _ => Earthwork::Shoulder,
        };
        // A shoulder would fill a channel far up and down the river.
        let is_channel =
            ground.earthwork_at(pixel.at.as_dvec2() * ground.pixel_size) == Earthwork::Channel;
        let strength = if is_channel && pixel.height > natural {
            ramp(0.9, 1.0, pixel.strength)
        } else {
            pixel.strength
        };
        (pixel.at, natural + (pixel.height - natural) * strength, kind)
    };
    let moved: Vec<_> = tiles.par_iter().flatten_iter().map(moved).collect();
    ground.reshape(&moved);
    ground.clearances = roads.iter().any(|road| road.is_cleared).then(|| {
        let mut clearances = ground.heights.blank(Clearance::FAR);
        clearances.set(dug().map(|pixel| (pixel.at.as_usizevec2().into(), pixel.clearance)));
        clearances
    });
    let layer = |material| {
        let own = dug().filter(|pixel| roads[pixel.road as usize].material == Some(material));
        ground.paint(material, own.map(|pixel| (pixel.at, pixel.cover)))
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
            self.pixel(at, &passes)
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
            let share = share_along(place, [from, to]);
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

    fn pixel(&self, at: IVec2, passes: &[Pass]) -> Option<Dug> {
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
            let worn = WORN
                * road.width.min(2.0 * pixel)
                * f64::from(1.0 + noise::slanted(Seed::new(0), at.as_dvec2() / WORN_PIXELS));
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
