//! Removes the stray pixels that tracing leaves. Only colours change.

use super::palette::{lab, rgb};
use super::sketch::{CORNERS, Mark, SIDES, Sketch};

/// A lone pixel that is this far in Oklab from all round it is a detail, such as an eye.
const DETAIL: f32 = 0.3;

/// Gives each pixel that has no neighbour of its colour that of the neighbour most like it.
pub fn gather(sketch: &mut Sketch) {
    for at in 0..sketch.marks.values.len() {
        let (mark, own) = (sketch.marks.values[at], sketch.color(at));
        if mark == Mark::Other {
            continue;
        }
        let around = || sketch.around(at, SIDES).chain(sketch.around(at, CORNERS));
        if around().any(|other| sketch.color(other) == own) {
            continue;
        }
        let is_alike = |&other: &usize| {
            std::mem::discriminant(&sketch.marks.values[other]) == std::mem::discriminant(&mark)
        };
        let colors = around().filter(is_alike).map(|other| sketch.color(other));
        let gaps = colors.map(|color| (lab(rgb(color)).distance(lab(rgb(own))), color));
        if let Some((..DETAIL, color)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
            sketch.set_color(at, color);
        }
    }
}

/// Holds still each pixel that would blink: it has another colour for one frame, and at most one beside it does.
pub fn steady(frames: &mut [Sketch], loops: bool) {
    let count = frames.len();
    let inner = if loops { 0..count } else { 1..count - 1 };
    for number in inner.filter(|_| count > 3) {
        let [before, own, after] = [count - 1, 0, 1].map(|step| &frames[(number + step) % count]);
        let blinks = |&at: &usize| {
            [before, own, after].iter().all(|frame| frame.is_surface(at))
                && before.color(at) == after.color(at)
                && before.color(at) != own.color(at)
        };
        let is_alone = |&at: &usize| own.around(at, SIDES).filter(blinks).count() <= 1;
        let held: Vec<_> = (0..own.marks.values.len())
            .filter(blinks)
            .filter(is_alone)
            .map(|at| (at, before.color(at)))
            .collect();
        held.into_iter().for_each(|(at, color)| frames[number].set_color(at, color));
    }
}
