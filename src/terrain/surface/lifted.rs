//! Between columns, the snow on an edit is the bare surface, lifted by the snow's depth.

use super::edge::Edge;
use super::snow_slope::{edge_fade, snow_slope, unfaded};
use super::{Crossing, Patch};
use crate::base::math::lerp;
use crate::terrain::snow;
use glam::{Vec3, Vec3Swizzles};

/// Where an edge leaves the snow, unless that is where it leaves the `rock`.
pub fn crossing(patch: &Patch, edge: &Edge, rock: Option<(f64, Crossing)>) -> Option<Crossing> {
    let lattice = patch.lattice();
    let settings = patch.settings?;
    let [near, far] = [edge.inside, edge.outside].map(|at| patch.snow[at]);
    let y = edge.y();
    // The far column's snow may be another surface's, a long way down.
    let [near_top, far_top] = [edge.inside, edge.outside].map(|at| patch.tops[at]);
    let rise = (near_top.slope + far_top.slope)
        .dot(lattice.place(edge.outside - edge.inside).as_vec2())
        / 2.0;
    let is_one_slope = (near_top.height + rise - far_top.height).abs() < 0.2 * lattice.cell as f32;
    let far_snow_is_near = is_one_slope || y < f64::from(patch.height(edge.outside)) + lattice.cell;
    let depth_on = |bare: Crossing| {
        let slope = bare.normal.xz() / bare.normal.y.max(1e-3);
        snow::depth_on(settings, patch.solid.terrain, bare.position, slope, bare.material)
            * near.fade
    };
    let [near_depth, far_depth] = if y < f64::from(patch.tops[edge.outside].height) {
        [near.depth, 0.0]
    } else if far_snow_is_near {
        [near.depth, far.depth]
    } else if let Some((_, rock)) = rock {
        [depth_on(rock); 2]
    } else {
        [near.depth, depth_on(edge.bare(1.0, y - f64::from(near.depth))).min(near.depth)]
    };
    if near_depth == 0.0 && far_depth == 0.0 {
        return None;
    }
    let depth = |share: f64| lerp(near_depth, far_depth, share as f32);
    // Snow deeper than the bridge that it lies on must not reach through to the air below.
    let reaches_through = rock.is_none() && edge.value(0.0, y - f64::from(near_depth)) >= 0.0;
    let lowest = if reaches_through {
        lattice.height(lattice.y_index_above(patch.tops[edge.inside].height.into()) - 1)
    } else {
        f64::MIN
    };
    let under_snow = |share: f64| (y - f64::from(depth(share))).max(lowest);
    let share = match rock {
        Some((rock, _)) => edge.exit(under_snow).filter(|&snow| snow > rock + 0.01)?,
        None => edge.exit(under_snow).unwrap_or(0.5),
    };
    let under = edge.bare(share, under_snow(share));
    let nearer = if share < 0.5 || !far_snow_is_near { edge.inside } else { edge.outside };
    let deepening = if is_one_slope {
        snow_slope(patch, edge.inside).lerp(snow_slope(patch, edge.outside), share as f32)
    } else {
        snow_slope(patch, nearer)
    };
    let fade = lerp(near.fade, far.fade, share as f32);
    let tilt = Vec3::new(deepening.x, 0.0, deepening.y) * under.normal.y;
    let thickness = (edge.value(share, y) as f32).clamp(0.0, depth(share));
    Some(Crossing {
        position: edge.along(share),
        normal: (under.normal - tilt).normalize_or(Vec3::Y),
        snow: depth(share),
        thickness: unfaded(thickness, fade),
        fade: edge_fade(patch, fade, thickness, depth(share), deepening),
        ..under
    })
}
