//! Removes the points that greedy insertion turned out not to need, which is about a third.

use super::heights::Heights;
use super::{Triangle, area};
use crate::field::Span;
use crate::geometry::triangle;
use glam::IVec2;

/// A point with more neighbours than this stays.
const MAX_NEIGHBOURS: usize = 15;

/// A point's neighbours, in turning order. Empty for a point that must stay, or is gone.
#[derive(Clone, Copy, Default)]
struct Ring {
    points: [u32; MAX_NEIGHBOURS],
    count: u32,
}

impl Ring {
    fn points(&self) -> &[u32] {
        &self.points[..self.count as usize]
    }

    fn starting_at(mut self, first: usize) -> Self {
        self.points[..self.count as usize].rotate_left(first);
        self
    }

    /// Puts `new` in place of one neighbour.
    fn replace(&mut self, old: u32, new: &[u32]) {
        if let Some(at) = self.points().iter().position(|&point| point == old) {
            self.points.copy_within(at + 1..self.count as usize, at + new.len());
            self.points[at..at + new.len()].copy_from_slice(new);
            self.count = self.count + new.len() as u32 - 1;
        }
    }

    /// Chains the far sides of a point's triangles. They close up unless it is on the outline.
    fn from_sides(sides: &[[u32; 2]]) -> Option<Self> {
        let (mut ring, mut next) =
            (Self { count: sides.len() as u32, ..Self::default() }, sides.first()?[0]);
        for slot in ring.points.get_mut(..sides.len())? {
            *slot = next;
            next = sides.iter().find(|side| side[0] == next)?[1];
        }
        (next == ring.points[0]).then_some(ring)
    }
}

struct Thinner<'a> {
    heights: &'a Heights,
    points: &'a mut [IVec2],
    tolerance: f32,
    rings: Vec<Ring>,
    /// Triangles that no ring holds, because all their points stay.
    settled: Vec<[u32; 3]>,
}

pub fn thin(
    heights: &Heights,
    points: &mut [IVec2],
    triangles: Vec<[u32; 3]>,
    tolerance: f32,
) -> Vec<[u32; 3]> {
    let mut thinner = Thinner {
        heights,
        rings: rings(points.len(), &triangles),
        points,
        tolerance,
        settled: Vec::new(),
    };
    triangles.into_iter().for_each(|triangle| thinner.settle(triangle));
    // Early points were chosen knowing least, and go first. A point is tried again if its ring changes.
    let mut pending = vec![true; thinner.points.len()];
    while pending.contains(&true) {
        for point in 0..pending.len() {
            if std::mem::take(&mut pending[point])
                && let Some(ring) = thinner.best_fan(point)
            {
                thinner.collapse(point as u32, ring.points());
                ring.points().iter().for_each(|&neighbour| pending[neighbour as usize] = true);
            }
        }
    }
    (0..pending.len()).for_each(|point| thinner.merge_with_nearest(point as u32));
    (0..pending.len()).for_each(|point| thinner.ease_slivers(point));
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

fn rings(count: usize, triangles: &[[u32; 3]]) -> Vec<Ring> {
    let mut sides = vec![([[0; 2]; MAX_NEIGHBOURS], 0); count];
    for &[a, b, c] in triangles {
        for (point, side) in [(a, [b, c]), (b, [c, a]), (c, [a, b])] {
            let (list, used) = &mut sides[point as usize];
            list[(*used).min(MAX_NEIGHBOURS - 1)] = side;
            *used += 1;
        }
    }
    sides
        .iter()
        .map(|(list, used)| list.get(..*used).and_then(Ring::from_sides).unwrap_or_default())
        .collect()
}

impl Thinner<'_> {
    fn settle(&mut self, triangle: [u32; 3]) {
        if triangle.iter().all(|&point| self.rings[point as usize].count == 0) {
            self.settled.push(triangle);
        }
    }

    /// The point's ring, starting from the neighbour whose fan best covers it, if any fan will do.
    fn best_fan(&self, point: usize) -> Option<Ring> {
        let (ring, here) = (&self.rings[point], self.points[point]);
        let count = ring.count as usize;
        // Twice round, so that each fan is a plain slice.
        let mut around = [IVec2::ZERO; 2 * MAX_NEIGHBOURS];
        for (n, &neighbour) in ring.points().iter().enumerate() {
            (around[n], around[n + count]) =
                (self.points[neighbour as usize], self.points[neighbour as usize]);
        }
        let mut best = (self.tolerance, None);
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

    /// Replaces a point and its nearest neighbour with one column between them, if that will do.
    fn merge_with_nearest(&mut self, point: u32) {
        let (ring, here) = (self.rings[point as usize], self.points[point as usize]);
        let movable = ring
            .points()
            .iter()
            .enumerate()
            .filter(|&(_, &other)| self.rings[other as usize].count > 0);
        let Some((first, &other)) =
            movable.min_by_key(|&(_, &other)| self.points[other as usize].distance_squared(here))
        else {
            return;
        };
        let (other_ring, there) = (self.rings[other as usize], self.points[other as usize]);
        let back =
            other_ring.points().iter().position(|&neighbour| neighbour == point).unwrap_or(0);
        let (rings, middle) =
            ([ring.starting_at(first), other_ring.starting_at(back)], (here + there) / 2);
        let fans = rings.map(|ring| {
            let mut fan = [middle; MAX_NEIGHBOURS];
            (1..ring.count as usize).for_each(|n| fan[n] = self.points[ring.points[n] as usize]);
            fan
        });
        let fans = [&fans[0][..ring.count as usize], &fans[1][..other_ring.count as usize]];
        if (ring.count + other_ring.count) as usize <= MAX_NEIGHBOURS + 4
            && self.covers(fans[0], here, self.tolerance)
            && self.covers(fans[1], there, self.tolerance)
            && fans.iter().all(|fan| self.gap(fan, self.tolerance).is_some())
        {
            self.points[other as usize] = middle;
            self.collapse(point, rings[0].points());
        }
    }

    /// The cheap tests: no triangle of the fan folds over, and the point itself is within `limit`.
    #[inline]
    fn covers(&self, fan: &[IVec2], point: IVec2, limit: f32) -> bool {
        let hub = fan[0];
        fan[1..].windows(2).all(|side| {
            let (whole, at_first, at_second) =
                (area(hub, side[0], side[1]), area(hub, point, side[1]), area(hub, side[0], point));
            let rise = |p: IVec2| self.heights.at(p) - self.heights.at(hub);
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
            let gap = self.heights.worst(corners).0;
            (gap <= limit && !self.is_sliver(corners)).then(|| most.max(gap))
        })
    }

    /// Moves a point to a column nearby, if that leaves fewer slivers around it.
    fn ease_slivers(&mut self, point: usize) {
        let (ring, here) = (self.rings[point].points(), self.points[point]);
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
        let inside = Span { min: here, max: here }
            .grown(3)
            .columns()
            .filter(|&hub| fan(hub).all(|[a, b, c]| area(a, b, c) > 0));
        let better = inside.filter(|&hub| {
            slivers(hub) < before
                && fan(hub).all(|corners| self.heights.worst(corners).0 <= self.tolerance)
        });
        self.points[point] = better.min_by_key(|&hub| slivers(hub)).unwrap_or(here);
    }

    #[inline]
    fn is_sliver(&self, [a, b, c]: Triangle) -> bool {
        triangle::sharpness([
            self.heights.position(a),
            self.heights.position(b),
            self.heights.position(c),
        ]) < triangle::SLIVER
    }

    /// Merges a point into the first of its ring.
    fn collapse(&mut self, point: u32, ring: &[u32]) {
        let (hub, last) = (ring[0], ring.len() - 1);
        self.rings[point as usize].count = 0;
        self.rings[hub as usize].replace(point, &ring[2..last]);
        for (n, &neighbour) in ring.iter().enumerate().skip(1) {
            self.rings[neighbour as usize]
                .replace(point, if n == 1 || n == last { &[] } else { &ring[..1] });
        }
        ring[1..].windows(2).for_each(|side| self.settle([hub, side[0], side[1]]));
    }
}
