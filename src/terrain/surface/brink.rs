//! The rounded lip of snow at a brink, between columns.

use super::edge::Edge;
use super::snow_slope::snow_slope;
use super::{Crossing, Patch};
use crate::base::math::{lerp, ramp, smoothstep};
use crate::terrain::field::{root, upward};
use crate::terrain::snow::Brink;
use glam::{IVec2, Vec3, Vec3Swizzles};

/// Where a point is on the way round a lip.
struct OnLip {
    brink: Brink,
    wall_normal: Vec3,
    /// Metres under the top of the snow.
    under_lip: f32,
    /// Metres over the top of the solid.
    over_rock: f32,
}

/// The crossing on an edge that leaves the snow over a brink, or the wall just under it.
pub fn crossing(patch: &Patch, edge: &Edge, brink: Brink) -> Option<Crossing> {
    let cell = patch.lattice().cell;
    let plane = brink.plane;
    let rise = plane.extended(patch.lattice(), edge.outside - edge.inside).top - plane.top;
    let top = |share: f64| f64::from(plane.top) + f64::from(rise) * share;
    let [near_top, far_top] = [edge.inside, edge.outside].map(|at| patch.tops[at].height);
    let is_over_wall = f64::from(far_top) < top(1.0) - Brink::UNDER_TOP * cell;
    if !is_over_wall || edge.y() < top(0.5) - 1.5 * cell {
        return None;
    }
    let under_corner = f64::from(near_top - plane.top).min(-0.25 * cell) - 0.05 * cell;
    let wall = edge.exit(|share| edge.y().min(top(share) + under_corner))?;
    let at = |share: f64| {
        let nearness = lerp(brink.nearness, 1.0, (share / wall.max(1e-6)).min(1.0) as f32);
        Brink { nearness, ..brink }
    };
    let depth = |share: f64| at(share).depth(cell as f32) * patch.snow[edge.inside].fade;
    let above = |share: f64| edge.y() - top(share) - f64::from(depth(share));
    let share = if above(0.0) < 0.0 && above(wall) > 0.0 {
        wall * root::crossing(above(0.0), above(wall), cell, |part| above(part * wall))
    } else {
        wall
    };

    let face = edge.bare(wall, edge.y().min(top(wall) - Brink::UNDER_TOP * cell));
    let outward = brink.outward.lerp(face.normal.xz(), (share / wall.max(1e-6)) as f32);
    let over_rock = (edge.y() - top(share)) as f32;
    let crossing = Crossing {
        position: edge.along(share),
        snow: if over_rock > 0.0 { depth(share) } else { 0.0 },
        material: if over_rock < 0.0 { face.material } else { patch.top_material(edge.inside) },
        ..face
    };
    let place = OnLip {
        brink: Brink { outward: outward.normalize_or(brink.outward), ..at(share) },
        wall_normal: face.normal,
        under_lip: (-above(share)).max(0.0) as f32,
        over_rock,
    };
    Some(shade(patch, crossing, edge.inside, place))
}

/// Shades the top of a column's snow, where that is rounded.
pub fn shade_top(patch: &Patch, top: Crossing, at: IVec2, brink: Brink) -> Crossing {
    let place = OnLip {
        brink,
        wall_normal: Vec3::new(brink.outward.x, 0.0, brink.outward.y),
        under_lip: 0.0,
        over_rock: top.position.y as f32 - brink.plane.top,
    };
    shade(patch, top, at, place)
}

/// Turns normal and colour from the wall's to the snow's over about a cell. Only the distance round
/// the lip counts, so that vertices on different kinds of edge agree.
fn shade(patch: &Patch, crossing: Crossing, at: IVec2, place: OnLip) -> Crossing {
    let OnLip { brink, wall_normal, under_lip, over_rock } = place;
    let cell = patch.lattice().cell as f32;
    let fade = patch.snow[at].fade;
    let inward = (1.0 - brink.nearness) * Brink::WIDTH * cell;
    let fall = 2.0 * brink.drop(cell) * fade * brink.nearness / (Brink::WIDTH * cell);
    let snow_normal = upward(brink.plane.slope + snow_slope(patch, at) - brink.outward * fall);
    let snow_share = smoothstep(-0.8 * cell, 0.8 * cell, inward - under_lip);
    let top = patch.tops[at];
    Crossing {
        normal: wall_normal.lerp(snow_normal, snow_share).normalize_or(snow_normal),
        thickness: patch.snow.unrounded_depth(at),
        fade: fade * ramp(-0.9 * cell, 0.5 * cell, inward + over_rock),
        cos_slope: if top.is_open { upward(top.slope).y } else { crossing.cos_slope },
        ..crossing
    }
}
