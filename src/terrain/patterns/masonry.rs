//! Courses of rough-faced blocks, in mortar.

use super::Texel;
use super::periodic::{fractal, noise, random_vector, warped};
use crate::base::math::{Seed, floor_to_int, smoothstep, square};
use glam::{Vec2, Vec3};

const COURSES: i32 = 13;
/// Half of a joint, and the bevel beside it, as shares of the pattern's side.
const MORTAR: f32 = 0.0014;
const BEVEL: f32 = 0.006;

/// One of `count` uneven parts of a side that repeats.
struct Block {
    seed: Seed,
    /// From its middle to the place.
    offset: f32,
    /// From the place to its nearer end.
    margin: f32,
}

fn part(seed: Seed, place: f32, count: i32) -> Block {
    let own = |number: i32| seed.with(number.rem_euclid(count).into());
    let start = |number: i32| (number as f32 + 0.55 * own(number).unit()) / count as f32;
    let guess = floor_to_int((place * count as f32).into());
    let number = guess - i32::from(place < start(guess));
    let [from, to] = [start(number), start(number + 1)];
    Block {
        seed: own(number).with(1),
        offset: place - (from + to) / 2.0,
        margin: (place - from).min(to - place),
    }
}

pub fn texel(place: Vec2) -> Texel {
    let bent = warped(3, warped(1, place, [14, 14], 0.0022), [70, 70], 0.0011);
    let course = part(Seed::new(5), bent.y, COURSES);
    let block = part(course.seed, bent.x + course.seed.unit(), 6 + (course.seed.bits() % 3) as i32);
    // Corners are worn round.
    let inset =
        (Vec2::splat(BEVEL + MORTAR) - Vec2::new(block.margin, course.margin)).max(Vec2::ZERO);
    let margin = BEVEL - inset.length();
    let is_stone = smoothstep(-0.0006, 0.0008, margin);
    let rise = 1.0 - square(1.0 - (margin / BEVEL).max(0.0));

    let tilt = random_vector(block.seed).dot(Vec2::new(block.offset, course.offset));
    let face = fractal(6, place + 0.3 * block.seed.unit(), [26, 34], 3, 0.55);
    let grain = noise(7, place, [280, 280]);
    let stains = fractal(8, place, [16, 5], 2, 0.6);
    let [tone, warmth] = random_vector(block.seed.with(2)).to_array();
    let stone = Vec3::new(1.0 + 0.07 * warmth, 1.0, 1.0 - 0.11 * warmth)
        * (1.0 + 0.24 * tone + 0.17 * face)
        * (0.8 + 0.2 * rise);
    Texel {
        height: rise * (0.026 + 0.3 * tilt + 0.016 * face) + 0.0016 * grain,
        shade: Vec3::splat(0.42).lerp(stone, is_stone) * (1.0 + 0.13 * grain + 0.12 * stains),
        roughness: 1.0 - is_stone * (0.1 + 0.06 * tone),
    }
}
