//! Structures keep snow off the ground under them.

use super::rule::{Rule, SnowSite};
use crate::terrain::snow::SnowLayer;

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    site.solid
        .terrain
        .each_sheltered(site.tops.rect, |at, exposure| layer.columns[at].depth *= exposure.snow);
}
