//! Pixels without a value, held as NaN: finding them and filling them.

use super::{Raster, Tally, memory};
use anyhow::Result;

/// What survey tools write for "no value", in the order in which they are peeled off.
const SENTINELS: [f32; 9] =
    [-999_999.0, -99_999.0, -32_768.0, -32_767.0, -10_000.0, -9999.0, 65_535.0, 32_767.0, 9999.0];
/// A sentinel is a real value unless all the others are at least this far from it.
const ISOLATION: f32 = 900.0;
/// Beyond this lie only infinities and the extremes of number types.
const LARGEST: f32 = 1e9;

pub fn mark(raster: &mut Raster<f32>, void: f32) {
    for value in &mut raster.values {
        *value = if *value == void { f32::NAN } else { *value };
    }
}

/// Makes voids of values that can only be sentinels, and returns those values.
pub fn mark_sentinels(raster: &mut Raster<f32>) -> Vec<f32> {
    let mut found = Vec::new();
    let (mut low, mut high) = raster.range();
    if low < -LARGEST || high > LARGEST {
        found.push(if low < -LARGEST { low } else { high });
        raster
            .values
            .iter_mut()
            .filter(|value| value.abs() > LARGEST)
            .for_each(|value| *value = f32::NAN);
        (low, high) = raster.range();
    }
    for sentinel in SENTINELS {
        let is_extreme = sentinel == if sentinel < 0.0 { low } else { high };
        let is_near = |&value: &f32| value != sentinel && (value - sentinel).abs() < ISOLATION;
        // A high one could be a plateau of a map that uses its type's whole range.
        let is_beyond_earth = |&value: &f32| value != sentinel && value > 9000.0;
        if is_extreme
            && (sentinel < 0.0 || (low < high && !raster.values.iter().any(is_beyond_earth)))
            && !raster.values.iter().any(is_near)
        {
            mark(raster, sentinel);
            found.push(sentinel);
            (low, high) = raster.range();
        }
    }
    found
}

pub fn tally(raster: &Raster<f32>) -> Option<Tally> {
    let count = raster.values.iter().filter(|value| value.is_nan()).count();
    let first = (count > 0).then(|| raster.values.iter().position(|value| value.is_nan()))??;
    Some(Tally { count, first: (first % raster.width, first / raster.width) })
}

/// Stretches a membrane over the voids, coarse to fine. Other pixels keep their values, and no
/// filled one leaves their range.
pub fn fill(raster: &mut Raster<f32>) -> Result<()> {
    const SWEEPS: usize = 24;
    let width = raster.width;
    let count = tally(raster).map_or(0, |tally| tally.count);
    if count == 0 || count == raster.values.len() {
        return Ok(());
    }
    let mut voids = memory::zeroed::<u32>(count)?;
    let found = (0..).zip(&raster.values).filter(|(_, value)| value.is_nan());
    voids.iter_mut().zip(found).for_each(|(void, (index, _))| *void = index);
    let places = || voids.iter().map(|&index| (index as usize % width, index as usize / width));
    let mut coarse = halved(raster)?;
    fill(&mut coarse)?;
    for (x, y) in places() {
        raster[(x, y)] = coarse.bilinear(x as f64 / 2.0 - 0.25, y as f64 / 2.0 - 0.25);
    }
    for _ in 0..SWEEPS {
        for (x, y) in places() {
            let near = |dx, dy| raster.clamped(x as isize + dx, y as isize + dy);
            raster[(x, y)] = ((near(-1, 0) + near(1, 0)) + (near(0, -1) + near(0, 1))) / 4.0;
        }
    }
    Ok(())
}

/// The mean of each 2 x 2 block's values, or a void where it has none.
fn halved(raster: &Raster<f32>) -> Result<Raster<f32>> {
    let width = raster.width.div_ceil(2);
    let mut coarse = Raster::try_zeroed(width, raster.height.div_ceil(2))?;
    for (index, mean) in coarse.values.iter_mut().enumerate() {
        let x = index % width;
        let y = index / width;
        let block = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| raster.clamped(2 * x as isize + dx, 2 * y as isize + dy));
        let known = block.iter().filter(|value| !value.is_nan());
        *mean = known.clone().sum::<f32>() / known.count() as f32;
    }
    Ok(coarse)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_void_in_a_slope_is_filled_with_the_slope() {
        let slope = Raster::from_fn(64, 50, |x, y| x as f32 + 0.5 * y as f32);
        let is_void = |x, y| (11..40).contains(&x) && (9..31).contains(&y);
        let mut filled =
            Raster::from_fn(64, 50, |x, y| if is_void(x, y) { f32::NAN } else { slope[(x, y)] });
        assert_eq!(tally(&filled), Some(Tally { count: 29 * 22, first: (11, 9) }));
        fill(&mut filled).unwrap();
        assert!(filled.values.iter().zip(&slope.values).all(|(a, b)| (a - b).abs() < 0.25));
    }

    #[test]
    fn a_trench_as_deep_as_a_sentinel_is_not_a_void() {
        let sentinels = |values: [f32; 3]| {
            mark_sentinels(&mut Raster { width: 3, height: 1, values: values.into() })
        };
        assert!(sentinels([-9999.0, -9950.0, -9000.0]).is_empty());
        assert_eq!(sentinels([-9999.0, -32_768.0, 12.0]), [-32_768.0, -9999.0]);
    }
}
