//! The way that water takes down a heightmap. A pixel has eight neighbours.

use crate::base::math::ordered;
use crate::base::raster::Sparse;
use crate::terrain::field::Ground;
use anyhow::{Result, ensure};
use glam::{DVec2, IVec2};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The straight ones come first, so that a way over flat ground is straight too.
pub const STEPS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];
/// The most pixels that one body of water may spread over.
const MOST_PIXELS: usize = 300_000_000;

pub fn place_of(ground: &Ground, pixel: IVec2) -> DVec2 {
    pixel.as_dvec2() * ground.pixel_size
}

pub fn pixel_near(ground: &Ground, place: DVec2) -> IVec2 {
    ground.pixels().nearest((place / ground.pixel_size).round().as_ivec2())
}

/// Whether water leaves the level there: over the rim, or down a hole.
#[inline]
pub fn is_outlet(ground: &Ground, pixel: IVec2) -> bool {
    !ground.pixels().grown(-1).contains(pixel) || ground.is_hole_at(place_of(ground, pixel))
}

pub fn check_size<T: Copy>(reached: &Sparse<T>) -> Result<()> {
    ensure!(
        reached.held() <= MOST_PIXELS,
        "spreads over more than {MOST_PIXELS} pixels; use a coarser heightmap, or a part of this one"
    );
    Ok(())
}

/// The pixels from one down to an outlet, or to the first that `is_end`. It leaves each pit over its lowest pass.
pub fn way_down(
    ground: &Ground,
    from: IVec2,
    is_end: impl Fn(IVec2) -> bool,
) -> Result<Vec<IVec2>> {
    let is_end = |at: IVec2| is_outlet(ground, at) || is_end(at);
    let mut way = vec![from];
    // How far the steps so far have fallen short of the line of steepest descent, in pixels.
    let mut owed = DVec2::ZERO;
    while let Some(&at) = way.last().filter(|&&at| !is_end(at)) {
        let slope = ground.slope_over(place_of(ground, at), ground.pixel_size.max_element());
        let downhill = -slope.as_dvec2() / ground.pixel_size;
        let wanted = downhill / downhill.abs().max_element().max(f64::MIN_POSITIVE) + owed;
        let miss = |step: &IVec2| step.as_dvec2().distance_squared(wanted);
        let lower =
            STEPS.into_iter().filter(|&step| ground.height_of(at + step) < ground.height_of(at));
        match lower.min_by(|a, b| miss(a).total_cmp(&miss(b))) {
            Some(step) => {
                owed = (wanted - step.as_dvec2()).clamp_length_max(0.7);
                way.push(at + step);
            }
            None => way.extend(way_out(ground, at, is_end)?),
        }
    }
    Ok(way)
}

/// The pixels from a pit to lower ground, or to an end. It is found by flooding the lowest ground first, as in
/// Barnes, Lehman and Mulla, "Priority-Flood" (2014).
fn way_out(ground: &Ground, pit: IVec2, is_end: impl Fn(IVec2) -> bool) -> Result<Vec<IVec2>> {
    const UNREACHED: u8 = u8::MAX;
    let mut steps = Sparse::new(UNREACHED);
    *steps.get_mut(pit) = 0;
    let mut shore = BinaryHeap::new();
    let mut at = pit;
    let mut count = 0u32;
    while ground.height_of(at) >= ground.height_of(pit) && !is_end(at) {
        for (number, next) in (0..).zip(STEPS.map(|step| at + step)) {
            let step = steps.get_mut(next);
            if *step == UNREACHED {
                *step = number;
                count += 1;
                shore.push(Reverse((
                    ordered(ground.height_of(next).into()),
                    count,
                    next.to_array(),
                )));
            }
        }
        check_size(&steps)?;
        let Some(Reverse((.., next))) = shore.pop() else { break };
        at = next.into();
    }
    let back = std::iter::successors(Some(at), |&at| Some(at - STEPS[usize::from(steps.get(at))]));
    let mut way: Vec<_> = back.take_while(|&at| at != pit).collect();
    way.reverse();
    Ok(way)
}
