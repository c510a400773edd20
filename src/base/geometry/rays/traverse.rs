//! Finds what a ray hits. The triangle test is that of Woop, Benthin and Wald, "Watertight
//! Ray/Triangle Intersection" (2013): neighbours compute a shared edge alike, so nothing leaks.

use super::bvh::{Bvh, LANES, Node, PACKET, Packet};
use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::Vec3;

/// Children that one walk can put aside. A deeper tree starts another walk.
const STACK: usize = 32;

/// Smaller parts of a direction count as this, which keeps NaN out of the box test.
const TINY: f32 = 1e-18;

/// A unit direction with what the tests derive from it, worked out once for parallel rays.
#[derive(Clone, Copy, Debug)]
pub struct RayDirection {
    pub unit: Vec3,
    inverse: [f32; 3],
    /// Along each axis, which side of a box is met first.
    near_side: [bool; 3],
    /// The axes, turned so that the ray runs mostly along the last.
    axes: [usize; 3],
    shear: [f32; 3],
}

impl RayDirection {
    #[inline]
    pub fn new(direction: Vec3) -> Self {
        let parts = direction.to_array();
        let inverse = parts.map(|part| 1.0 / if part.abs() < TINY { TINY } else { part });
        let axes @ [x, y, z] = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][direction.abs().max_position()];
        let shear = [parts[x] * inverse[z], parts[y] * inverse[z], inverse[z]];
        Self { unit: direction, inverse, near_side: inverse.map(|part| part < 0.0), axes, shear }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub distance: f32,
    pub triangle: u32,
    /// The share of each corner.
    pub weights: Vec3,
}

impl Hit {
    const NONE: Self = Self { distance: f32::MAX, triangle: u32::MAX, weights: Vec3::ZERO };

    fn is_found(&self) -> bool {
        self.triangle != Self::NONE.triangle
    }
}

impl Bvh {
    #[inline]
    pub fn nearest(&self, origin: Vec3, direction: &RayDirection) -> Option<Hit> {
        self.nearest_each([(origin, direction)])[0]
    }

    /// The nearest hit of each of some rays. Those that head for one octant share a walk, so should lie close.
    #[inline]
    pub fn nearest_each<const N: usize>(
        &self,
        rays: [(Vec3, &RayDirection); N],
    ) -> [Option<Hit>; N] {
        self.first_found::<N, false>(rays)
    }

    /// Some triangle that is on each of some rays, which is quicker to find than the nearest.
    #[inline]
    pub fn blockers<const N: usize>(&self, rays: [(Vec3, &RayDirection); N]) -> [Option<u32>; N] {
        self.first_found::<N, true>(rays).map(|hit| hit.map(|hit| hit.triangle))
    }

    #[inline]
    fn first_found<const N: usize, const ANY: bool>(
        &self,
        rays: [(Vec3, &RayDirection); N],
    ) -> [Option<Hit>; N] {
        if rays[1..].iter().any(|(_, own)| own.near_side != rays[0].1.near_side) {
            return rays.map(|ray| self.first_found::<1, ANY>([ray])[0]);
        }
        let mut hits = [Hit::NONE; N];
        self.search::<N, ANY>(0, &Bundle::new(rays), &mut hits);
        hits.map(|hit| hit.is_found().then_some(hit))
    }

    #[inline]
    pub fn blocks(&self, origin: Vec3, direction: &RayDirection) -> bool {
        self.blockers([(origin, direction)])[0].is_some()
    }

    /// Improves on `hits` with what lies under `root`. With `ANY`, the first found will do.
    fn search<const N: usize, const ANY: bool>(
        &self,
        root: u32,
        rays: &Bundle<N>,
        hits: &mut [Hit; N],
    ) {
        dispatch!(self.simd, simd => self.walk::<_, N, ANY>(simd, root, rays, hits));
    }

    #[inline(always)]
    fn walk<S: Simd, const N: usize, const ANY: bool>(
        &self,
        simd: S,
        root: u32,
        rays: &Bundle<N>,
        hits: &mut [Hit; N],
    ) {
        let mut stack = [(0, 0.0); STACK];
        let mut waiting = 0;
        let mut current = root;
        let mut limit = farthest(hits);
        loop {
            if current & PACKET != 0 {
                let packet = &self.packets[(current ^ PACKET) as usize];
                for ((origin, direction), hit) in rays.rays.iter().zip(hits.iter_mut()) {
                    if !(ANY && hit.is_found()) {
                        Ray { simd, origin: origin.as_ref(), direction }.hit_triangles(packet, hit);
                    }
                }
                limit = farthest(hits);
                if ANY && limit < Hit::NONE.distance {
                    return;
                }
            } else if waiting + LANES > STACK {
                self.search::<N, ANY>(current, rays, hits);
            } else {
                let node = &self.nodes[current as usize];
                let (mut lanes, entries) = rays.hit_boxes(simd, node, limit);
                if lanes != 0 {
                    let child = |lane: usize| (node.children[lane], entries[lane]);
                    let mut next = child(take_lane(&mut lanes));
                    while lanes != 0 {
                        let other = child(take_lane(&mut lanes));
                        let is_nearer = !ANY && other.1 < next.1;
                        (next, stack[waiting]) =
                            if is_nearer { (other, next) } else { (next, other) };
                        waiting += 1;
                    }
                    current = next.0;
                    continue;
                }
            }
            current = loop {
                let Some(top) = waiting.checked_sub(1) else { return };
                waiting = top;
                if ANY || stack[top].1 <= limit {
                    break stack[top].0;
                }
            };
        }
    }
}

/// Clears the lowest bit that is set, and returns its place.
#[inline(always)]
fn take_lane(lanes: &mut u64) -> usize {
    let lane = lanes.trailing_zeros() as usize % LANES;
    *lanes &= *lanes - 1;
    lane
}

#[inline(always)]
fn farthest<const N: usize>(hits: &[Hit; N]) -> f32 {
    hits[1..].iter().fold(hits[0].distance, |far, hit| far.max(hit.distance))
}

/// Rays that head for one octant.
struct Bundle<'a, const N: usize> {
    rays: [(Vec3, &'a RayDirection); N],
    /// The corners of the box around the origins that are furthest ahead, and furthest behind.
    ahead: [f32; 3],
    behind: [f32; 3],
    /// Along each axis, the inverse of the direction that is quickest, and of the one that is slowest.
    quickest: [f32; 3],
    slowest: [f32; 3],
}

// No closures around vector code below: they would be compiled without the vector instructions.
impl<'a, const N: usize> Bundle<'a, N> {
    #[inline(always)]
    fn new(rays: [(Vec3, &'a RayDirection); N]) -> Self {
        let backward = glam::BVec3::from_array(rays[0].1.near_side);
        let least_and_most = |all: [Vec3; N]| {
            let grow = |(min, max): (Vec3, Vec3), &own: &Vec3| (min.min(own), max.max(own));
            let (min, max) = all[1..].iter().fold((all[0], all[0]), grow);
            (Vec3::select(backward, max, min).into(), Vec3::select(backward, min, max).into())
        };
        let (behind, ahead) = least_and_most(rays.map(|(origin, _)| origin));
        let (quickest, slowest) = least_and_most(rays.map(|(_, own)| own.inverse.into()));
        Self { rays, ahead, behind, quickest, slowest }
    }

    /// A bit for each box that some ray may enter within `limit`, and the least distances to them.
    #[inline(always)]
    fn hit_boxes<S: Simd>(&self, simd: S, node: &Node, limit: f32) -> (u64, [f32; LANES]) {
        let mut entry = f32x8::splat(simd, 0.0);
        let mut exit = f32x8::splat(simd, limit);
        for (axis, sides) in node.sides.iter().enumerate() {
            let side = self.rays[0].1.near_side[axis];
            let near = f32x8::from_slice(simd, &sides[usize::from(side)]);
            let far = f32x8::from_slice(simd, &sides[usize::from(!side)]);
            entry = entry.max((near - self.ahead[axis]) * self.quickest[axis]);
            exit = exit.min((far - self.behind[axis]) * self.slowest[axis]);
        }
        (entry.simd_le(exit).to_bitmask(), entry.into())
    }
}

struct Ray<'a, S> {
    simd: S,
    origin: &'a [f32; 3],
    direction: &'a RayDirection,
}

impl<S: Simd> Ray<'_, S> {
    #[inline(always)]
    fn relative(&self, coordinates: &[f32; LANES], axis: usize) -> f32x8<S> {
        f32x8::from_slice(self.simd, coordinates) - self.origin[axis]
    }

    /// One corner of each triangle, sheared so that the ray runs along Z from the origin.
    #[inline(always)]
    fn sheared(&self, packet: &Packet, corner: usize) -> [f32x8<S>; 3] {
        let RayDirection { axes: [x, y, z], shear, .. } = *self.direction;
        let along = self.relative(&packet.corners[z][corner], z);
        [
            self.relative(&packet.corners[x][corner], x) - along * shear[0],
            self.relative(&packet.corners[y][corner], y) - along * shear[1],
            along,
        ]
    }

    #[inline(always)]
    fn hit_triangles(&self, packet: &Packet, hit: &mut Hit) {
        let [ax, ay, az] = self.sheared(packet, 0);
        let [bx, by, bz] = self.sheared(packet, 1);
        let [cx, cy, cz] = self.sheared(packet, 2);
        let u = cx * by - cy * bx;
        let v = ax * cy - ay * cx;
        let w = bx * ay - by * ax;
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        if !inside.any_true() {
            return;
        }
        // Seen edge on, a triangle gives NaN, which fails the comparisons.
        let area = u + v + w;
        let distances = (u * az + v * bz + w * cz) * self.direction.shear[2] / area;
        let mut lanes = (inside & distances.simd_gt(0.0)).to_bitmask();
        while lanes != 0 {
            let lane = take_lane(&mut lanes);
            if distances[lane] < hit.distance {
                let weights = Vec3::new(u[lane], v[lane], w[lane]) * (1.0 / area[lane]);
                *hit = Hit { distance: distances[lane], triangle: packet.triangles[lane], weights };
            }
        }
    }
}
