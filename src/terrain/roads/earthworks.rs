//! Moves the heightmap's pixels to the roads' heights.

use super::Road;
use super::network::Network;
use crate::base::math::color::to_byte;
use crate::base::math::{ramp, smoothstep};
use crate::base::raster::Draped;
use crate::terrain::field::{Earthwork, Ground, Splat, SplatLayer};
use glam::{DVec2, IVec2};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// Pixels along the side of the squares that share a list of stretches.
const TILE: i32 = 8;

/// The nearest point of one pass of a road.
#[derive(Clone, Copy)]
struct Pass {
    /// The station that starts the stretch.
    stretch: usize,
    distance: f64,
    height: f64,
}

/// What the roads make of one pixel.
struct Dug {
    at: (usize, usize),
    height: f32,
    earthwork: Earthwork,
    /// The road whose bed is nearest, and how far that covers the pixel.
    bed: (usize, u8),
}

pub fn dig(ground: &mut Ground, roads: &[Road], network: &Network, heights: &[f64]) -> Splat {
    let site = Digger { ground, roads, network, heights };
    let tiles: Vec<Vec<Dug>> = site
        .tiles()
        .par_iter()
        .map(|(&tile, stretches)| site.tile(tile.into(), stretches))
        .collect();

    let dug = || tiles.iter().flatten();
    ground.heights.set(dug().map(|pixel| (pixel.at, pixel.height)));
    ground.range =
        dug().fold(ground.range, |(low, high), at| (low.min(at.height), high.max(at.height)));
    let mut earthworks = ground.heights.blank(Earthwork::None);
    earthworks.set(dug().map(|pixel| (pixel.at, pixel.earthwork)));
    ground.earthworks = Some(earthworks);
    let material_of = |pixel: &Dug| roads[pixel.bed.0].material;
    let layer = |material| {
        let mut weights = ground.heights.blank(0);
        let own = dug().filter(|pixel| material_of(pixel) == Some(material));
        weights.set(own.map(|pixel| (pixel.at, pixel.bed.1)));
        let weights = Draped::covering(weights, DVec2::ZERO, ground.extent());
        SplatLayer { material, weights, is_on_top: true }
    };
    Splat(dug().filter_map(material_of).collect::<BTreeSet<_>>().into_iter().map(layer).collect())
}

struct Digger<'a> {
    ground: &'a Ground,
    roads: &'a [Road],
    network: &'a Network,
    heights: &'a [f64],
}

impl Digger<'_> {
    fn last_pixel(&self) -> IVec2 {
        IVec2::new(self.ground.heights.width as i32, self.ground.heights.height as i32) - 1
    }

    /// The stretches that reach each tile, in order.
    fn tiles(&self) -> BTreeMap<[i32; 2], Vec<usize>> {
        let pixel = self.ground.pixel_size;
        let mut tiles = BTreeMap::<_, Vec<_>>::new();
        for (road, stations) in self.roads.iter().zip(&self.network.roads) {
            for stretch in stations.start..stations.end - 1 {
                let [from, to] = [0, 1].map(|next| self.network.stations[stretch + next].place);
                let reach = road.reach() + pixel.max_element();
                let min = ((from.min(to) - reach) / pixel).as_ivec2().max(IVec2::ZERO) / TILE;
                let max = ((from.max(to) + reach) / pixel)
                    .as_ivec2()
                    .min(self.last_pixel())
                    .div_euclid(IVec2::splat(TILE));
                for (x, z) in (min.y..=max.y).flat_map(|z| (min.x..=max.x).map(move |x| (x, z))) {
                    tiles.entry([x, z]).or_default().push(stretch);
                }
            }
        }
        tiles
    }

    fn tile(&self, tile: IVec2, stretches: &[usize]) -> Vec<Dug> {
        let pixels = (0..TILE * TILE).map(|n| tile * TILE + IVec2::new(n % TILE, n / TILE));
        let mut passes = Vec::new();
        let dug = pixels.filter(|at| at.cmple(self.last_pixel()).all()).filter_map(|at| {
            self.find_passes(at.as_dvec2() * self.ground.pixel_size, stretches, &mut passes);
            self.pixel((at.x as usize, at.y as usize), &passes)
        });
        dug.collect()
    }

    /// Each place where a road comes nearer than it does just before and after.
    fn find_passes(&self, place: DVec2, stretches: &[usize], passes: &mut Vec<Pass>) {
        passes.clear();
        let mut before: Option<Pass> = None;
        let mut is_nearing = true;
        for &stretch in stretches {
            let [from, to] = [0, 1].map(|next| self.network.stations[stretch + next].place);
            let share = ((place - from).dot(to - from)
                / from.distance_squared(to).max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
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

    fn pixel(&self, at: (usize, usize), passes: &[Pass]) -> Option<Dug> {
        let pixel = self.ground.pixel_size.max_element();
        let mut sum = DVec2::ZERO;
        let mut strongest = 0.0f32;
        let mut bed = (0, 0);
        for pass in passes {
            let number = self.network.stations[pass.stretch].road;
            let road = &self.roads[number];
            let [level, reach, distance] =
                [road.level_reach(pixel), road.reach(), pass.distance].map(|metres| metres as f32);
            let strength = 1.0 - smoothstep(level, reach.max(level * 1.001), distance);
            // A bed outweighs any shoulder that reaches over it.
            let weight = f64::from(strength / (1.02 - strength));
            sum += DVec2::new(pass.height, 1.0) * (weight * weight);
            strongest = strongest.max(strength);
            let cover =
                to_byte(ramp(1.0, -1.0, ((pass.distance - road.width / 2.0) / pixel) as f32));
            if road.material.is_some() && cover > 0 && cover >= bed.1 {
                bed = (number, cover);
            }
        }
        let natural = self.ground.heights.get(at.0, at.1);
        let height = if strongest > 0.0 {
            natural + ((sum.x / sum.y) as f32 - natural) * strongest
        } else {
            natural
        };
        let earthwork = if strongest == 1.0 { Earthwork::Bed } else { Earthwork::Shoulder };
        (strongest > 0.0 || bed.1 > 0).then_some(Dug { at, height, earthwork, bed })
    }
}
