//! The ground round one leg of a route, on a coarse grid.

use crate::base::math::ordered;
use crate::base::raster::Raster;
use crate::terrain::field::Ground;
use crate::terrain::roads::profile::natural;
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The most nodes along a chart's side.
const MOST_NODES: f64 = 512.0;
/// What is added to the toll for the square of the ground's slope, since cut and fill grow with that.
const SIDE_HILL: f32 = 0.05;

/// The toll in water that must be crossed, and where a shoulder would hang over the rim.
const FORD: f32 = 8.0;
const RIM: f32 = 3.0;

/// A circle that roads keep out of.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub middle: DVec2,
    pub radius: f64,
}

#[derive(serde::Serialize)]
pub struct Chart {
    /// The place of the first node, and the metres from one to the next.
    first: DVec2,
    pub spacing: f64,
    /// Smoothed, since a road cuts through small bumps.
    heights: Raster<f32>,
    /// What a metre of road costs, from 1 on flat ground. It is infinite where no road may go.
    tolls: Raster<f32>,
}

impl Chart {
    /// For a road that can `climb` at some rise over run, and turn in some `radius`. It is so many times as `wide` as
    /// such a road should need.
    pub fn new(
        ground: &Ground,
        obstacles: &[Obstacle],
        ends: [DVec3; 2],
        [climb, radius, wide]: [f64; 3],
    ) -> Self {
        let [from, to] = ends.map(|end| end.xz());
        let needed = (ends[0].y - ends[1].y).abs() / climb.max(1e-3);
        let margin = wide * (0.6 * from.distance(to)).max(0.2 * needed).max(25.0 * radius);
        let first = (from.min(to) - margin).max(DVec2::ZERO);
        let size = (from.max(to) + margin).min(ground.extent()) - first;
        let spacing = (radius / 2.0).max(size.max_element() / MOST_NODES);
        let [width, height] = ((size / spacing).as_usizevec2() + 1).to_array();
        let place = |x: usize, y: usize| first + DVec2::new(x as f64, y as f64) * spacing;
        let rough =
            Raster::from_fn_parallel(width, height, |x, y| natural(ground, place(x, y)) as f32);
        let near = |x: usize, y: usize, step: IVec2| {
            rough.clamped(x as isize + step.x as isize, y as isize + step.y as isize)
        };
        let heights = Raster::from_fn_parallel(width, height, |x, y| {
            let sides = IVec2::AXES.map(|step| near(x, y, step) + near(x, y, -step));
            (2.0 * rough[(x, y)] + sides[0] + sides[1]) / 6.0
        });
        let is_at_end =
            |place: DVec2| place.distance(from).min(place.distance(to)) < 2.0 * radius.max(spacing);
        let starts_in = [from, to].map(|end| ground.water_at(end).map(|(number, _)| number));
        let tolls = Raster::from_fn_parallel(width, height, |x, y| {
            let place = place(x, y);
            let slope = Vec2::from(IVec2::AXES.map(|step| near(x, y, step) - near(x, y, -step)))
                .length()
                / (2.0 * spacing as f32);
            let beside = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
                .map(|way| place + way * radius / 2.0);
            let water = beside
                .into_iter()
                .find_map(|place| ground.water_at(place))
                .map(|(number, _)| number);
            let is_lake = water.is_some_and(|own| {
                ground.waters[own].level.is_some() && !starts_in.contains(&water)
            });
            match water {
                _ if (is_lake || ground.is_hole_at(place)) && !is_at_end(place) => f32::INFINITY,
                Some(_) => FORD,
                None if place.min(ground.extent() - place).min_element() < radius => RIM,
                None => 1.0 + SIDE_HILL * slope * slope,
            }
        });
        let mut chart = Self { first, spacing, heights, tolls };
        for &Obstacle { middle, radius: own } in obstacles {
            // A road may end at a door.
            let door = middle.distance(from).min(middle.distance(to)) - spacing;
            chart.forbid(middle, (own + radius / 2.0 + spacing).min(door));
        }
        chart
    }

    fn forbid(&mut self, middle: DVec2, radius: f64) {
        let [min, max] = [middle - radius, middle + radius].map(|corner| self.node_near(corner));
        for (x, y) in (min.1..=max.1).flat_map(|y| (min.0..=max.0).map(move |x| (x, y))) {
            if (self.first + DVec2::new(x as f64, y as f64) * self.spacing).distance(middle)
                < radius
            {
                self.tolls[(x, y)] = f32::INFINITY;
            }
        }
    }

    /// A place, counted in nodes.
    #[inline]
    pub fn locate(&self, place: DVec2) -> DVec2 {
        (place - self.first) / self.spacing
    }

    pub fn size(&self) -> DVec2 {
        DVec2::new(self.tolls.width as f64, self.tolls.height as f64)
    }

    #[inline]
    fn node_near(&self, place: DVec2) -> (usize, usize) {
        (self.locate(place) + 0.5).min(self.size() - 1.0).as_usizevec2().into()
    }

    /// It is infinite off the chart too.
    #[inline]
    pub fn toll(&self, place: DVec2) -> f64 {
        let at = self.locate(place);
        let is_on = at.min_element() >= 0.0 && at.cmple(self.size()).all();
        if is_on { self.tolls[self.node_near(place)].into() } else { f64::INFINITY }
    }

    #[inline]
    pub fn height(&self, place: DVec2) -> f64 {
        self.read(&self.heights, place)
    }

    /// A value of each node, between the nodes. Beside one that is not finite, it is the nearest node's.
    #[inline]
    pub fn read(&self, values: &Raster<f32>, place: DVec2) -> f64 {
        let at = self.locate(place);
        let mixed = values.bilinear(at.x, at.y);
        if mixed.is_finite() { mixed } else { values[self.node_near(place)] }.into()
    }

    /// About what a road from each node to a goal costs (Dijkstra). Ground that is too steep counts for the length
    /// that its zigzags would have.
    pub fn costs_to(&self, goal: DVec2, climb: f64) -> Raster<f32> {
        let steps: Vec<_> = (0..25)
            .map(|n| IVec2::new(n % 5, n / 5) - 2)
            .filter(|step| [1, 2, 5].contains(&step.length_squared()))
            .map(|step| (step, step.as_vec2().length() * self.spacing as f32))
            .collect();
        let run_per_rise = climb.max(1e-3).recip() as f32;
        let mut costs = self.tolls.map(|_| f32::INFINITY);
        let goal = self.node_near(goal);
        costs[goal] = 0.0;
        let mut queue = BinaryHeap::from([Reverse((0, goal.0 as u16, goal.1 as u16))]);
        while let Some(Reverse((entry, x, y))) = queue.pop() {
            let at = (usize::from(x), usize::from(y));
            let (cost, height, toll) = (costs[at], self.heights[at], self.tolls[at]);
            for &(step, length) in steps.iter().filter(|_| entry == ordered(cost.into())) {
                let to = (
                    at.0.wrapping_add_signed(step.x as isize),
                    at.1.wrapping_add_signed(step.y as isize),
                );
                if !costs.whole().holds(to.0, to.1) || costs[to] <= cost {
                    continue;
                }
                let run = length.max((self.heights[to] - height).abs() * run_per_rise);
                let total = cost + run * toll.midpoint(self.tolls[to]);
                if total < costs[to] {
                    costs[to] = total;
                    queue.push(Reverse((ordered(total.into()), to.0 as u16, to.1 as u16)));
                }
            }
        }
        costs
    }
}
