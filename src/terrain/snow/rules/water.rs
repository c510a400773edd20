//! No snow lies under water, and it thins towards ice, which the wind sweeps.

use super::rule::{Rule, SnowSite};
use crate::base::math::{lerp, ramp};
use crate::terrain::field::SHORE_REACH;
use crate::terrain::snow::SnowLayer;

/// The columns know their shore already, however near the site's edge they are.
pub const RULE: Rule = Rule { reach: 0, apply };

/// The most metres of snow that are left at the edge of ice.
const AT_ICE: f32 = 0.25;

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    let Some((columns, ground)) = site.solid.water().zip(site.solid.terrain.ground.as_ref()) else {
        return;
    };
    let all = layer.columns.values.iter_mut().zip(&columns.values).zip(&site.tops.values);
    for ((snow, water), top) in all.filter(|((_, water), _)| water.shore < SHORE_REACH as f32) {
        let at_ice = snow.depth.min(AT_ICE);
        snow.depth = match ground.waters[usize::from(water.water)].is_frozen {
            // A bridge or a rock stands clear of it.
            _ if water.is_wet => snow.depth * f32::from(top.height > water.surface),
            true if top.is_open => {
                lerp(at_ice, snow.depth, ramp(0.0, SHORE_REACH as f32, water.shore))
            }
            _ => snow.depth,
        };
    }
}
