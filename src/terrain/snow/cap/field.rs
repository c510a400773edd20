//! The blurred distance to a set of balls, sampled only in the blocks that they reach.

use super::depth::Ball;
use glam::{IVec3, Vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Units between the points of the field.
pub const CELL: f32 = 0.25;
/// Cells along the side of a block.
pub const BLOCK: i32 = 32;
/// Points beyond each side of a block: two that are read, and two more that the blur spoils.
const APRON: i32 = 4;
const SIDE: i32 = BLOCK + 2 * APRON + 1;
/// Distances are kept up to this many units.
const BAND: f32 = 0.5;
/// Units behind its face at which a ball is cut off, so that it does not show under a thin roof.
const ROOT: f32 = 0.4;

/// A point's value depends only on its place, so blocks agree where they overlap.
pub struct Block {
    /// Its lowest point but for the apron.
    pub first: IVec3,
    values: Vec<f32>,
}

/// The lowest and highest point that a ball changes.
fn reach(ball: &Ball) -> [IVec3; 2] {
    let half = ball.radius + BAND;
    [
        ((ball.center - half) / CELL).ceil().as_ivec3(),
        ((ball.center + half) / CELL).floor().as_ivec3(),
    ]
}

fn points([min, max]: [IVec3; 2]) -> impl Iterator<Item = IVec3> {
    let rows = (min.z..=max.z).flat_map(move |z| (min.y..=max.y).map(move |y| (y, z)));
    rows.flat_map(move |(y, z)| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
}

/// What `work` makes of each block, in a fixed order.
pub fn map_blocks<T: Send>(balls: &[Ball], work: impl Fn(&Block) -> T + Sync) -> Vec<T> {
    let mut blocks = BTreeMap::<[i32; 3], Vec<&Ball>>::new();
    for ball in balls {
        let [min, max] = reach(ball);
        let touched =
            [min - APRON - 1, max + APRON].map(|point| point.div_euclid(IVec3::splat(BLOCK)));
        points(touched).for_each(|block| blocks.entry(block.to_array()).or_default().push(ball));
    }
    blocks
        .par_iter()
        .map(|(&block, balls)| work(&Block::new(IVec3::from(block) * BLOCK, balls)))
        .collect()
}

impl Block {
    fn new(first: IVec3, balls: &[&Ball]) -> Self {
        let mut block = Self { first, values: vec![BAND; SIDE.pow(3) as usize] };
        balls.iter().for_each(|ball| block.add(ball));
        let mut blurred = block.values.clone();
        for stride in [1, SIDE, SIDE * SIDE].map(|stride| stride as usize).repeat(2) {
            let triples =
                block.values.iter().zip(&block.values[stride..]).zip(&block.values[2 * stride..]);
            for (out, ((before, here), after)) in blurred[stride..].iter_mut().zip(triples) {
                *out = 0.25 * (before + after) + 0.5 * here;
            }
            std::mem::swap(&mut block.values, &mut blurred);
        }
        block
    }

    fn add(&mut self, ball: &Ball) {
        let [min, max] = reach(ball);
        let min = min.max(self.first - APRON);
        let max = max.min(self.first + BLOCK + APRON);
        for start in points([min, max.with_x(min.x.min(max.x))]) {
            let first = self.index(start);
            let from_center = start.as_vec3() * CELL - ball.center;
            let across = from_center.y * from_center.y + from_center.z * from_center.z;
            let height = (start.as_vec3().with_x(0.0) * CELL - ball.position).dot(ball.normal);
            for (x, value) in
                (min.x..).zip(&mut self.values[first..=first + (max.x - min.x) as usize])
            {
                let x = x as f32 * CELL;
                let outside =
                    ((x - ball.center.x) * (x - ball.center.x) + across).sqrt() - ball.radius;
                let behind = -(height + x * ball.normal.x) - ROOT;
                let distance = if outside > behind { outside } else { behind };
                *value = if distance < *value { distance } else { *value };
            }
        }
    }

    #[inline]
    fn index(&self, point: IVec3) -> usize {
        (point - self.first + APRON).dot(IVec3::new(1, SIDE, SIDE * SIDE)) as usize
    }

    /// Right up to two points beyond the block.
    #[inline]
    pub fn value(&self, point: IVec3) -> f32 {
        self.values[self.index(point)]
    }

    pub fn gradient(&self, point: IVec3) -> Vec3 {
        Vec3::from(IVec3::AXES.map(|step| self.value(point + step) - self.value(point - step)))
    }

    /// The points that are its own.
    pub fn points(&self) -> impl Iterator<Item = IVec3> {
        points([self.first, self.first + BLOCK - 1])
    }
}
