//! Signs that a heightmap is not what its maker meant.

use super::{Raster, Tally};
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
    let values = &raster.values;
    let across = values.chunks(raster.width).flat_map(|row| row.iter().zip(&row[1..]));
    let pairs = across.chain(values.iter().zip(&values[raster.width..]));
    pairs.map(|(a, b)| (a - b).abs()).filter(|&step| step > 0.0).reduce(f32::min)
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
