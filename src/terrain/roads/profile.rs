//! The heights of the stations.
//!
//! The highest profile that is nowhere above the ground only cuts, and the lowest that is nowhere under it
//! only fills. Both keep the grade, so their mean does too, and it balances cut and fill.

use super::Road;
use super::network::{Network, Station};
use crate::terrain::field::Ground;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Rounds of smoothing, each of which averages a station with those that it is linked to.
const SMOOTHING: usize = 24;
/// The share of its grade that a road takes unless fixed heights need more. The rest is for the mesh's error.
const EASED: f64 = 0.93;
/// Metres by which two fixed heights may be too far apart, through rounding.
const SLACK: f64 = 1e-3;

/// Two fixed heights that no allowed slope can join.
#[derive(Debug)]
pub struct TooSteep {
    /// The road and the knot of each, the higher first.
    pub knots: [(usize, usize); 2],
    /// Metres between their heights, and the most that the way between them can climb.
    pub rise: f64,
    pub allowed: f64,
}

pub fn heights(network: &Network, roads: &[Road], ground: &Ground) -> Result<Vec<f64>, TooSteep> {
    let stations = &network.stations;
    let knot = |station: &Station| station.between as usize % roads[station.road].knots.len();
    let fixed = |station: &Station| {
        roads[station.road].knots[knot(station)].height.filter(|_| station.between.fract() == 0.0)
    };
    let bound = |sign: f64| {
        lowest(
            network,
            1.0,
            stations.iter().map(|at| fixed(at).map_or(f64::INFINITY, |y| sign * y)),
        )
    };
    let (ceiling, floor) = rayon::join(|| bound(1.0), || bound(-1.0));
    for (station, &(most, source)) in stations.iter().zip(&ceiling) {
        if let Some((high, low)) =
            fixed(station).filter(|&own| own > most + SLACK).zip(fixed(&stations[source]))
        {
            let knots = [station, &stations[source]].map(|at| (at.road, knot(at)));
            return Err(TooSteep { knots, rise: high - low, allowed: most - low });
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

/// The ground's height, which gives way to a fixed one towards its knot.
fn wanted(station: &Station, road: &Road, ground: &Ground) -> f64 {
    let share = station.between.fract();
    let natural = f64::from(ground.height_at(station.place));
    let [from, to] = [0, 1].map(|next| {
        road.knots[(station.between as usize + next) % road.knots.len()].height.unwrap_or(natural)
    });
    from + (to - from) * share
}

/// The lowest that any start's height can climb to at each station, at a share of the grade, and which start
/// that is (Dijkstra).
fn lowest(network: &Network, share: f64, starts: impl Iterator<Item = f64>) -> Vec<(f64, usize)> {
    let mut found: Vec<(f64, usize)> = starts.zip(0..).collect();
    // Orders as the number does.
    let key =
        |height: f64| (height.to_bits() as i64) ^ (((height.to_bits() as i64) >> 63) & i64::MAX);
    let known = found.iter().filter(|(height, _)| height.is_finite());
    let mut queue: BinaryHeap<_> = known.map(|&(height, at)| Reverse((key(height), at))).collect();
    while let Some(Reverse((entry, at))) = queue.pop() {
        let (height, source) = found[at];
        for &(next, rise) in network.links[at].iter().filter(|_| entry == key(height)) {
            let rise = share * rise;
            if height + rise < found[next].0 {
                found[next] = (height + rise, source);
                queue.push(Reverse((key(height + rise), next)));
            }
        }
    }
    found
}

/// A road's end stays, or it would creep towards the height of the rest.
fn smoothed(network: &Network, mut heights: Vec<f64>) -> Vec<f64> {
    for _ in 0..SMOOTHING {
        let mean = |(own, links): (&f64, &Vec<(usize, f64)>)| match links.len() {
            1 => *own,
            count => {
                (own + links.iter().map(|&(other, _)| heights[other]).sum::<f64>())
                    / (count + 1) as f64
            }
        };
        heights = heights.iter().zip(&network.links).map(mean).collect();
    }
    heights
}
