//! Snow thins out towards the drip line of an overhang, with the share of nearby columns that are
//! sheltered at its height. Cut off column by column, it would end in a saw-tooth.

use super::rule::{Rule, SnowSite};
use crate::base::math::{lerp, ramp, smoothstep};
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::snow::SnowLayer;
use glam::{IVec2, Vec2};

pub const RULE: Rule = Rule { reach: REACH, apply };

const REACH: i32 = 4;
/// The share of sheltered columns around one that leaves it bare: about that at half a cell from a
/// straight drip line.
pub const BARE_SHELTER: f32 = 0.37;

/// A top is extended up or down by at most this many cells.
pub const MOST_RISE: f64 = 16.0;

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    if !site.has_walls() {
        return;
    }
    let total: f32 = ColumnRect::around(IVec2::ZERO, REACH).columns().map(weight).sum();
    let mut shelter = Grid::filled(site.tops.rect, 0.0f32);
    for roof in site.tops.rect.columns().filter(|&at| site.solid.signs[at].has_overhang()) {
        // Most roofs are over a tunnel, far under any snow.
        let eaves = site.solid.lattice().height(site.solid.signs[roof].underside);
        for at in site.around(roof, REACH) {
            let is_under_eaves = f64::from(site.tops[at].height) < eaves;
            if is_under_eaves && layer[at].depth > 0.0 && shelters(site, roof, at) {
                shelter[at] += weight(at - roof) / total;
            }
        }
    }
    for ((column, shelter), top) in
        layer.columns.values.iter_mut().zip(shelter.values).zip(&site.tops.values)
    {
        column.fade = kept(shelter, top.slope);
        column.depth *= column.fade;
    }
}

/// The share of its snow that a top keeps, when this share of the columns around it is beyond the snow.
/// A steep top thins more evenly, or its snow would end in a shelf.
#[inline]
pub fn kept(beyond: f32, slope: Vec2) -> f32 {
    if beyond == 0.0 {
        return 1.0;
    }
    let lost = (beyond / BARE_SHELTER).min(1.0);
    1.0 - lerp(smoothstep(0.0, 1.0, lost), lost.sqrt(), ramp(1.0, 1.7, slope.length()))
}

pub fn weight(offset: IVec2) -> f32 {
    let falloff = (1.0 - offset.length_squared() as f32 / (REACH * (REACH + 1)) as f32).max(0.0);
    falloff * falloff
}

/// Whether the top of column `at`, extended at its slope, runs onto a floor under column `roof`.
fn shelters(site: &SnowSite, roof: IVec2, at: IVec2) -> bool {
    let lattice = site.solid.lattice();
    let signs = &site.solid.signs;
    let top = site.tops[at];
    let run = (lattice.place(roof) - lattice.place(at)).as_vec2();
    let most = MOST_RISE * lattice.cell;
    let height = f64::from(top.height) + f64::from(top.slope.dot(run)).clamp(-most, most);
    let y_index = lattice.y_index_above(height + 0.5 * lattice.cell);
    let is_close_under = |change: &i32| (y_index - REACH - 1..=y_index).contains(change);
    y_index < signs[roof].underside
        && !signs.is_inside(&signs[roof], y_index)
        && signs.changes(&signs[roof]).iter().any(is_close_under)
}
