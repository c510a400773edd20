//! Removes the points that greedy insertion turned out not to need, which is about a third.

use super::ring::{MAX_NEIGHBOURS, Ring, rings};
use super::target::{Limits, Target};
use super::{Triangle, area};
use crate::field::ColumnRect;
use crate::geometry::triangle;
use glam::IVec2;

struct Thinner<'a> {
    target: &'a Target,
    points: &'a mut [IVec2],
    limits: Limits,
    rings: Vec<Ring>,
    /// Triangles that no ring holds, because all their points stay.
    settled: Vec<[u32; 3]>,
}

pub fn thin(
    target: &Target,
    points: &mut [IVec2],
    triangles: Vec<[u32; 3]>,
    limits: Limits,
) -> Vec<[u32; 3]> {
    let mut thinner = Thinner {
        target,
        rings: rings(points.len(), &triangles),
        points,
        limits,
        settled: Vec::new(),
    };
    triangles.into_iter().for_each(|triangle| thinner.settle(triangle));
    let count = thinner.points.len();
    thinner.remove_needless(vec![true; count]);
    let changed = thinner.merge_pairs();
    thinner.remove_needless(changed);
    (0..count).for_each(|point| thinner.ease_slivers(point));
    let Thinner { rings, mut settled, .. } = thinner;
    for (point, ring) in (0..).zip(&rings) {
        let comes_later = |other: u32| other > point || rings[other as usize].count == 0;
        let sides = ring.points().iter().zip(ring.points().iter().cycle().skip(1));
        settled.extend(
            sides
                .filter(|&(&b, &c)| comes_later(b) && comes_later(c))
                .map(|(&b, &c)| [point, b, c]),
        );
    }
    settled
}

impl Thinner<'_> {
    fn settle(&mut self, triangle: [u32; 3]) {
        if triangle.iter().all(|&point| self.rings[point as usize].count == 0) {
            self.settled.push(triangle);
        }
    }

    /// Early points were chosen knowing least, and go first. A point is tried again if its ring changes.
    fn remove_needless(&mut self, mut pending: Vec<bool>) {
        while pending.contains(&true) {
            for point in 0..pending.len() {
                if std::mem::take(&mut pending[point])
                    && let Some(ring) = self.best_fan(point)
                {
                    self.collapse(point as u32, ring.points());
                    ring.points().iter().for_each(|&neighbour| pending[neighbour as usize] = true);
                }
            }
        }
    }

    /// The point's ring, starting from the neighbour whose fan best covers it, if any fan will do.
    fn best_fan(&self, point: usize) -> Option<Ring> {
        let ring = &self.rings[point];
        let here = self.points[point];
        let count = ring.count as usize;
        // Twice round, so that each fan is a plain slice.
        let mut around = [IVec2::ZERO; 2 * MAX_NEIGHBOURS];
        for (n, &neighbour) in ring.points().iter().enumerate() {
            around[n] = self.points[neighbour as usize];
            around[n + count] = self.points[neighbour as usize];
        }
        let mut best = (self.limits.height, None);
        for first in 0..count {
            let fan = &around[first..first + count];
            let has_room = self.rings[ring.points[first] as usize].count as usize + count
                <= MAX_NEIGHBOURS + 4;
            if has_room
                && self.covers(fan, here, best.0)
                && let Some(gap) = self.gap(fan, best.0)
            {
                best = (gap, Some(first));
            }
        }
        best.1.map(|first| ring.starting_at(first))
    }

    /// Tries to merge the ends of each edge, and returns which points have a new ring.
    fn merge_pairs(&mut self) -> Vec<bool> {
        let mut changed = vec![false; self.points.len()];
        for point in 0..self.points.len() as u32 {
            let ring = self.rings[point as usize];
            let merges = |&(first, &other): &(usize, &u32)| {
                other > point && self.rings[other as usize].count > 0 && self.merge(point, first)
            };
            if let Some((_, &merged)) = ring.points().iter().enumerate().find(merges) {
                self.rings[merged as usize]
                    .points()
                    .iter()
                    .for_each(|&near| changed[near as usize] = true);
            }
        }
        changed
    }

    /// Replaces a point and neighbour number `first` with one column between them, if that will do.
    fn merge(&mut self, point: u32, first: usize) -> bool {
        let ring = self.rings[point as usize];
        let here = self.points[point as usize];
        let other = ring.points[first];
        let other_ring = self.rings[other as usize];
        let there = self.points[other as usize];
        let back =
            other_ring.points().iter().position(|&neighbour| neighbour == point).unwrap_or(0);
        let rings = [ring.starting_at(first), other_ring.starting_at(back)];
        let middle = (here + there) / 2;
        let fans = rings.map(|ring| {
            let mut fan = [middle; MAX_NEIGHBOURS];
            (1..ring.count as usize).for_each(|n| fan[n] = self.points[ring.points[n] as usize]);
            fan
        });
        let fans = [&fans[0][..ring.count as usize], &fans[1][..other_ring.count as usize]];
        let will_do = (ring.count + other_ring.count) as usize <= MAX_NEIGHBOURS + 4
            && self.covers(fans[0], here, self.limits.height)
            && self.covers(fans[1], there, self.limits.height)
            && fans.iter().all(|fan| self.gap(fan, self.limits.height).is_some());
        if will_do {
            self.points[other as usize] = middle;
            self.collapse(point, rings[0].points());
        }
        will_do
    }

    /// The cheap tests: no triangle of the fan folds over, and the point itself is within `limit`.
    #[inline]
    fn covers(&self, fan: &[IVec2], point: IVec2, limit: f32) -> bool {
        let hub = fan[0];
        fan[1..].windows(2).all(|side| {
            let whole = area(hub, side[0], side[1]);
            let at_first = area(hub, point, side[1]);
            let at_second = area(hub, side[0], point);
            let rise = |p: IVec2| self.target.heights.at(p) - self.target.heights.at(hub);
            let gap = || {
                (rise(side[0]) * at_first as f32 + rise(side[1]) * at_second as f32
                    - rise(point) * whole as f32)
                    .abs()
            };
            whole > 0 && (at_first < 0 || at_second < 0 || gap() <= limit * whole as f32)
        })
    }

    /// The fan's greatest gap, unless that is beyond `limit` or the fan has a sliver.
    fn gap(&self, fan: &[IVec2], limit: f32) -> Option<f32> {
        fan[1..].windows(2).try_fold(0.0f32, |most, side| {
            let corners = [fan[0], side[0], side[1]];
            let gap = self.target.misfit(corners, self.limits).0;
            (gap <= limit && !self.is_sliver(corners)).then(|| most.max(gap))
        })
    }

    /// Moves a point to a column nearby, if that leaves fewer slivers around it.
    fn ease_slivers(&mut self, point: usize) {
        let ring = self.rings[point].points();
        let here = self.points[point];
        let fan = |hub: IVec2| {
            let points = &*self.points;
            (0..ring.len()).map(move |n| {
                [hub, points[ring[n] as usize], points[ring[(n + 1) % ring.len()] as usize]]
            })
        };
        let slivers = |hub: IVec2| fan(hub).filter(|&corners| self.is_sliver(corners)).count();
        let before = slivers(here);
        if before == 0 {
            return;
        }
        let inside = ColumnRect::around(here, 3)
            .columns()
            .filter(|&hub| fan(hub).all(|[a, b, c]| area(a, b, c) > 0));
        let better = inside.filter(|&hub| {
            slivers(hub) < before
                && fan(hub)
                    .all(|corners| self.target.misfit(corners, self.limits).0 <= self.limits.height)
        });
        self.points[point] = better.min_by_key(|&hub| slivers(hub)).unwrap_or(here);
    }

    #[inline]
    fn is_sliver(&self, [a, b, c]: Triangle) -> bool {
        triangle::sharpness([
            self.target.heights.position(a),
            self.target.heights.position(b),
            self.target.heights.position(c),
        ]) < triangle::SLIVER
    }

    /// Merges a point into the first of its ring.
    fn collapse(&mut self, point: u32, ring: &[u32]) {
        let hub = ring[0];
        let last = ring.len() - 1;
        self.rings[point as usize].count = 0;
        self.rings[hub as usize].replace(point, &ring[2..last]);
        for (n, &neighbour) in ring.iter().enumerate().skip(1) {
            self.rings[neighbour as usize]
                .replace(point, if n == 1 || n == last { &[] } else { &ring[..1] });
        }
        ring[1..].windows(2).for_each(|side| self.settle([hub, side[0], side[1]]));
    }
}
