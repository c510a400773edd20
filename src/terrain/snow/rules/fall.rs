//! Snow falls as deep as its map and the snow line say, or as deep as the weather left it.

use super::rule::{Rule, SnowSite};
use crate::base::math::ramp;
use crate::terrain::snow::weathered::LEVEL_SUN;
use crate::terrain::snow::{Snow, SnowLayer};
use glam::DVec2;

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    let SnowSite { snow, tops, .. } = site;
    let lattice = site.solid.lattice();
    // The map is read a row at a time, which is far quicker than column by column.
    let along = |axis: usize| {
        (tops.rect.min[axis]..tops.rect.max[axis] + 1)
            .map(move |at| f64::from(at) * lattice.spacing[axis])
    };
    let shares = snow.map.as_ref().map(|map| map.rows(along(0), along(1)));
    let columns = layer.columns.values.iter_mut().zip(&tops.values);
    if let Some(shares) = shares {
        for ((column, top), share) in columns.zip(shares).filter(|((_, top), _)| top.exists()) {
            column.depth = at_white(snow, top.height) * share;
        }
    } else {
        for ((column, top), at) in
            columns.zip(tops.rect.columns()).filter(|((_, top), _)| top.exists())
        {
            column.depth = depth(snow, lattice.place(at), top.height);
        }
    }
}

/// Metres that fall at a height, where the map is white.
#[inline]
fn at_white(snow: &Snow, height: f32) -> f32 {
    snow.depth * snow.factor * snow.line.map_or(1.0, |[from, to]| ramp(from, to, height))
}

/// Metres of snow that fall on a top at `height`.
#[inline]
pub fn depth(snow: &Snow, place: DVec2, height: f32) -> f32 {
    if let Some(weathered) = &snow.weathered {
        return weathered.depth(place, snow.factor);
    }
    let mut depth = at_white(snow, height);
    if let Some(map) = &snow.map
        && depth > 0.0
    {
        depth *= map.at(place, |value| value);
    }
    depth
}

/// The same on a ledge of a cliff. The weather took that for a steep slope, so only its melting counts.
pub fn on_ledge(snow: &Snow, place: DVec2, height: f32) -> f32 {
    let Some(weathered) = &snow.weathered else { return depth(snow, place, height) };
    let share = weathered.map.as_ref().map_or(1.0, |map| map.at(place, |value| value));
    let sun = weathered.sun.as_ref().zip(weathered.depths.taps(place));
    let sun = sun.map_or(0.0, |(sun, taps)| (sun.mix(taps, f32::from) / LEVEL_SUN).min(1.0));
    (at_white(snow, height) * share - sun * snow.weather.melt.map_or(0.0, |melt| melt.amount))
        .max(0.0)
}
