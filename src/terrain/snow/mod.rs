//! The third stage: how deep snow lies on a top surface.
//!
//! [`lay`] answers that for every user of the snow. [`weather`] runs before it, once for the whole level.
//! Snow on models is in [`cap`].

mod bank;
mod blanket;
pub mod cap;
pub mod icicles;
mod layer;
mod near_wall;
#[cfg(any(test, feature = "bench"))]
pub mod reference;
mod rules;
#[cfg(test)]
pub mod samples;
mod settings;
mod snowy;
pub mod trail;
pub mod weather;
mod weathered;
mod wind_keys;

pub use bank::{Bank, PROFILE as BANK_PROFILE, Plough, SETBACK as BANK_SETBACK};
pub use blanket::{Blanket, LIP_SLOPE, Lying, SINK, SnowTriangle, grip_over_edge};
pub use layer::SnowLayer;
pub use near_wall::{Brink, NearWall, SnowPlane};
pub use rules::fall::{depth as fallen_at, on_ledge};
pub use rules::material::factor as material_factor;
pub use rules::plough;
pub use rules::rule::SnowSite;
pub use settings::{Melt, Snow, Weather};
pub use snowy::{ColumnGrid, SnowyField, slab};
pub use wind_keys::WindKeys;

use super::field::Terrain;
use crate::base::geometry::MaterialId;
use glam::{DVec3, Vec2, Vec3Swizzles};
use rules::rule::Rule;
use rules::{brink, cliff, drip_line, fall, foot, material, shed, shelter, verge, water};

/// The rules that say how much snow reaches a column's top and can lie there.
const FALL: [Rule; 4] = [fall::RULE, material::RULE, shelter::RULE, water::RULE];

/// The rules that then shape merged snow. A [`Blanket`] shapes separate snow.
const MERGED: [Rule; 6] =
    [shed::RULE, foot::RULE, brink::RULE, drip_line::RULE, verge::RULE, cliff::RULE];

/// The farthest that anything can be from a column, in columns, and still change its snow.
pub fn reach() -> i32 {
    MERGED.iter().fold(blanket::REACH + 1, |most, rule| most.max(rule.reach))
}

/// The snow that is drawn on each column of a site, and if it is separate, its shape between the columns.
/// Columns within [`reach`] of the site's edge are right only on the level's rim.
pub fn lay(site: &SnowSite) -> (SnowLayer, Option<Blanket>) {
    let mut layer = SnowLayer::bare(site.tops.rect);
    apply(&FALL, site, &mut layer);
    if !site.snow.is_separate {
        apply(&MERGED, site, &mut layer);
        return (layer, None);
    }
    let blanket = Blanket::new(site, &layer);
    let columns = layer.columns.values.iter_mut().zip(site.tops.rect.columns());
    columns.for_each(|(column, at)| column.depth = blanket.thickness(at));
    rules::plough::apply(site, &mut layer);
    (layer, Some(blanket))
}

fn apply(rules: &[Rule], site: &SnowSite, layer: &mut SnowLayer) {
    rules.iter().for_each(|rule| (rule.apply)(site, layer));
}

/// Metres of snow that a top between columns would have, with no wall near.
pub fn depth_on(
    snow: &Snow,
    terrain: &Terrain,
    p: DVec3,
    slope: Vec2,
    material: MaterialId,
) -> f32 {
    shed::kept(snow, fall::depth(snow, p.xz(), p.y as f32), slope)
        * material::factor(snow, terrain, material, p.xz(), slope)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::terrain::field::{BareSolid, ColumnRect, top_surface};

    #[test]
    fn no_rule_reads_beyond_its_stated_reach() {
        for seed in 0..40 {
            let (terrain, snow) = samples::random_snowy_terrain(seed);
            let whole = terrain.lattice.rect;
            let laid = |rules: &[Rule], rect: ColumnRect| {
                let solid = BareSolid::new(&terrain, rect);
                let tops = top_surface(&solid, snow.tops);
                let mut layer = SnowLayer::bare(rect);
                apply(rules, &SnowSite { snow: &snow, solid: &solid, tops: &tops }, &mut layer);
                layer
            };
            let all: Vec<Rule> = FALL.into_iter().chain(MERGED).collect();
            for count in 1..=all.len() {
                let rules = &all[..count];
                let expected = laid(rules, whole);
                for tile in whole.tiles(6) {
                    let found = laid(rules, tile.grown(rules[count - 1].reach).clipped(whole));
                    let differs = tile.columns().find(|&at| found[at] != expected[at]);
                    assert_eq!(differs, None, "seed {seed}, rule {count}");
                }
            }
        }
    }
}
