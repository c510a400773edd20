//! Removes the points that greedy insertion turned out not to need, which is over a third.

use super::delaunay::Delaunay;
use super::fans::{Fans, spot};
use super::ring::{MAX_NEIGHBOURS, Ring, rings, wrapped};
use super::target::{Limits, Target};
use super::{Triangle, area};
use crate::base::geometry::triangle;
use crate::terrain::field::ColumnRect;
use glam::{IVec2, Vec3};

struct Thinner<'a> {
    target: &'a Target,
    points: Vec<IVec2>,
    /// The [`spot`] of each point.
    spots: Vec<Vec3>,
    limits: Limits,
    rings: Vec<Ring>,
    /// Triangles that no ring holds, because all their points stay.
    settled: Vec<[u32; 3]>,
}

/// Returns the points, some of them unused, and the open triangles.
pub fn thin(
    target: &Target,
    plane: Delaunay,
    is_open: impl Fn(Triangle) -> bool,
    limits: Limits,
) -> (Vec<IVec2>, Vec<[u32; 3]>) {
    let is_open: Vec<bool> = (0..plane.count()).map(|own| is_open(plane.corners(own))).collect();
    let mut thinner = Thinner {
        target,
        points: plane.points.clone(),
        spots: plane.points.iter().map(|&at| spot(&target.heights, at)).collect(),
        limits,
        rings: rings(&plane, &is_open),
        settled: Vec::new(),
    };
    for triangle in (0..plane.count()).filter(|&triangle| is_open[triangle as usize]) {
        thinner.settle(plane.triangle(triangle));
    }
    let count = thinner.points.len();
    let mut pending = vec![true; count];
    thinner.remove_needless(&mut pending);
    thinner.merge_pairs(&mut pending);
    thinner.remove_needless(&mut pending);
    let kept = thinner.triangles();
    for &triangle in &kept {
        if thinner.is_sliver(triangle.map(|point| thinner.points[point as usize])) {
            triangle.into_iter().for_each(|point| thinner.ease_slivers(point as usize));
        }
    }
    (thinner.points, kept)
}

impl Thinner<'_> {
    fn settle(&mut self, triangle: [u32; 3]) {
        if triangle.iter().all(|&point| self.rings[point as usize].count == 0) {
            self.settled.push(triangle);
        }
    }

    fn triangles(&mut self) -> Vec<[u32; 3]> {
        let mut triangles = std::mem::take(&mut self.settled);
        for (point, ring) in (0..).zip(&self.rings) {
            let comes_later = |other: u32| other > point || self.rings[other as usize].count == 0;
            let count = ring.count as usize;
            let sides = (0..count).map(|n| [ring.points[n], ring.points[wrapped(n + 1, count)]]);
            triangles.extend(
                sides
                    .filter(|&[b, c]| comes_later(b) && comes_later(c))
                    .map(|[b, c]| [point, b, c]),
            );
        }
        triangles
    }

    /// Early points were chosen knowing least, and go first. A point is pending again if its ring changes.
    fn remove_needless(&mut self, pending: &mut [bool]) {
        let mut fans = Fans::new(&self.target.heights);
        for point in 0..pending.len() {
            if std::mem::take(&mut pending[point])
                && self.rings[point].count > 0
                && let Some(ring) = self.fan(point, &mut fans)
            {
                self.collapse(point as u32, ring.points());
                ring.points().iter().for_each(|&neighbour| pending[neighbour as usize] = true);
            }
        }
    }

    /// The point's ring, starting from a neighbour whose fan covers it, if any fan will do.
    fn fan(&self, point: usize, fans: &mut Fans) -> Option<Ring> {
        let ring = &self.rings[point];
        let count = ring.count as usize;
        fans.load(&self.spots, point as u32, ring);
        let mut gaps = fans.gaps();
        // Those that pass nearest to the point are the likeliest.
        loop {
            let least = |best: usize, hub: usize| if gaps[hub] < gaps[best] { hub } else { best };
            let first = (1..count).fold(0, least);
            if std::mem::replace(&mut gaps[first], f32::INFINITY) > self.limits.height {
                return None;
            }
            let has_room = self.rings[ring.points[first] as usize].count as usize + count
                <= MAX_NEIGHBOURS + 4;
            let hub = self.points[ring.points[first] as usize];
            if has_room && self.fits(hub, self.sides(ring, first)) {
                return Some(ring.starting_at(first));
            }
        }
    }

    /// Tries to merge the ends of each edge.
    fn merge_pairs(&mut self, pending: &mut [bool]) {
        let heights = &self.target.heights;
        let mut fans = [Fans::new(heights), Fans::new(heights)];
        for point in 0..self.points.len() as u32 {
            let ring = self.rings[point as usize];
            fans[0].load(&self.spots, point, &ring);
            let merges = |&(first, &other): &(usize, &u32)| {
                other > point
                    && self.rings[other as usize].count > 0
                    && self.merge(point, first, &mut fans)
            };
            if let Some((_, &merged)) = ring.points().iter().enumerate().find(merges) {
                self.rings[merged as usize]
                    .points()
                    .iter()
                    .for_each(|&near| pending[near as usize] = true);
            }
        }
    }

    /// Replaces a point and neighbour number `first` with one column between them, if that will do.
    /// The first of the fans is the point's.
    fn merge(&mut self, point: u32, first: usize, [own, others]: &mut [Fans; 2]) -> bool {
        let ring = &self.rings[point as usize];
        let other = ring.points[first];
        let other_ring = &self.rings[other as usize];
        let [here, there] = [point, other].map(|end| self.points[end as usize]);
        let middle = (here + there) / 2;
        // A neighbour as the hub has been tried.
        if middle == here
            || middle == there
            || (ring.count + other_ring.count) as usize > MAX_NEIGHBOURS + 4
        {
            return false;
        }
        let hub = spot(&self.target.heights, middle);
        if !own.covers(hub - self.spots[point as usize], first, self.limits.height) {
            return false;
        }
        let back =
            other_ring.points().iter().position(|&neighbour| neighbour == point).unwrap_or(0);
        others.load(&self.spots, other, other_ring);
        let will_do = others.covers(hub - self.spots[other as usize], back, self.limits.height)
            && self.fits(middle, self.sides(ring, first).chain(self.sides(other_ring, back)));
        if will_do {
            let ring = ring.starting_at(first);
            self.points[other as usize] = middle;
            self.spots[other as usize] = hub;
            self.collapse(point, ring.points());
        }
        will_do
    }

    /// The sides of a ring that do not touch neighbour number `first`.
    #[inline]
    fn sides(&self, ring: &Ring, first: usize) -> impl Iterator<Item = [IVec2; 2]> + Clone {
        let count = ring.count as usize;
        let corner = move |n: usize| self.points[ring.points[wrapped(first + n, count)] as usize];
        (1..count - 1).map(move |n| [corner(n), corner(n + 1)])
    }

    /// Whether a fan is within the limit, and has no sliver.
    #[inline]
    fn fits(&self, hub: IVec2, sides: impl Iterator<Item = [IVec2; 2]> + Clone) -> bool {
        let mut triangles = sides.map(|[from, to]| [hub, from, to]);
        triangles.clone().all(|corners| self.target.fits(corners, self.limits))
            && triangles.all(|corners| !self.is_sliver(corners))
    }

    /// Moves a point to a column nearby, if that leaves fewer slivers around it.
    fn ease_slivers(&mut self, point: usize) {
        let ring = self.rings[point].points();
        let here = self.points[point];
        let fan = |hub: IVec2| {
            let points = &self.points;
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
            slivers(hub) < before && fan(hub).all(|corners| self.target.fits(corners, self.limits))
        });
        self.points[point] = better.min_by_key(|&hub| slivers(hub)).unwrap_or(here);
    }

    #[inline(always)]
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
