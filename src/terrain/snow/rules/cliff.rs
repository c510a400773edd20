//! Snow stops showing a little before a bare cliff. On the cliff itself, each step of the lattice is
//! metres high, and the line would be a saw-tooth. No depth changes.

use super::rule::{Rule, SnowSite};
use crate::base::math::{sin_cos, smoothstep};
use crate::terrain::field::Grid;
use crate::terrain::snow::SnowLayer;

pub const RULE: Rule = Rule { reach: WEIGHTS.len() as i32 / 2, apply };

const WEIGHTS: [f32; 9] = [0.04, 0.08, 0.12, 0.16, 0.2, 0.16, 0.12, 0.08, 0.04];
/// As rise over run: the least slope of a cliff, and the most of it that counts beyond that.
const STEEP: f32 = 1.7;
const MOST_EXCESS: f32 = 2.5;
/// Snow fades between these square roots of the mean excess, which grow about evenly with nearness.
const FADING: [f32; 2] = [0.03, 0.42];

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    let Some([_, bare_from]) = site.snow.shed.filter(|&[_, to]| to < 90.0) else { return };
    let (sin, cos) = sin_cos(bare_from.into());
    let steep = STEEP.max((sin / cos) as f32);
    if site.tops.values.iter().all(|top| top.slope.length_squared() <= steep * steep) {
        return;
    }
    let excess = Grid::from_fn(site.tops.rect, |at| {
        let excess = site.shedding_slope(at).length() - steep;
        excess.clamp(0.0, MOST_EXCESS) * f32::from(site.tops[at].is_open)
    });
    for (index, &mean) in excess.blurred(&WEIGHTS).values.iter().enumerate() {
        if mean > 0.0
            && site.tops.values[index].is_open
            && !layer.is_near_wall(excess.rect.column(index))
        {
            layer.columns.values[index].fade *= 1.0 - smoothstep(FADING[0], FADING[1], mean.sqrt());
        }
    }
}
