//! The heights of the stations.
//!
//! The highest profile that is nowhere above the ground only cuts, and the lowest that is nowhere under it
//! only fills. Both keep the grade, so their mean does too, and it balances cut and fill.

use super::Road;
use super::network::{Link, Network, Station};
use crate::base::math::ordered;
use crate::terrain::field::Ground;
use glam::DVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Rounds of smoothing, each of which averages a station with those that it is linked to.
const SMOOTHING: usize = 24;
/// The share of its grade that a road takes unless fixed heights need more. The rest is for the mesh's error.
const EASED: f64 = 0.93;
/// Metres by which two fixed heights may be too far apart, through rounding.
const SLACK: f64 = 1e-3;
/// Metres by which a road keeps over water.
const CAUSEWAY: f64 = 0.3;

/// Two heights, each fixed or that of the ground at an end, that no allowed slope can join.
#[derive(Debug)]
pub struct TooSteep {
    /// The road and the knot of each, the higher first.
    pub knots: [(usize, usize); 2],
    /// Their heights, and the most metres that the way between them can climb.
    pub heights: [f64; 2],
    pub allowed: f64,
}

pub fn heights(network: &Network, roads: &[Road], ground: &Ground) -> Result<Vec<f64>, TooSteep> {
    let stations = &network.stations;
    let knot = |station: &Station| station.between as usize % roads[station.road].knots.len();
    let fixed = |at: usize| {
        let station = &stations[at];
        let given = roads[station.road].knots[knot(station)]
            .height
            .filter(|_| station.between.fract() == 0.0);
        // A road that runs off the level has no ground to meet.
        let is_on_level = station.place.clamp(DVec2::ZERO, ground.extent()) == station.place;
        given
            .or((is_on_level && network.grounded.contains(&at))
                .then(|| natural(ground, station.place)))
    };
    let over_water = |at: usize| causeway(ground, stations[at].place);
    let all = || 0..stations.len();
    let (ceiling, floor) = rayon::join(
        || lowest(network, 1.0, all().map(|at| fixed(at).unwrap_or(f64::INFINITY))),
        || {
            lowest(
                network,
                1.0,
                all().map(|at| fixed(at).or(over_water(at)).map_or(f64::INFINITY, |y| -y)),
            )
        },
    );
    for (at, &(most, source)) in ceiling.iter().enumerate() {
        if let Some((high, low)) = fixed(at).filter(|&own| own > most + SLACK).zip(fixed(source)) {
            let knots = [at, source].map(|at| (stations[at].road, knot(&stations[at])));
            return Err(TooSteep { knots, heights: [high, low], allowed: most - low });
        }
    }
    let graded = |wanted: Vec<f64>| -> Vec<f64> {
        let (cut, filled) = rayon::join(
            || lowest(network, EASED, wanted.iter().copied()),
            || lowest(network, EASED, wanted.iter().map(|y| -y)),
        );
        let within =
            |at: usize| ((cut[at].0 - filled[at].0) / 2.0).max(-floor[at].0).min(ceiling[at].0);
        (0..stations.len()).map(within).collect()
    };
    let wanted =
        stations.iter().map(|station| wanted(station, &roads[station.road], ground)).collect();
    Ok(graded(smoothed(network, graded(wanted))))
}

/// The least height of a road over any water at a place.
fn causeway(ground: &Ground, place: DVec2) -> Option<f64> {
    ground.water_at(place).map(|(_, surface)| f64::from(surface) + CAUSEWAY)
}

/// The height that a road would have at a place, if it could climb at any slope.
pub fn natural(ground: &Ground, place: DVec2) -> f64 {
    f64::from(ground.height_at(place)).max(causeway(ground, place).unwrap_or(f64::MIN))
}

/// The ground's height, which gives way to a fixed one towards its knot.
fn wanted(station: &Station, road: &Road, ground: &Ground) -> f64 {
    let share = station.between.fract();
    let natural = natural(ground, station.place);
    let [from, to] = [0, 1].map(|next| {
        road.knots[(station.between as usize + next) % road.knots.len()].height.unwrap_or(natural)
    });
    from + (to - from) * share
}

/// The lowest that any start's height can climb to at each station, at a share of the grade, and which start
/// that is (Dijkstra).
fn lowest(network: &Network, share: f64, starts: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut found: Vec<(f64, usize)> = starts.zip(0..).collect();
    let known = found.iter().filter(|(height, _)| height.is_finite());
    let mut queue: BinaryHeap<_> =
        known.map(|&(height, at)| Reverse((ordered(height), at))).collect();
    while let Some(Reverse((entry, at))) = queue.pop() {
        let (height, source) = found[at];
        for &Link { to: next, rise, .. } in
            network.links[at].iter().filter(|_| entry == ordered(height))
        {
            let rise = share * rise;
            if height + rise < found[next].0 {
                found[next] = (height + rise, source);
                queue.push(Reverse((ordered(height + rise), next)));
            }
        }
    }
    found
}

/// A road's end stays, or it would creep towards the height of the rest.
fn smoothed(network: &Network, mut heights: Vec<f64>) -> Vec<f64> {
    for _ in 0..SMOOTHING {
        let mean = |(&own, links): (&f64, &Vec<Link>)| {
            let near = links.iter().filter(|link| link.is_smoothed).map(|link| heights[link.to]);
            match near.fold((0.0, 0), |(sum, count), height| (sum + height, count + 1)) {
                (_, 1) => own,
                (sum, count) => (own + sum) / f64::from(count + 1),
            }
        };
        heights = heights.iter().zip(&network.links).map(mean).collect();
    }
    heights
}
