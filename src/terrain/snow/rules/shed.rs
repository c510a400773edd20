//! Steep tops shed their snow.

use super::rule::{Rule, SnowSite};
use crate::base::math::ramp;
use crate::terrain::snow::{Snow, SnowLayer};
use glam::Vec2;

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if site.snow.shed.is_some() {
        for (column, at) in layer.columns.values.iter_mut().zip(site.tops.rect.columns()) {
            column.depth = kept(site.snow, column.depth, site.shedding_slope(at));
        }
    }
}

/// What stays of `depth` on a top with this rise over run.
#[inline]
pub fn kept(snow: &Snow, depth: f32, slope: Vec2) -> f32 {
    match snow.shed {
        Some([from, to]) if depth > 0.0 => depth * (1.0 - ramp(from, to, degrees(slope))),
        _ => depth,
    }
}

/// The angle of a top with this rise over run.
#[inline]
pub fn degrees(slope: Vec2) -> f32 {
    libm::atanf(slope.length()).to_degrees()
}
