//! Stations along the roads, and how far their heights may differ.

use super::Road;
use glam::{DVec2, Vec3Swizzles};
use std::collections::BTreeSet;
use std::ops::Range;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Station {
    pub place: DVec2,
    pub road: usize,
    /// Its place among the road's knots: 1.5 is half way from the second to the third.
    pub between: f64,
    /// Metres from the road's start.
    pub along: f64,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: usize,
    /// The most metres by which the two heights may differ.
    pub rise: f64,
    /// Whether smoothing draws the two together. It leaves alone those that only run side by side.
    pub is_smoothed: bool,
}

#[derive(Default)]
pub struct Network {
    pub stations: Vec<Station>,
    /// The stations of each road. A closed one ends where it began.
    pub roads: Vec<Range<usize>>,
    /// Those of each station.
    pub links: Vec<Vec<Link>>,
    /// The first and last stations that must meet the ground. An end that lies on another bed meets that.
    pub grounded: BTreeSet<usize>,
}

impl Network {
    pub fn new(roads: &[Road], pixel: f64) -> Self {
        let mut network = Self::default();
        for (number, road) in roads.iter().enumerate() {
            let first = network.stations.len();
            network.stations.extend(stations(number, road, pixel));
            network.links.resize(network.stations.len(), Vec::new());
            network.roads.push(first..network.stations.len());
            network.link_along(road, first, pixel);
        }
        network
    }

    pub fn link(&mut self, a: usize, b: usize, rise: f64, is_smoothed: bool) {
        self.links[a].push(Link { to: b, rise, is_smoothed });
        self.links[b].push(Link { to: a, rise, is_smoothed });
    }

    /// The inside of a bend is shorter than its middle, so a bend climbs less, and a corner is a landing.
    fn link_along(&mut self, road: &Road, first: usize, pixel: f64) {
        let last = self.stations.len() - 1;
        let reach = road.level_reach(pixel);
        let window = (1.5 * reach / road.spacing(pixel)).ceil() as isize;
        let count = (last - first) as isize;
        for from in 0..count {
            let place = |step: isize| {
                let step =
                    if road.is_closed { step.rem_euclid(count) } else { step.clamp(0, count) };
                self.stations[first + step as usize].place
            };
            let heading = |step: isize| (place(step + 1) - place(step)).try_normalize();
            let own = place(from + 1) - place(from);
            // The sharpest turn to a stretch nearby, over the distance to it.
            let bend = |other: isize| {
                let turn =
                    heading(other).map_or(0.0, |other| other.distance(own.normalize_or(other)));
                turn / (own.length() / 2.0)
                    .max(place(other).midpoint(place(other + 1)).distance(place(from) + own / 2.0))
            };
            let curvature = (from - window..=from + window).map(bend).fold(0.0, f64::max);
            let inside = own.length() * (1.0 - reach * curvature).max(0.0);
            self.link(first + from as usize, first + from as usize + 1, inside * road.grade, true);
        }
        if road.is_closed {
            self.link(first, last, 0.0, true);
        }
    }
}

/// There is one on each knot.
fn stations(number: usize, road: &Road, pixel: f64) -> Vec<Station> {
    let line = road.line();
    let mut stations =
        vec![Station { place: line[0].0.xz(), road: number, between: 0.0, along: 0.0 }];
    for ends in line.windows(2) {
        let [(from, first), (to, last)] = [ends[0], ends[1]];
        let start = stations[stations.len() - 1].along;
        let length = from.distance(to);
        let count = (length / road.spacing(pixel)).ceil().max(1.0);
        stations.extend((1..=count as usize).map(|step| {
            let share = step as f64 / count;
            let between = first * (1.0 - share) + last * share;
            Station {
                place: from.lerp(to, share).xz(),
                road: number,
                between,
                along: start + length * share,
            }
        }));
    }
    stations
}
