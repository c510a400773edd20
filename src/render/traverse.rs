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
pub struct Heading {
    pub direction: Vec3,
    inverse: [f32; 3],
    /// Along each axis, which side of a box is met first.
    near_side: [bool; 3],
    /// The axes, turned so that the ray runs mostly along the last.
    axes: [usize; 3],
    shear: [f32; 3],
}

impl Heading {
    #[inline]
    pub fn new(direction: Vec3) -> Self {
        let parts = direction.to_array();
        let inverse = parts.map(|part| 1.0 / if part.abs() < TINY { TINY } else { part });
        let axes @ [x, y, z] = [[1, 2, 0], [2, 0, 1], [0, 1, 2]][direction.abs().max_position()];
        let shear = [parts[x] * inverse[z], parts[y] * inverse[z], inverse[z]];
        Self { direction, inverse, near_side: inverse.map(|part| part < 0.0), axes, shear }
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
    pub fn nearest(&self, origin: Vec3, heading: &Heading) -> Option<Hit> {
        let mut hit = Hit::NONE;
        self.search::<false>(0, origin.to_array(), heading, &mut hit);
        hit.is_found().then_some(hit)
    }

    pub fn blocks(&self, origin: Vec3, heading: &Heading) -> bool {
        let mut hit = Hit::NONE;
        self.search::<true>(0, origin.to_array(), heading, &mut hit);
        hit.is_found()
    }

    /// Improves on `hit` with what lies under `root`. With `ANY`, the first found will do.
    fn search<const ANY: bool>(
        &self,
        root: u32,
        origin: [f32; 3],
        heading: &Heading,
        hit: &mut Hit,
    ) {
        dispatch!(self.simd, simd => self.walk::<_, ANY>(&Ray { simd, origin, heading }, root, hit));
    }

    #[inline(always)]
    fn walk<S: Simd, const ANY: bool>(&self, ray: &Ray<S>, root: u32, hit: &mut Hit) {
        let mut stack = [(0, 0.0); STACK];
        let mut waiting = 0;
        let mut current = root;
        loop {
            if current & PACKET != 0 {
                ray.hit_triangles(&self.packets[(current ^ PACKET) as usize], hit);
                if ANY && hit.is_found() {
                    return;
                }
            } else if waiting + LANES > STACK {
                self.search::<ANY>(current, ray.origin, ray.heading, hit);
            } else {
                let node = &self.nodes[current as usize];
                let (mut lanes, entries) = ray.hit_boxes(node, hit.distance);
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
                if ANY || stack[top].1 <= hit.distance {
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

struct Ray<'a, S> {
    simd: S,
    origin: [f32; 3],
    heading: &'a Heading,
}

// No closures around vector code here: they would be compiled without the vector instructions.
impl<S: Simd> Ray<'_, S> {
    #[inline(always)]
    fn relative(&self, coordinates: &[f32; LANES], axis: usize) -> f32x8<S> {
        f32x8::from_slice(self.simd, coordinates) - self.origin[axis]
    }

    /// A bit for each box entered within `limit`, and the distances to them.
    #[inline(always)]
    fn hit_boxes(&self, node: &Node, limit: f32) -> (u64, [f32; LANES]) {
        let (mut entry, mut exit) = (f32x8::splat(self.simd, 0.0), f32x8::splat(self.simd, limit));
        for (axis, sides) in node.sides.iter().enumerate() {
            let (near, inverse) = (self.heading.near_side[axis], self.heading.inverse[axis]);
            entry = entry.max(self.relative(&sides[usize::from(near)], axis) * inverse);
            exit = exit.min(self.relative(&sides[usize::from(!near)], axis) * inverse);
        }
        (entry.simd_le(exit).to_bitmask(), entry.into())
    }

    /// One corner of each triangle, sheared so that the ray runs along Z from the origin.
    #[inline(always)]
    fn sheared(&self, packet: &Packet, corner: usize) -> [f32x8<S>; 3] {
        let Heading { axes: [x, y, z], shear, .. } = *self.heading;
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
        let (u, v, w) = (cx * by - cy * bx, ax * cy - ay * cx, bx * ay - by * ax);
        let inside = u.min(v).min(w).simd_ge(0.0) | u.max(v).max(w).simd_le(0.0);
        if !inside.any_true() {
            return;
        }
        // Seen edge on, a triangle gives NaN, which fails the comparisons.
        let area = u + v + w;
        let distances = (u * az + v * bz + w * cz) * self.heading.shear[2] / area;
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
