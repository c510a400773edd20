//! Removing the terraces that rounding leaves.

use super::Raster;
use anyhow::Result;
use rayon::prelude::*;

/// How far each pass reaches, in pixels. The first ones tilt wide terraces; the last ones polish.
const REACHES: [usize; 20] = [8, 8, 6, 5, 4, 4, 3, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1];

/// Blurs again and again, holding each pixel within half a `level` of where it started, which is
/// where its true value lay before rounding.
pub fn remove_terraces(rounded: &Raster<f32>, step: f32) -> Result<Raster<f32>> {
    let width = rounded.width;
    let height = rounded.height;
    let mut current = rounded.try_map(|value| value)?;
    let mut next = Raster::try_zeroed(width, height)?;
    for reach in REACHES {
        // Reaching equally far both ways keeps a slope's tilt at the edges.
        let within = |at: usize, size: usize| reach.min(at).min(size - 1 - at);
        next.values.par_chunks_mut(width).enumerate().for_each(|(y, out)| {
            let dy = within(y, height);
            let [north, here, south] = [y - dy, y, y + dy].map(|y| current.row(y));
            for (x, (out, start)) in out.iter_mut().zip(rounded.row(y)).enumerate() {
                let dx = within(x, width);
                let pull = (here[x - dx] + here[x + dx]) + (north[x] + south[x]) - 4.0 * here[x];
                *out = (here[x] + pull * 0.2).max(start - step / 2.0).min(start + step / 2.0);
            }
        });
        std::mem::swap(&mut current, &mut next);
    }
    Ok(current)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_slope_comes_back_within_half_a_level() {
        let slope = |x: usize, y: usize| x as f32 * 0.07 + y as f32 * 0.03;
        let rounded = Raster::from_fn(80, 80, |x, y| slope(x, y).round());
        let smooth = remove_terraces(&rounded, 1.0).unwrap();
        assert!(smooth.values.iter().zip(&rounded.values).all(|(a, b)| (a - b).abs() <= 0.5));
        assert!((15..65).all(|x| (smooth[(x, 40)] - slope(x, 40)).abs() < 0.05));
    }
}
