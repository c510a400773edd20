//! The packed snow and the banks of ploughed roads, on the columns. They are finer than the lattice, and so
//! have meshes of their own.

use super::fall;
use super::rule::SnowSite;
use crate::base::math::ramp;
use crate::terrain::field::{BareSolid, ColumnRect, Grid, Top};
use crate::terrain::snow::{Bank, Snow, SnowLayer};
use glam::{DVec3, IVec2};

pub fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    let lattice = site.solid.lattice();
    let Some(ground) = &site.solid.terrain.ground else { return };
    for stretch in site.snow.stretches.iter() {
        let Some(plough) = stretch.mark.plough else { continue };
        let half_width = stretch.mark.half_width;
        let reach = half_width + Bank::widest(lattice.cell);
        let [from, to] = stretch.ends.map(|end| end.position);
        let [min, max] =
            [from.min(to) - reach, from.max(to) + reach].map(|p| lattice.column_near(p));
        for at in (ColumnRect { min, max }).clipped(site.tops.rect).columns() {
            let place = lattice.place(at);
            let [past, short] = stretch.within(place);
            if past < 0.0 || short < 0.0 {
                continue;
            }
            let across = stretch.across(place);
            let outside = (across.abs() - half_width) as f32;
            let fallen = fallen(site.snow, site.solid, site.tops, lattice.point(at, 0));
            let bank = Bank::new(plough, half_width, fallen, lattice.cell);
            let share =
                stretch.ends[0].towards(&stretch.ends[1], past / (past + short).max(1e-9)).banks;
            let depth = match outside {
                ..0.0 => plough.left.min(fallen),
                _ if outside < bank.width && ground.clearance_at(place) >= 0.0 => {
                    bank.depth(outside, share[usize::from(across > 0.0)])
                }
                _ => continue,
            };
            layer.columns[at].depth = layer[at].depth.max(depth);
        }
    }
}

/// The metres of snow that reach the ground at a point on the map.
pub fn fallen(snow: &Snow, solid: &BareSolid, tops: &Grid<Top>, p: DVec3) -> f32 {
    on_ground(solid, tops, p, |at| {
        solid.terrain.exposure(at).snow
            * fall::depth(snow, solid.lattice().place(at), tops[at].height)
    })
}

/// The mean `value` of the columns around a point. One whose top is not the ground has 0.
pub fn on_ground(
    solid: &BareSolid,
    tops: &Grid<Top>,
    p: DVec3,
    value: impl Fn(IVec2) -> f32,
) -> f32 {
    let cell = solid.lattice().cell as f32;
    let on_column = |(at, weight): (IVec2, f32)| {
        let at = tops.rect.nearest(at);
        let share = weight
            * ramp(
                0.5 * cell,
                0.1 * cell,
                (tops[at].height - solid.ground[at].height).abs().min(cell),
            );
        if share > 0.0 { share * value(at) } else { 0.0 }
    };
    solid.lattice().columns_around(p).into_iter().map(on_column).sum()
}
