//! `heightmap.cliffs`.

use crate::base::math::{Seed, heading, sin_cos};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Azimuth, BoolOr, NotNegative, Positive};
use crate::terrain::field::{Beds, Cliffs, Ground};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

/// The steepest dip, in degrees.
const MAX_DIP: f64 = 30.0;
/// The most by which the finest detail may divide a pixel of the heightmap, and the thinnest bed its heights.
const MAX_DIVISION: f64 = 100.0;
const MAX_BEDS: f64 = 20_000.0;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CliffKeys {
    /// `[from, to]`: between these slopes, in degrees, ground turns into bedded rock. Default `[40, 58]`.
    slope: Option<[NotNegative; 2]>,
    /// The thinnest and the thickest bed, in metres. Default `[2.5, 9]`.
    bed: Option<[Positive; 2]>,
    /// The metres by which a bed stands out of the slope, or back in it. Default 1.3.
    relief: Option<NotNegative>,
    /// The beds' tilt, in degrees. Default 8.
    dip: Option<NotNegative>,
    /// The way that they fall. Default: by the seed.
    azimuth: Option<Azimuth>,
    /// The finest detail, whatever the level's cell size. Default: a third of the thinnest bed.
    cell_size: Option<Positive>,
}

/// Gives the ground the cliffs that `at` asks for, if any.
pub fn lower(at: &Cursor, ground: &mut Ground, seed: Seed) -> Result<()> {
    let key = at.if_given(Cursor::decode::<BoolOr<CliffKeys>>)?;
    let Some(keys) = key.and_then(|key| BoolOr::unless_off(Some(key))) else { return Ok(()) };
    let slopes = keys.slope.map_or([40.0, 58.0], |ends| ends.map(|end| end.0));
    let thickness = keys.bed.map_or([2.5, 9.0], |ends| ends.map(|end| end.0));
    let dip = keys.dip.map_or(8.0, |dip| dip.0);
    let relief = keys.relief.map_or(1.3f64.min(thickness[1]), |relief| relief.0);
    let cell = keys.cell_size.map_or(thickness[0] / 3.0, |size| size.0);
    let finest = ground.pixel_size.max_element() / MAX_DIVISION;
    let thinnest = f64::from(ground.range.1 - ground.range.0) / MAX_BEDS;
    let rising =
        |[from, to]: [f64; 2]| format!("must rise, but goes from {from} to {to}; swap them");
    let faults = [
        ("slope", slopes[0] > slopes[1], rising(slopes)),
        ("slope", slopes[1] > 90.0, "must be at most 90 degrees".into()),
        ("bed", thickness[0] > thickness[1], rising(thickness)),
        (
            "bed",
            thickness[0] < thinnest,
            format!("would make over {MAX_BEDS} beds; start it at {thinnest:.3} or more"),
        ),
        ("bed", thickness[1] > 1000.0, "must be at most 1000 m".into()),
        ("dip", dip > MAX_DIP, format!("must be at most {MAX_DIP} degrees")),
        (
            "relief",
            relief > thickness[1],
            format!("must be at most the thickest bed, {} m", thickness[1]),
        ),
        (
            "cell_size",
            cell < finest,
            format!(
                "would be {cell:.3} m, and must be at least {finest} m on this heightmap; raise it"
            ),
        ),
        (
            "cell_size",
            cell > thickness[1],
            format!("must be at most the thickest bed, {} m", thickness[1]),
        ),
    ];
    if let Some((key, _, fault)) = faults.into_iter().find(|fault| fault.1) {
        return Err(at.key(key).error(fault));
    }
    let seed = seed.with_text("cliffs");
    let (rise, run) = sin_cos(dip);
    let dip =
        heading(keys.azimuth.map_or(seed.between(0.0, 360.0), |azimuth| azimuth.0)) * (rise / run);
    let beds =
        Beds { thickness, relief: relief as f32, dip: dip.as_vec2(), cell: cell as f32, seed };
    let (cliffs, heights) =
        Cliffs::new(beds, slopes.map(|end| end as f32), &ground.heights, ground.pixel_size);
    (ground.cliffs, ground.heights) = (Some(cliffs), heights);
    Ok(())
}
