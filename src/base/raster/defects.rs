//! Signs that a heightmap is not what its maker meant.

use super::{Raster, Tally};
use glam::DVec2;
use rayon::prelude::*;

/// A lone pixel stands out from its neighbours by this many times their own spread.
const LONELINESS: f32 = 3.0;

/// Pixels that stand over `least` above all their neighbours, and those as far below.
pub fn spikes_and_pits(heights: &Raster<f32>, least: f32) -> [Option<Tally>; 2] {
    let in_row = |y: usize| {
        let row = heights.row(y);
        // A lone pixel makes a large step in its row. Most rows have none, and this test vectorises.
        let steps = row.iter().zip(&row[1..]).map(|(a, b)| (a - b).abs() > least);
        let columns = if steps.fold(false, |any, is_large| any | is_large) { row.len() } else { 0 };
        let is_suspect = move |&x: &usize| {
            let [west, east] =
                [x.wrapping_sub(1), x + 1].map(|at| row.get(at).map(|near| row[x] - near));
            let [west, east] = [west.or(east), east.or(west)].map(|rise| rise.unwrap_or(0.0));
            west.min(east) > least || west.max(east) < -least
        };
        (0..columns)
            .filter(is_suspect)
            .filter_map(move |x| Some((is_spike(heights, (x, y), least)?, (x, y))))
    };
    let lone: Vec<_> = (0..heights.height).into_par_iter().flat_map_iter(in_row).collect();
    [true, false].map(|wanted| {
        Tally::of(lone.iter().filter(|(is_spike, _)| *is_spike == wanted).map(|lone| lone.1))
    })
}

/// `true` for a spike, `false` for a pit, and `None` for a pixel that is neither.
fn is_spike(heights: &Raster<f32>, (x, y): (usize, usize), least: f32) -> Option<bool> {
    let around = |at: usize, size: usize| at.saturating_sub(1)..(at + 2).min(size);
    let mut low = f32::INFINITY;
    let mut high = f32::NEG_INFINITY;
    for row in around(y, heights.height) {
        for column in around(x, heights.width).filter(|&column| (column, row) != (x, y)) {
            low = low.min(heights[(column, row)]);
            high = high.max(heights[(column, row)]);
        }
    }
    let here = heights[(x, y)];
    let margin = least.max(LONELINESS * (high - low));
    (here > high + margin || here < low - margin).then_some(here > high)
}

/// Each pixel of a few dozen rows, spread evenly, with its neighbours to the east and south.
fn some_corners(heights: &Raster<f32>) -> impl Iterator<Item = [f32; 3]> {
    (0..heights.height - 1).step_by(heights.height.div_ceil(64)).flat_map(|y| {
        let pairs = heights.row(y).windows(2).zip(heights.row(y + 1));
        pairs.map(|(pair, &south)| [pair[0], pair[1], south])
    })
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// The median rise over run.
pub fn typical_slope(heights: &Raster<f32>, pixel_size: DVec2) -> f32 {
    let slope = |[here, east, south]: [f32; 3]| {
        (glam::Vec2::new(east - here, south - here) / pixel_size.as_vec2()).length()
    };
    median(some_corners(heights).map(slope).collect()).unwrap_or(0.0)
}

/// Zeros that reach the edge and lie across a cliff from the ground.
pub struct ZeroBorder {
    pub zeros: Tally,
    /// The cliff's mean height, and the least step anywhere along the zeros.
    pub mean: f32,
    pub lowest: f32,
}

/// Finds one whose cliff is mostly over `least`.
pub fn zero_border(heights: &Raster<f32>, least: f32) -> Option<ZeroBorder> {
    /// The cliff is this many times the mean step of the ground.
    const ABRUPTNESS: f32 = 8.0;
    let Raster { width, height, ref values } = *heights;
    if width.min(height) < 2 {
        return None;
    }
    let sides = (1..height - 1).flat_map(|y| [&heights[(0, y)], &heights[(width - 1, y)]]);
    let rim = heights.row(0).iter().chain(heights.row(height - 1)).chain(sides);
    // One or two are lone pits.
    if rim.filter(|&&value| value == 0.0).count() < 3 {
        return None;
    }
    let ground = some_corners(heights).filter(|near| near.iter().all(|value| value.abs() > 0.0));
    let steps: Vec<f32> =
        ground.map(|[here, east, south]| (east - here).abs().max((south - here).abs())).collect();
    // Flat tiers on black were drawn that way.
    if steps.iter().filter(|&&step| step > 0.0).count() * 5 <= steps.len() {
        return None;
    }
    let least = least.max(ABRUPTNESS * steps.iter().sum::<f32>() / steps.len() as f32);
    let mut cliffs = 0usize;
    let mut shores = 0;
    let mut total = 0.0;
    let mut lowest = f32::INFINITY;
    for (a, b) in neighbours(heights).filter(|&(a, b)| (a == 0.0) != (b == 0.0)) {
        let drop = (a - b).abs();
        lowest = lowest.min(drop);
        if drop > least {
            cliffs += 1;
            total += f64::from(drop);
        } else if drop <= least {
            shores += 1;
        }
    }
    let zeros = (0..values.len()).filter(|&index| values[index] == 0.0);
    let tally = || Tally::of(zeros.map(|index| (index % width, index / width)));
    let zeros = (cliffs > 3 * shores).then(tally)??;
    Some(ZeroBorder { zeros, mean: (total / cliffs as f64) as f32, lowest })
}

/// Every two pixels that share a side.
fn neighbours(raster: &Raster<f32>) -> impl Iterator<Item = (f32, f32)> {
    let values = &raster.values;
    let across = values.chunks(raster.width).flat_map(|row| row.iter().zip(&row[1..]));
    across.chain(values.iter().zip(&values[raster.width..])).map(|(&a, &b)| (a, b))
}

/// The step of 8-bit values that were saved in 16 bits, if these are such.
pub fn widened_step(values: &Raster<f32>) -> Option<f32> {
    [257, 256].into_iter().find_map(|step: u16| {
        let is_multiple = |&value: &f32| (value as u16).is_multiple_of(step);
        (values.values.iter().all(is_multiple) && smallest_step(values) == Some(step.into()))
            .then_some(step.into())
    })
}

/// The least difference between two unequal neighbours; `None` on a flat raster.
pub fn smallest_step(raster: &Raster<f32>) -> Option<f32> {
    neighbours(raster).map(|(a, b)| (a - b).abs()).filter(|&step| step > 0.0).reduce(f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lone_pixels_are_found_but_peaks_and_cliffs_are_not() {
        let mut heights = Raster::from_fn(40, 20, |x, y| {
            if x > 25 { 200.0 } else { -5.0 * (x.abs_diff(9) + y.abs_diff(9)) as f32 }
        });
        assert_eq!(spikes_and_pits(&heights, 1.0), [None, None]);
        heights[(39, 0)] = 260.0;
        heights[(30, 7)] = 300.0;
        heights[(33, 12)] = 0.0;
        let expected = [Tally { count: 2, first: (39, 0) }, Tally { count: 1, first: (33, 12) }];
        assert_eq!(spikes_and_pits(&heights, 1.0), expected.map(Some));
    }
}
