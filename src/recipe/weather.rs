//! The keys of `snow` that make weather.

use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Azimuth, NotNegative, Number};
use crate::terrain::field::Lattice;
use crate::terrain::snow::{Melt, Weather, WindKeys};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeltKeys {
    /// Metres of snow that open level ground loses.
    amount: NotNegative,
    /// Of the sun at noon: degrees measured as yaw is, or a compass point. Default 0, which is south.
    azimuth: Option<Azimuth>,
    /// Of the sun at noon, in degrees above the horizon. Default 35.
    elevation: Option<Number>,
}

/// `at` is the `snow` section.
pub fn lower(
    at: &Cursor,
    wind: Option<WindKeys>,
    slide: Option<Number>,
    settle: Option<NotNegative>,
    melt: Option<MeltKeys>,
    lattice: &Lattice,
) -> Result<Weather> {
    let longer_side = lattice.place(lattice.rect.cells()).max_element();
    let slide = slide.map(|slope| {
        acute(slope, &at.key("slide"), "it is the steepest slope that snow rests on, such as 40")
    });
    Ok(Weather {
        wind: wind.map(WindKeys::lower).filter(|wind| wind.strength > 0.0),
        slide: slide.transpose()?,
        settle: settle.map(|distance| distance.0.min(longer_side)).filter(|&metres| metres > 0.0),
        melt: melt.map(|keys| keys.lower(&at.key("melt"))).transpose()?,
    })
}

impl MeltKeys {
    fn lower(self, at: &Cursor) -> Result<Melt> {
        let elevation = self.elevation.map(|angle| {
            acute(
                angle,
                &at.key("elevation"),
                "a sun that never rises melts nothing, so raise it or remove snow.melt",
            )
        });
        Ok(Melt {
            amount: self.amount.0 as f32,
            azimuth: self.azimuth.map_or(0.0, |azimuth| azimuth.0),
            elevation: elevation.transpose()?.unwrap_or(35.0),
        })
    }
}

/// An angle from 1° to 90°. `hint` is for one that is lower.
fn acute(Number(degrees): Number, at: &Cursor, hint: &str) -> Result<f64> {
    if (1.0..=90.0).contains(&degrees) {
        return Ok(degrees);
    }
    let hint = if degrees < 1.0 { hint } else { "lower it" };
    Err(at.error(format_args!("must be from 1 to 90 degrees, but is {degrees}; {hint}")))
}
