//! Snow on a steep, straight slope of an edit thins out towards its lower edge, as on a roof. Cut off
//! column by column, it would end in a row of teeth.

use super::drip_line::{self, BARE_SHELTER, weight};
use super::rule::{Rule, SnowSite};
use crate::base::math::{ramp, smoothstep};
use crate::terrain::field::{ColumnRect, Grid, Lattice, Top, upward};
use crate::terrain::snow::SnowLayer;
use glam::IVec2;

pub const RULE: Rule = Rule { reach: drip_line::RULE.reach, apply };

/// Slopes between which this takes over from the rounding of a brink, as rise over run.
const STEEP: [f32; 2] = [1.2, 1.6];
/// A slope is straight if its cosine changes by less than the first over four columns, and is round
/// enough already if by more than the second.
const BEND: [f32; 2] = [0.02, 0.05];
/// A column that is this many cells lower than the slope could fall is beyond its edge.
const BEYOND: f32 = 2.0;

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if site.has_walls() {
        for (column, at) in layer.columns.values.iter_mut().zip(site.tops.rect.columns()) {
            if column.depth > 0.0 {
                column.depth *= kept(site.solid.lattice(), site.tops, at);
            }
        }
    }
}

/// The share of its snow that a column keeps.
#[inline]
pub fn kept(lattice: &Lattice, tops: &Grid<Top>, at: IVec2) -> f32 {
    let top = tops[at];
    if top.is_open || top.is_gentle() {
        return 1.0;
    }
    let cos_slope = upward(top.slope).y;
    let uphill = tops[tops.rect.nearest(at + (top.slope.normalize() * 4.0).round().as_ivec2())];
    let bend = (upward(uphill.slope).y - cos_slope).abs();
    let strength = ramp(STEEP[0], STEEP[1], top.slope.length()) * ramp(BEND[1], BEND[0], bend);
    if strength == 0.0 {
        return 1.0;
    }
    let is_beyond = |near: &IVec2| {
        let run = lattice.place(near - at).length() as f32;
        top.height - top.slope.length() * run - tops[*near].height > BEYOND * lattice.cell as f32
    };
    let around = ColumnRect::around(at, RULE.reach);
    let total: f32 = around.columns().map(|near| weight(near - at)).sum();
    let beyond: f32 =
        around.clipped(tops.rect).columns().filter(is_beyond).map(|near| weight(near - at)).sum();
    1.0 - strength * smoothstep(0.0, BARE_SHELTER, beyond / total)
}
