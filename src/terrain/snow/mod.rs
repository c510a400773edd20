//! The third stage: how deep snow lies on a top surface.
//!
//! Each rule is one file, and [`RULES`] gives their order. Those in [`weather`] come between the fall and
//! the rest. [`Blanket`] shapes snow that is a surface of its own, and snow on models is in [`cap`].

mod blanket;
pub mod cap;
mod layer;
mod near_wall;
#[cfg(any(test, feature = "bench"))]
pub mod reference;
mod rules;
#[cfg(test)]
pub mod samples;
mod settings;
mod snowy;
pub mod weather;
mod weathered;
mod wind_keys;

pub use blanket::{Blanket, LIP_SLOPE, Lying, SnowTriangle};
pub use layer::SnowLayer;
pub use near_wall::{Brink, NearWall, SnowPlane};
pub use rules::fall::depth as fallen_at;
pub use rules::rule::SnowSite;
pub use settings::{Melt, Snow, Weather};
pub use snowy::{ColumnGrid, SnowyField, slab};
pub use wind_keys::WindKeys;

use super::field::Terrain;
use crate::base::geometry::MaterialId;
use glam::{DVec3, Vec2, Vec3Swizzles};
use rules::rule::Rule;
use rules::{brink, cliff, drip_line, fall, foot, material, shed, shelter, verge};

const RULES: [Rule; 9] = [
    fall::RULE,
    shed::RULE,
    material::RULE,
    shelter::RULE,
    foot::RULE,
    brink::RULE,
    drip_line::RULE,
    verge::RULE,
    cliff::RULE,
];

/// The farthest that anything can be from a column, in columns, and still change its snow.
pub fn reach() -> i32 {
    RULES.iter().fold(0, |most, rule| most.max(rule.reach))
}

/// The snow on each column of a site. Those within [`reach`] of its edge are right only on the
/// level's rim.
pub fn lay(site: &SnowSite) -> SnowLayer {
    apply(&RULES, site)
}

fn apply(rules: &[Rule], site: &SnowSite) -> SnowLayer {
    let mut layer = SnowLayer::bare(site.tops.rect);
    rules.iter().for_each(|rule| (rule.apply)(site, &mut layer));
    layer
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
                apply(rules, &SnowSite { snow: &snow, solid: &solid, tops: &tops })
            };
            for count in 1..=RULES.len() {
                let rules = &RULES[..count];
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
