//! Structures keep snow off the ground under them.

use super::SnowLayer;
use super::rule::{Rule, Site};

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &Site, layer: &mut SnowLayer) {
    site.solid
        .terrain
        .each_sheltered(site.tops.rect, |at, exposure| layer.columns[at].depth *= exposure.snow);
}
