//! Ties together the beds that overlap, and finds the ends that meet the ground.

use super::Road;
use super::network::{Network, Station};
use foldhash::HashMap;
use glam::{DVec2, I64Vec2};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Across two beds that overlap, heights change at this share of their grade, so that they meet without a step.
const JUNCTION: f64 = 0.2;
/// Beds run side by side if the cosine of the angle between them is over this.
const SIDE_BY_SIDE: f64 = 0.95;

impl Network {
    pub fn join(&mut self, roads: &[Road], pixel: f64) {
        let along_roads: Vec<usize> = self.links.iter().map(Vec::len).collect();
        let leaders = self.link_overlaps(roads, pixel);
        let overlapping = |at: usize| {
            let links =
                [at, leaders[at]].into_iter().flat_map(|own| &self.links[own][along_roads[own]..]);
            links
                .map(|link| link.to)
                .filter(|&other| self.is_other_stretch([at, other], roads, pixel))
                .collect()
        };
        self.grounded = self.grounded_ends(roads, pixel, overlapping);
    }

    /// Whether two stations are on different roads, or on parts of one that have come round to each other.
    fn is_other_stretch(&self, pair: [usize; 2], roads: &[Road], pixel: f64) -> bool {
        let [own, theirs] = pair.map(|at| self.stations[at]);
        let length = self.stations[self.roads[own.road].end - 1].along;
        let apart = (own.along - theirs.along).abs();
        let apart = if roads[own.road].is_closed { apart.min(length - apart) } else { apart };
        own.road != theirs.road || apart > 1.5 * own.place.distance(theirs.place) + pixel
    }

    /// The way that a road runs at a station.
    fn heading(&self, at: usize) -> DVec2 {
        let own = &self.roads[self.stations[at].road];
        let [before, after] = [at.saturating_sub(1).max(own.start), (at + 1).min(own.end - 1)];
        (self.stations[after].place - self.stations[before].place).normalize_or_zero()
    }

    /// Links two stations if their beds overlap. Beds that run side by side still climb together at their grade.
    fn link_if_overlapping(&mut self, pair @ [a, b]: [usize; 2], roads: &[Road], pixel: f64) {
        let [own, theirs] = pair.map(|at| &roads[self.stations[at].road]);
        let way = self.stations[b].place - self.stations[a].place;
        if way.length() < own.level_reach(pixel) + theirs.level_reach(pixel)
            && self.is_other_stretch(pair, roads, pixel)
        {
            let headings = pair.map(|at| self.heading(at));
            let alignment = headings[0].dot(headings[1]);
            let along = way.dot(headings[0]).abs().max(way.dot(headings[1]).abs());
            let run = (JUNCTION * way.length()).max(along * alignment * alignment);
            self.link(a, b, run * own.grade.min(theirs.grade), alignment.abs() < SIDE_BY_SIDE);
        }
    }

    /// Each small square has one *leader* among the stations of roads of about one width. The others link only to
    /// that, and leaders to each other, so links grow with the roads' length however many overlap. Returns
    /// each station's leader.
    fn link_overlaps(&mut self, roads: &[Road], pixel: f64) -> Vec<usize> {
        let reach = |station: &Station| roads[station.road].level_reach(pixel);
        // The power of two that its reach is under.
        let class = |station: &Station| libm::frexp(reach(station)).1;
        let square = |station: &Station, class: i32| {
            (class, (station.place / libm::ldexp(1.0, class)).floor().as_i64vec2())
        };
        let small_square = |station: &Station| square(station, class(station) - 2);
        let mut widest = HashMap::default();
        for (index, station) in self.stations.iter().enumerate() {
            let leader = widest.entry(small_square(station)).or_insert(index);
            if reach(station) > reach(&self.stations[*leader]) {
                *leader = index;
            }
        }
        let leaders: Vec<usize> =
            self.stations.iter().map(|station| widest[&small_square(station)]).collect();
        drop(widest);

        // Narrow roads look for wide ones, in squares so large that only the nine around can hold any.
        let mut order: Vec<usize> = (0..leaders.len()).collect();
        order.sort_by_key(|&index| Reverse(class(&self.stations[index])));
        let mut classes = BTreeSet::new();
        let mut squares = HashMap::<_, Vec<usize>>::default();
        for index in order {
            let own = self.stations[index];
            if leaders[index] != index {
                self.link_if_overlapping([index, leaders[index]], roads, pixel);
                continue;
            }
            classes.insert(class(&own) + 1);
            for (class, middle) in classes.iter().map(|&class| square(&own, class)) {
                let around = (0..9).map(|n| (class, middle + I64Vec2::new(n % 3, n / 3) - 1));
                for &other in around.filter_map(|at| squares.get(&at)).flatten() {
                    self.link_if_overlapping([index, other], roads, pixel);
                }
            }
            squares.entry(square(&own, class(&own) + 1)).or_default().push(index);
        }
        leaders
    }

    /// Of ends that only meet each other, the first is grounded, unless one has a height of its own.
    /// `overlapping` gives the stations whose beds reach one.
    fn grounded_ends(
        &self,
        roads: &[Road],
        pixel: f64,
        overlapping: impl Fn(usize) -> Vec<usize>,
    ) -> BTreeSet<usize> {
        let ends = |road: usize| {
            let Road { knots, is_closed, .. } = &roads[road];
            let both = [
                (self.roads[road].start, knots[0]),
                (self.roads[road].end - 1, knots[knots.len() - 1]),
            ];
            both.into_iter()
                .filter(move |(_, knot)| !is_closed && knot.height.is_none())
                .map(|(at, _)| at)
        };
        let is_first_to_meet = |end: usize| {
            overlapping(end).into_iter().all(|other| {
                let [own, theirs] = [end, other].map(|at| self.stations[at]);
                let near = 2.0
                    * (roads[own.road].level_reach(pixel) + roads[theirs.road].level_reach(pixel));
                ends(theirs.road).any(|later| {
                    later > end
                        && (self.stations[later].along - theirs.along).abs() < near
                        && !overlapping(later).is_empty()
                })
            })
        };
        (0..roads.len()).flat_map(ends).filter(|&end| is_first_to_meet(end)).collect()
    }
}
