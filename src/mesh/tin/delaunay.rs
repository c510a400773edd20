//! An incremental Delaunay triangulation of a rectangle of columns, in exact integers.
//!
//! Neighbouring columns that are both in it are always joined, so outlines need no constraints.

use super::{Triangle, area};
use glam::IVec2;

const NONE: u32 = u32::MAX;

/// Side `n` of triangle `t` is half-edge `3t + n`, and starts at its corner `n`.
pub struct Delaunay {
    pub points: Vec<IVec2>,
    pub triangles: Vec<[u32; 3]>,
    twins: Vec<u32>,
    /// Triangles made or changed since this was last cleared, some more than once.
    pub changed: Vec<u32>,
    /// Sides that face the newest point and may need a flip.
    unchecked: Vec<u32>,
}

/// The corners `[from, to]` of a side, and the half-edge across it.
type Side = ([u32; 2], u32);

impl Delaunay {
    pub fn new(last: IVec2) -> Self {
        let points = vec![IVec2::ZERO, last.with_y(0), last, last.with_x(0)];
        let twins = vec![NONE, NONE, 3, 2, NONE, NONE];
        Self {
            points,
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            twins,
            changed: vec![0, 1],
            unchecked: Vec::new(),
        }
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> Triangle {
        let [a, b, c] = self.triangles[triangle as usize];
        [self.points[a as usize], self.points[b as usize], self.points[c as usize]]
    }

    /// The side `turn` places after a half-edge, in its triangle.
    #[inline]
    fn side(&self, edge: u32, turn: u32) -> Side {
        let triangle = edge as usize / 3;
        let n = (edge + turn) as usize % 3;
        (
            [self.triangles[triangle][n], self.triangles[triangle][(n + 1) % 3]],
            self.twins[triangle * 3 + n],
        )
    }

    /// Adds a point, unless it is there already. The search for it starts at triangle `near`.
    pub fn insert(&mut self, p: IVec2, mut near: u32) {
        let areas = loop {
            let [a, b, c] = self.corners(near);
            let areas = [area(a, b, p), area(b, c, p), area(c, a, p)];
            match areas.iter().position(|&area| area < 0) {
                Some(side) => near = self.twins[near as usize * 3 + side] / 3,
                None => break areas,
            }
        };
        if self.corners(near).contains(&p) {
            return;
        }
        self.points.push(p);
        let on_side = areas.iter().position(|&area| area == 0);
        let edge = near * 3 + on_side.unwrap_or(0) as u32;
        let own = [0, 1, 2].map(|turn| self.side(edge, turn));
        let twin = self.twins[edge as usize];
        let new = self.triangles.len() as u32;
        match on_side {
            None => self.fan(&own, &[near, new, new + 1], true),
            Some(_) if twin == NONE => self.fan(&own[1..], &[near, new], false),
            Some(_) => self.fan(
                &[own[1], own[2], self.side(twin, 1), self.side(twin, 2)],
                &[near, twin / 3, new, new + 1],
                true,
            ),
        }
        while let Some(edge) = self.unchecked.pop() {
            self.flip_if_needed(edge);
        }
    }

    /// Joins the newest point to a chain of sides, in the triangles `slots`.
    fn fan(&mut self, sides: &[Side], slots: &[u32], is_ring: bool) {
        self.triangles.resize(slots[slots.len() - 1] as usize + 1, [0; 3]);
        self.twins.resize(self.triangles.len() * 3, NONE);
        for (&side, &slot) in sides.iter().zip(slots) {
            self.set(slot, side);
        }
        for pair in slots.windows(2) {
            self.link(pair[0] * 3 + 1, pair[1] * 3 + 2);
        }
        let after_last = slots[slots.len() - 1] * 3 + 1;
        let before_first = slots[0] * 3 + 2;
        self.link(after_last, if is_ring { before_first } else { NONE });
        self.link(before_first, if is_ring { after_last } else { NONE });
    }

    /// Makes `slot` the triangle between a side and the newest point.
    #[inline]
    fn set(&mut self, slot: u32, ([from, to], twin): Side) {
        self.triangles[slot as usize] = [from, to, self.points.len() as u32 - 1];
        self.link(slot * 3, twin);
        self.changed.push(slot);
        self.unchecked.push(slot * 3);
    }

    #[inline]
    fn link(&mut self, edge: u32, twin: u32) {
        self.twins[edge as usize] = twin;
        if twin != NONE {
            self.twins[twin as usize] = edge;
        }
    }

    #[inline]
    fn flip_if_needed(&mut self, edge: u32) {
        let twin = self.twins[edge as usize];
        if twin == NONE {
            return;
        }
        let first = self.side(twin, 1);
        let second = self.side(twin, 2);
        if in_circle(self.corners(edge / 3), self.points[first.0[1] as usize]) {
            let after = self.twins[edge as usize + 1];
            self.set(edge / 3, first);
            self.set(twin / 3, second);
            self.link(edge + 1, twin / 3 * 3 + 2);
            self.link(twin / 3 * 3 + 1, after);
        }
    }
}

#[inline]
fn in_circle([a, b, c]: Triangle, p: IVec2) -> bool {
    let a = (a - p).as_i64vec2();
    let b = (b - p).as_i64vec2();
    let c = (c - p).as_i64vec2();
    a.length_squared() * b.perp_dot(c)
        + b.length_squared() * c.perp_dot(a)
        + c.length_squared() * a.perp_dot(b)
        > 0
}
