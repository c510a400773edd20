//! Warnings about ground that can be baked, but is probably not what was meant.

use crate::base::raster::{Raster, defects};
use glam::DVec2;

/// Ground is nearly flat if its relief is under this share of its longer side.
const FLAT: f64 = 1e-3;
/// Ground is unlike any terrain if half of it has this rise over run (72°), or if its relief is this
/// many times its longer side.
const STEEP: f64 = 3.0;
/// Metres. Wider ground is unlike any level.
const WIDE: f64 = 1e6;

/// `step_height` is the height of one stored step, in metres.
pub fn of_ground(
    heights: &Raster<f32>,
    range: (f32, f32),
    pixel_size: DVec2,
    step_height: f64,
) -> Vec<String> {
    let mut warnings = Vec::new();
    // Anything gentler than 45°, or within a few steps of rounding, could be real ground.
    let least = pixel_size.max_element().max(4.0 * step_height);
    let lone = defects::spikes_and_pits(heights, least as f32);
    for (tally, noun) in lone.into_iter().zip(["lone spike", "lone pit"]) {
        warnings.extend(tally.map(|tally| {
            format!(
                "the heightmap has {}; repair the file, or set heightmap.nodata if that value means a void",
                tally.describe(noun)
            )
        }));
    }
    let relief = f64::from(range.1 - range.0);
    let side = (DVec2::new((heights.width - 1) as f64, (heights.height - 1) as f64) * pixel_size)
        .max_element();
    if relief < side * FLAT {
        warnings.push(format!(
            "the ground is nearly flat: it rises {relief:.3} m in {side:.0} m; check heightmap.range and heightmap.pixel_size, or set heightmap.exaggerate"
        ));
    }
    let slope = f64::from(defects::typical_slope(heights, pixel_size));
    if slope.max(relief / side) > STEEP {
        warnings.push(format!(
            "the ground is far steeper than any terrain: it rises {relief:.0} m in {side:.3} m, mostly at {:.0} degrees; check heightmap.pixel_size, heightmap.range and heightmap.exaggerate",
            libm::atan(slope).to_degrees()
        ));
    }
    if side > WIDE {
        warnings.push(format!(
            "the ground is {:.0} km across, far wider than any level; check heightmap.pixel_size",
            side / 1000.0
        ));
    }
    warnings
}
