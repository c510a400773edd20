//! An incremental Delaunay triangulation of a rectangle of columns, in exact integers.
//!
//! Neighbouring columns that are both in it are always joined, so outlines need no constraints.

use super::{Triangle, area};
use glam::{I16Vec2, IVec2};

const NONE: u32 = u32::MAX;

/// Side `n` of triangle `t` is half-edge `4t + n`, and starts at its corner `n`.
pub struct Delaunay {
    pub points: Vec<IVec2>,
    faces: Vec<Face>,
    /// Triangles made or changed since this was last cleared, some more than once.
    pub changed: Vec<u32>,
    /// Triangles whose first side faces the newest point, and may need a flip.
    unchecked: Vec<u32>,
}

/// It holds its place too, so that a test for a flip waits for one read less.
#[derive(Clone, Copy, Default)]
struct Corner {
    point: u32,
    at: I16Vec2,
}

/// The last of each is spare, so that numbers of half-edges part without a division.
#[derive(Clone, Copy, Default)]
struct Face {
    corners: [Corner; 4],
    twins: [u32; 4],
}

/// The corners `[from, to]` of a side, and the half-edge across it.
type Side = ([Corner; 2], u32);

/// The half-edge that follows one in its triangle.
#[inline]
fn next(edge: u32) -> u32 {
    if edge % 4 == 2 { edge - 2 } else { edge + 1 }
}

impl Delaunay {
    pub fn new(last: IVec2) -> Self {
        let points = vec![IVec2::ZERO, last.with_y(0), last, last.with_x(0)];
        let corner = |point: u32| Corner { point, at: points[point as usize].as_i16vec2() };
        let faces = vec![
            Face { corners: [0, 1, 2, 0].map(corner), twins: [NONE, NONE, 4, NONE] },
            Face { corners: [0, 2, 3, 0].map(corner), twins: [2, NONE, NONE, NONE] },
        ];
        Self { points, faces, changed: vec![0, 1], unchecked: Vec::new() }
    }

    /// The number of triangles.
    pub fn count(&self) -> u32 {
        self.faces.len() as u32
    }

    /// The numbers of a triangle's points.
    #[inline]
    pub fn triangle(&self, triangle: u32) -> [u32; 3] {
        let [a, b, c, _] = &self.faces[triangle as usize].corners;
        [a.point, b.point, c.point]
    }

    #[inline]
    pub fn corners(&self, triangle: u32) -> Triangle {
        let [a, b, c, _] = &self.faces[triangle as usize].corners;
        [a.at.as_ivec2(), b.at.as_ivec2(), c.at.as_ivec2()]
    }

    #[inline]
    fn side(&self, edge: u32) -> Side {
        let Face { corners, twins } = &self.faces[edge as usize / 4];
        ([corners[edge as usize % 4], corners[next(edge) as usize % 4]], twins[edge as usize % 4])
    }

    /// For each point, the first half-edge that starts at it.
    pub fn first_spokes(&self) -> Vec<u32> {
        let mut firsts = vec![0; self.points.len()];
        for triangle in (0..self.count()).rev() {
            for (edge, point) in (4 * triangle..).zip(self.triangle(triangle)) {
                firsts[point as usize] = edge;
            }
        }
        firsts
    }

    /// The triangle and the far end of a half-edge, and the next one around its start. The rim has none.
    #[inline]
    pub fn spoke(&self, edge: u32) -> (u32, u32, Option<u32>) {
        let ([_, end], _) = self.side(edge);
        let (_, after) = self.side(next(next(edge)));
        (edge / 4, end.point, (after != NONE).then_some(after))
    }

    /// Adds a point, unless it is there already. The search for it starts at triangle `near`.
    pub fn insert(&mut self, p: IVec2, mut near: u32) {
        let areas = loop {
            let [a, b, c] = self.corners(near);
            let areas = [area(a, b, p), area(b, c, p), area(c, a, p)];
            match areas.iter().position(|&area| area < 0) {
                Some(side) => near = self.faces[near as usize].twins[side] / 4,
                None => break areas,
            }
        };
        if self.corners(near).contains(&p) {
            return;
        }
        let hub = Corner { point: self.points.len() as u32, at: p.as_i16vec2() };
        self.points.push(p);
        let on_side = areas.iter().position(|&area| area == 0);
        let edge = near * 4 + on_side.unwrap_or(0) as u32;
        let [first @ (_, twin), second, third] =
            [self.side(edge), self.side(next(edge)), self.side(next(next(edge)))];
        let new = self.count();
        match on_side {
            None => self.fan(hub, [first, second, third], [near, new, new + 1], true),
            Some(_) if twin == NONE => self.fan(hub, [second, third], [near, new], false),
            Some(_) => self.fan(
                hub,
                [second, third, self.side(next(twin)), self.side(next(next(twin)))],
                [near, twin / 4, new, new + 1],
                true,
            ),
        }
        while let Some(triangle) = self.unchecked.pop() {
            self.flip_if_needed(hub, triangle);
        }
    }

    /// Joins the newest point to a chain of sides, in the triangles `slots`.
    #[inline]
    fn fan<const N: usize>(
        &mut self,
        hub: Corner,
        sides: [Side; N],
        slots: [u32; N],
        is_ring: bool,
    ) {
        self.faces.resize(slots[N - 1] as usize + 1, Face::default());
        for n in 0..N {
            let after = if is_ring || n + 1 < N { slots[(n + 1) % N] * 4 + 2 } else { NONE };
            let before = if is_ring || n > 0 { slots[(n + N - 1) % N] * 4 + 1 } else { NONE };
            self.set(slots[n], sides[n], hub, [after, before]);
        }
    }

    /// Makes `slot` the triangle between a side and the newest point, with these twins of its other sides.
    #[inline(always)]
    fn set(&mut self, slot: u32, ([from, to], twin): Side, hub: Corner, [after, before]: [u32; 2]) {
        self.faces[slot as usize] =
            Face { corners: [from, to, hub, hub], twins: [twin, after, before, NONE] };
        self.link(twin, slot * 4);
        self.changed.push(slot);
        self.unchecked.push(slot);
    }

    /// Gives a half-edge, if there is one, its twin.
    #[inline]
    fn link(&mut self, edge: u32, twin: u32) {
        if edge != NONE {
            self.faces[edge as usize / 4].twins[edge as usize % 4] = twin;
        }
    }

    #[inline]
    fn flip_if_needed(&mut self, hub: Corner, triangle: u32) {
        let Face { corners: [from, to, ..], twins: [twin, after, before, _] } =
            self.faces[triangle as usize];
        if twin == NONE {
            return;
        }
        let first @ ([_, far], _) = self.side(next(twin));
        if needs_flip([from.at, to.at], hub.at, far.at) {
            let second = self.side(next(next(twin)));
            let other = twin / 4;
            self.set(triangle, first, hub, [other * 4 + 2, before]);
            self.set(other, second, hub, [after, triangle * 4 + 1]);
            self.link(after, other * 4 + 1);
        }
    }
}

/// Whether the angles that face a side from its left and its right add up to over 180°, by the sine of their sum.
#[inline]
fn needs_flip([from, to]: [I16Vec2; 2], left: I16Vec2, right: I16Vec2) -> bool {
    let angle = |a: I16Vec2, b: I16Vec2, corner: I16Vec2| {
        let a = a.as_i64vec2() - corner.as_i64vec2();
        let b = b.as_i64vec2() - corner.as_i64vec2();
        (a.perp_dot(b), a.dot(b))
    };
    let (sin_left, cos_left) = angle(from, to, left);
    let (sin_right, cos_right) = angle(to, from, right);
    sin_left * cos_right + cos_left * sin_right < 0
}
