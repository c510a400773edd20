//! Snow falls as deep as its map and the snow line say, or as deep as the weather left it.

use super::rule::{Rule, Site};
use super::{Snow, SnowLayer};
use crate::math::ramp;
use glam::DVec2;

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &Site, layer: &mut SnowLayer) {
    let lattice = site.solid.lattice();
    let columns = layer.columns.values.iter_mut().zip(&site.tops.values);
    for ((column, top), at) in columns.zip(site.tops.rect.columns()) {
        if top.exists() {
            column.depth = depth(site.snow, lattice.place(at), top.height);
        }
    }
}

/// Metres of snow that fall on a top at `height`.
#[inline]
pub fn depth(snow: &Snow, place: DVec2, height: f32) -> f32 {
    if let Some(weathered) = &snow.weathered {
        return weathered.depth(place, snow.factor);
    }
    let mut depth = snow.depth * snow.factor;
    if let Some([from, to]) = snow.line {
        depth *= ramp(from, to, height);
    }
    if let Some(map) = &snow.map
        && depth > 0.0
    {
        depth *= map.taps(place).map_or(0.0, |taps| map.raster.mix(taps, |value| value));
    }
    depth
}
