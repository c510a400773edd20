//! Searches the arcs that a vehicle can drive, after Dolgov, Thrun, Montemerlo and Diebel, "Practical Search Techniques
//! in Path Planning for Autonomous Driving" (2008).
//!
//! A pose holds the range of heights that the road can have there. That keeps near the ground as far as the grade
//! allows, and the metres by which it lags are cut or fill.

use super::chart::Chart;
use crate::base::math::{heading, ordered};
use crate::base::raster::Raster;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The turns that a step may make, in radians. A step is at least as long as the radius of the tightest bend.
const TURNS: [f64; 7] = [0.0, 0.08, -0.08, 0.3, -0.3, 1.0, -1.0];
/// Of the poses in one square that face within one of so many sectors, only the best is driven on from.
const SECTORS: usize = 16;
/// The steps that a turn of one radian costs, and those that turning back the other way adds.
const TURN_COST: f64 = 1.2;
const WIGGLE_COST: f64 = 0.6;
/// The share of its tightest bend's radius by which a road may leave the ground for nothing.
const SLACK: f64 = 0.3;
/// Poses that lag by up to each of so many steps are kept apart, since the quickest way somewhere may be a dead end.
const LAGS: [f64; 3] = [0.0, 0.5, 1.5];
/// The estimate of what is left counts so many times over. The way is then found far sooner, and is little longer.
const HASTE: f64 = 1.4;
/// A road keeps clear of so many of its own last steps.
const MEMORY: usize = 64;

#[derive(Clone, Copy, serde::Serialize)]
pub struct Leg {
    pub ends: [DVec3; 2],
    /// The way that it must set out, if any.
    pub heading: Option<DVec2>,
    /// The steepest rise over run.
    pub climb: f64,
    /// Metres from the road's middle to the edge of its bed.
    pub reach: f64,
    /// Of the tightest bend, in metres.
    pub radius: f64,
    /// The most that it may lag the ground by, in steps.
    pub most_lag: f64,
    /// The toll on lagging by one.
    pub lag_toll: f64,
}

#[derive(Clone, Copy)]
struct Pose {
    place: DVec2,
    /// The lowest and the highest.
    heights: [f64; 2],
    /// That of the step that led here, and the radians by which that turned.
    heading: DVec2,
    turn: f64,
    cost: f64,
    before: Option<u32>,
}

struct Search<'a> {
    chart: &'a Chart,
    leg: &'a Leg,
    /// Metres.
    step: f64,
    costs: Raster<f32>,
    /// For each square, sector and lag: the best estimate of a pose there, or minus infinity once one has been driven on from.
    best: Vec<f32>,
    squares_across: usize,
    poses: Vec<Pose>,
    queue: BinaryHeap<Reverse<(i64, u32)>>,
}

/// The places between the leg's ends, a step apart. `None` if there is no way.
pub fn search(chart: &Chart, leg: &Leg) -> Option<Vec<DVec2>> {
    let step = leg.radius.max(2.0 * chart.spacing);
    let [from, to] = leg.ends;
    if from.xz().distance(to.xz()) < 2.0 * step
        && (to.y - from.y).abs() <= leg.climb * from.xz().distance(to.xz())
    {
        return Some(Vec::new());
    }
    let squares = (chart.size() * chart.spacing / step).as_usizevec2() + 1;
    let mut search = Search {
        chart,
        leg,
        step,
        costs: chart.costs_to(to.xz(), leg.climb),
        best: vec![f32::INFINITY; squares.element_product() * SECTORS * (LAGS.len() + 1)],
        squares_across: squares.x,
        poses: Vec::new(),
        queue: BinaryHeap::new(),
    };
    let bearing = (to - from).xz().normalize_or(DVec2::X);
    let all_round = (0..SECTORS)
        .map(|sector| heading(90.0 + 360.0 * sector as f64 / SECTORS as f64).rotate(bearing));
    for heading in leg.heading.map_or_else(|| all_round.collect(), |own| vec![own]) {
        search.offer(Pose {
            place: from.xz(),
            heights: [from.y; 2],
            heading,
            turn: 0.0,
            cost: 0.0,
            before: None,
        });
    }
    let last = search.run()?;
    let mut way: Vec<_> = search.trail(last).map(|pose| pose.place).collect();
    way.pop();
    way.reverse();
    Some(way)
}

/// The metres from a range of heights to another height.
fn gap([low, high]: [f64; 2], height: f64) -> f64 {
    (low - height).max(height - high).max(0.0)
}

impl Search<'_> {
    /// Returns the pose that the leg's end is reached from.
    fn run(&mut self) -> Option<u32> {
        let turns = TURNS.map(|turn| (turn, DVec2::from_angle(turn)));
        // On a coarse chart a step is long, and cut and fill are no cheaper for that.
        let lag_toll = self.leg.lag_toll * self.step / self.leg.radius;
        while let Some(Reverse((_, number))) = self.queue.pop() {
            let pose = self.poses[number as usize];
            let slot = self.slot(&pose);
            if self.arrives(&pose) && !self.meets_itself(number) {
                return Some(number);
            } else if self.best[slot] == f32::NEG_INFINITY || self.meets_itself(number) {
                continue;
            }
            self.best[slot] = f32::NEG_INFINITY;
            for (turn, rotation) in turns {
                let heading = rotation.rotate(pose.heading);
                let place = pose.place + heading * self.step;
                let toll = self
                    .chart
                    .toll(place)
                    .midpoint(self.chart.toll(place - heading * self.step / 2.0));
                let rise = self.rise(self.step, turn.abs().max(pose.turn.abs()));
                let ground = self.chart.height(place);
                let [low, high] = [pose.heights[0] - rise, pose.heights[1] + rise];
                let heights =
                    [-SLACK, SLACK].map(|by| (ground + by * self.leg.radius).clamp(low, high));
                let lag = gap(heights, ground) / self.step;
                // An end that has a height of its own may start far from the ground.
                let is_nearing =
                    || lag < gap(pose.heights, self.chart.height(pose.place)) / self.step;
                if toll.is_finite() && (lag <= self.leg.most_lag || is_nearing()) {
                    let turning =
                        TURN_COST * turn.abs() + WIGGLE_COST * f64::from(turn * pose.turn < 0.0);
                    let cost = pose.cost + self.step * (toll + lag_toll * lag * lag + turning);

                    self.offer(Pose { place, heights, heading, turn, cost, before: Some(number) });
                }
            }
        }
        None
    }

    /// The most metres that a step can climb. The inside of a bend is shorter than its middle.
    fn rise(&self, length: f64, turn: f64) -> f64 {
        self.leg.climb * (length - 1.25 * self.leg.reach * turn).max(0.0)
    }

    fn offer(&mut self, pose: Pose) {
        let (place, to) = (pose.place, self.leg.ends[1]);
        let run = |rise: f64| rise.abs() / self.leg.climb.max(1e-3);
        // An end that has a height of its own is no fault of the road's.
        let lag = gap(pose.heights, self.chart.height(place)).min(gap(pose.heights, to.y));
        // The grid's few directions make a way up to 3% too long.
        let left = (0.97 * self.chart.read(&self.costs, place)
            + self.chart.toll(place).min(2.0) * run(lag))
        .max(place.distance(to.xz()))
        .max(run(gap(pose.heights, to.y)));
        let estimate = pose.cost + HASTE * left;
        let slot = self.slot(&pose);
        if (estimate as f32) < self.best[slot] {
            self.best[slot] = estimate as f32;
            self.queue.push(Reverse((ordered(estimate), self.poses.len() as u32)));
            self.poses.push(pose);
        }
    }

    fn slot(&self, pose: &Pose) -> usize {
        let square =
            (self.chart.locate(pose.place) * self.chart.spacing / self.step).as_usizevec2();
        // From 0 to 4 round the circle, and near enough to the angle.
        let DVec2 { x, y } = pose.heading / pose.heading.abs().element_sum();
        let around = if y >= 0.0 { 1.0 - x } else { 3.0 + x };
        let sector = (around / 4.0 * SECTORS as f64) as usize % SECTORS;
        let lag = gap(pose.heights, self.chart.height(pose.place)) / self.step;
        ((square.y * self.squares_across + square.x) * SECTORS + sector) * (LAGS.len() + 1)
            + LAGS.partition_point(|&most| most < lag)
    }

    /// Whether one more step, of up to twice the length, reaches the leg's end.
    fn arrives(&self, pose: &Pose) -> bool {
        let to = self.leg.ends[1];
        let length = pose.place.distance(to.xz());
        if !(0.8 * self.step..2.0 * self.step).contains(&length) {
            return false;
        }
        let turn = pose.heading.angle_to(to.xz() - pose.place).abs();
        turn < 0.4 && gap(pose.heights, to.y) <= self.rise(length, turn.max(pose.turn.abs()))
    }

    /// A pose, and then those before it.
    fn trail(&self, number: u32) -> impl Iterator<Item = &Pose> {
        std::iter::successors(Some(&self.poses[number as usize]), |pose| {
            Some(&self.poses[pose.before? as usize])
        })
    }

    /// Beds that overlap share one height, which would undo the climb between them.
    fn meets_itself(&self, number: u32) -> bool {
        let place = self.poses[number as usize].place;
        self.trail(number)
            .take(MEMORY)
            .skip(3)
            .any(|pose| pose.place.distance_squared(place) < 2.2 * self.step * self.step)
    }
}
