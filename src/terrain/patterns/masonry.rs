//! Courses of rough-faced blocks, in mortar.

use super::Texel;
use super::periodic::{Hash, fractal, length, noise, warped, whole_part, wrap};
use crate::base::math::{smoothstep, square};
use glam::{Vec2, Vec3};

const COURSES: i32 = 13;
/// Half of a joint, and the bevel beside it, as shares of the pattern's side.
const MORTAR: f32 = 0.0014;
const BEVEL: f32 = 0.006;

/// One of `count` uneven parts of a side that repeats.
struct Block {
    hash: Hash,
    /// From its middle to the place.
    offset: f32,
    /// From the place to its nearer end.
    margin: f32,
}

#[inline(always)]
fn hash_of(hash: Hash, number: i32, count: i32) -> Hash {
    hash.with(wrap(wrap(number, count), count))
}

#[inline(always)]
fn start(hash: Hash, number: i32, count: i32) -> f32 {
    (number as f32 + 0.55 * hash_of(hash, number, count).unit()) / count as f32
}

#[inline(always)]
fn part(hash: Hash, place: f32, count: i32) -> Block {
    let guess = whole_part(place * count as f32);
    let number = guess.wrapping_sub(i32::from(place < start(hash, guess, count)));
    let [from, to] = [start(hash, number, count), start(hash, number.wrapping_add(1), count)];
    Block {
        hash: hash_of(hash, number, count).with(1),
        offset: place - (from + to) / 2.0,
        margin: (place - from).min(to - place),
    }
}

#[inline(always)]
pub fn texel(place: Vec2) -> Texel {
    let bent = warped(3, warped(1, place, [14, 14], 0.0022), [70, 70], 0.0011);
    let course = part(Hash(5), bent.y, COURSES);
    let block = part(
        course.hash,
        bent.x + course.hash.unit(),
        whole_part(3.0 * course.hash.with(3).unit()).wrapping_add(6),
    );
    // Corners are worn round.
    let inset =
        (Vec2::splat(BEVEL + MORTAR) - Vec2::new(block.margin, course.margin)).max(Vec2::ZERO);
    let margin = BEVEL - length(inset);
    let is_stone = smoothstep(-0.0006, 0.0008, margin);
    let rise = 1.0 - square(1.0 - (margin / BEVEL).max(0.0));

    let tilt = block.hash.vector().dot(Vec2::new(block.offset, course.offset));
    let face = fractal(6, place + 0.3 * block.hash.unit(), [26, 34], 3, 0.55);
    let grain = noise(7, place, [280, 280]);
    let stains = fractal(8, place, [16, 5], 2, 0.6);
    let [tone, warmth] = block.hash.with(2).vector().to_array();
    let stone = Vec3::new(1.0 + 0.07 * warmth, 1.0, 1.0 - 0.11 * warmth)
        * (1.0 + 0.24 * tone + 0.17 * face)
        * (0.8 + 0.2 * rise);
    Texel {
        height: rise * (0.026 + 0.3 * tilt + 0.016 * face) + 0.0016 * grain,
        shade: Vec3::splat(0.42).lerp(stone, is_stone) * (1.0 + 0.13 * grain + 0.12 * stains),
        roughness: 1.0 - is_stone * (0.1 + 0.06 * tone),
    }
}
