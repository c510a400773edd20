//! Crossings on a column.

use super::dusting::{dusted, dusted_near};
use super::snow_slope::{edge_fade, snow_slope, unfaded};
use super::{Crossing, Patch, brink};
use crate::terrain::field::upward;
use crate::terrain::snow::NearWall;
use glam::IVec2;

/// The crossing on the edge under the sign change `change`, kept `margin` of a cell from its ends.
#[inline]
pub fn vertical_crossing(patch: &Patch, at: IVec2, change: i32, margin: f64) -> Crossing {
    let lattice = patch.lattice();
    let signs = &patch.signs[at];
    let [below, above] = [change - 1, change].map(|y_index| lattice.height(y_index));
    let height = f64::from(patch.height(at));
    let has_snow = patch.snow[at].depth > 0.0;
    let is_top = (patch.tops[at].is_open && change == signs.highest)
        || (has_snow
            && below < height
            && height <= above
            && patch.signs.is_inside(signs, change - 1));
    let mut crossing = if is_top {
        top_crossing(patch, at)
    } else {
        // The bare field does not cross where a slab's underside hangs out of a thin roof.
        let underside = f64::from(patch.tops[at].height) - lattice.cell;
        let y = patch.solid.crossing_height(at, change).unwrap_or(underside);
        let bare = on_column(patch, at, y);
        let air = if patch.signs.is_inside(signs, change) { below } else { above };
        if has_snow && change == signs.highest { bare } else { dusted_near(patch, bare, at, air) }
    };
    let margin = margin * lattice.cell;
    crossing.position.y = crossing.position.y.max(below + margin).min(above - margin);
    crossing
}

/// The top of a column's snow, or its top where that is bare.
#[inline]
pub fn top_crossing(patch: &Patch, at: IVec2) -> Crossing {
    if patch.tops[at].is_open && !patch.snow.is_near_wall(at) {
        plain_top(patch, at)
    } else {
        edited_top(patch, at)
    }
}

fn on_column(patch: &Patch, at: IVec2, y: f64) -> Crossing {
    let p = patch.lattice().point(at, 0).with_y(y);
    Crossing::on_solid(&patch.solid, at, patch.solid.ground[at], p)
}

#[inline(always)]
fn plain_top(patch: &Patch, at: IVec2) -> Crossing {
    let top = patch.tops[at];
    let snow = patch.snow[at];
    let cos_slope = upward(top.slope).y;
    Crossing {
        position: patch.lattice().point(at, 0).with_y((top.height + snow.depth).into()),
        normal: upward(top.slope + snow_slope(patch, at)),
        snow: snow.depth,
        thickness: snow.depth * cos_slope,
        fade: snow.fade,
        cos_slope,
        material: patch.top_material(at),
        open: top.is_open,
    }
}

#[inline(never)]
fn edited_top(patch: &Patch, at: IVec2) -> Crossing {
    let snow = patch.snow[at];
    if snow.depth == 0.0 && !patch.tops[at].is_open {
        return dusted(patch, on_column(patch, at, patch.height(at).into()), at);
    }
    let plain = plain_top(patch, at);
    if patch.blanket.is_some() {
        return plain;
    }
    let faded = || {
        let deepening = snow_slope(patch, at);
        Crossing {
            thickness: unfaded(plain.thickness, snow.fade),
            fade: edge_fade(patch, snow.fade, plain.thickness, snow.depth, deepening),
            ..plain
        }
    };
    match *patch.snow.near_wall(at) {
        NearWall::None => faded(),
        NearWall::Brink(brink) => brink::shade_top(patch, plain, at, brink),
        NearWall::Foot(_) => dusted(patch, faded(), at),
        NearWall::Buried(plane) => {
            Crossing { normal: upward(plane.slope), thickness: plane.depth, ..plain }
        }
    }
}
