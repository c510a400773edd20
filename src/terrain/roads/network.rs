//! Stations along the roads, and how far their heights may differ.

use super::Road;
use glam::{DVec2, I64Vec2, Vec3Swizzles};
use std::collections::HashMap;
use std::ops::Range;

/// Where two beds overlap, they climb at this share of their grade, so that they meet without a step.
const JUNCTION: f64 = 0.2;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Station {
    pub place: DVec2,
    pub road: usize,
    /// Its place among the road's knots: 1.5 is half way from the second to the third.
    pub between: f64,
    /// Metres from the road's start.
    pub along: f64,
}

pub struct Network {
    pub stations: Vec<Station>,
    /// The stations of each road. A closed one ends where it began.
    pub roads: Vec<Range<usize>>,
    /// For each station, others with the most metres by which their heights may differ.
    pub links: Vec<Vec<(usize, f64)>>,
}

impl Network {
    pub fn new(roads: &[Road], pixel: f64) -> Self {
        let mut network = Self { stations: Vec::new(), roads: Vec::new(), links: Vec::new() };
        for (number, road) in roads.iter().enumerate() {
            let first = network.stations.len();
            network.stations.extend(stations(number, road, pixel));
            network.links.resize(network.stations.len(), Vec::new());
            network.roads.push(first..network.stations.len());
            network.link_along(road, first, pixel);
        }
        network.link_overlaps(roads, pixel);
        network
    }

    fn link(&mut self, a: usize, b: usize, rise: f64) {
        self.links[a].push((b, rise));
        self.links[b].push((a, rise));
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
            self.link(first + from as usize, first + from as usize + 1, inside * road.grade);
        }
        if road.is_closed {
            self.link(first, last, 0.0);
        }
    }

    fn link_overlaps(&mut self, roads: &[Road], pixel: f64) {
        let reach = |station: &Station| roads[station.road].level_reach(pixel);
        let side = 2.0 * roads.iter().map(|road| road.level_reach(pixel)).fold(0.0, f64::max);
        let square = |station: &Station| (station.place / side).floor().as_i64vec2();
        let mut squares = HashMap::<_, Vec<usize>>::new();
        for index in 0..self.stations.len() {
            let own = self.stations[index];
            let length = self.stations[self.roads[own.road].end - 1].along;
            let around = (0..9).map(|n| square(&own) + I64Vec2::new(n % 3, n / 3) - 1);
            let overlaps = |&other: &usize| {
                let theirs = &self.stations[other];
                let distance = own.place.distance(theirs.place);
                let apart = own.along - theirs.along;
                let apart =
                    if roads[own.road].is_closed { apart.min(length - apart) } else { apart };
                let is_other_stretch = own.road != theirs.road || apart > 1.5 * distance + pixel;
                let grade = roads[own.road].grade.min(roads[theirs.road].grade);
                (is_other_stretch && distance < reach(&own) + reach(theirs))
                    .then_some((other, JUNCTION * grade * distance))
            };
            let found: Vec<_> =
                around.filter_map(|at| squares.get(&at)).flatten().filter_map(overlaps).collect();
            found.into_iter().for_each(|(other, rise)| self.link(index, other, rise));
            squares.entry(square(&own)).or_default().push(index);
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
