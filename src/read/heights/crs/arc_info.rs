//! The projection files of Arc/Info, which older grids still come with: a key and a value a line.

use super::definition::{Axes, Crs, System};
use super::units::US_FOOT;

pub fn parse(text: &str) -> Option<Crs> {
    let text = text.to_ascii_uppercase();
    let get = |key: &str| {
        text.lines().find_map(|line| {
            let mut words = line.split_whitespace();
            (words.next()? == key).then(|| words.next())?
        })
    };
    let projection = get("PROJECTION")?;
    let axes = match (projection, get("UNITS")) {
        ("GEOGRAPHIC", None | Some("DD")) => Axes::Angles(1.0),
        ("GEOGRAPHIC", Some("DS")) => Axes::Angles(1.0 / 3600.0),
        // The parameters of a Mercator are a bare list, which is not read.
        ("GEOGRAPHIC" | "MERCATOR", _) => return None,
        (_, unit) => Axes::Lengths(unit.map_or(Some(1.0), length)?),
    };
    let crs = Crs::new(System::Named(projection.escape_debug().collect()), axes);
    Some(Crs { vertical_unit: get("ZUNITS").and_then(length), ..crs })
}

/// Metres in a unit. A number counts the units in a metre.
fn length(unit: &str) -> Option<f64> {
    match unit {
        "METERS" => Some(1.0),
        "FEET" => Some(US_FOOT),
        _ => unit.parse().ok().map(f64::recip).filter(|size| size.is_normal() && *size > 0.0),
    }
}
