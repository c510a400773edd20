//! How fast snow deepens from one column to the next.

use super::Patch;
use crate::base::math::{lerp, ramp};
use crate::terrain::snow::NearWall;
use glam::{IVec2, Vec2};

/// Metres of depth gained in a metre along X and Z, among columns that share a top surface.
#[inline(always)]
pub fn snow_slope(patch: &Patch, at: IVec2) -> Vec2 {
    if patch.settings.is_none() {
        return Vec2::ZERO;
    }
    let rect = patch.tops.rect;
    let spacing = patch.lattice().spacing.as_vec2();
    if at.cmpgt(rect.min).all() && at.cmplt(rect.max).all() {
        let index = rect.index(at);
        let is_plain = |to: IVec2| patch.tops[to].is_open && !patch.snow.is_near_wall(to);
        let steps = [IVec2::ZERO, IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
        if patch.solid.is_plain() || steps.into_iter().all(|step| is_plain(at + step)) {
            let columns = &patch.snow.columns.values;
            let gain = |step: usize| columns[index + step].depth - columns[index - step].depth;
            return Vec2::new(gain(1), gain(rect.width())) / (spacing + spacing);
        }
    }
    Vec2::new(along(patch, at, IVec2::X, spacing.x), along(patch, at, IVec2::Y, spacing.y))
}

/// The slope along one axis, where a side may be missing or on another top surface.
#[inline(never)]
fn along(patch: &Patch, at: IVec2, step: IVec2, spacing: f32) -> f32 {
    let [(ahead, run_ahead), (behind, run_behind)] = [at + step, at - step].map(|to| {
        if patch.tops.rect.contains(to) && is_same_surface(patch, at, to, spacing) {
            (patch.snow.unrounded_depth(to), spacing)
        } else {
            (patch.snow.unrounded_depth(at), 0.0)
        }
    });
    (ahead - behind) / (run_ahead + run_behind).max(spacing)
}

/// Whether no cliff, brink or buried foot lies between the snow of two neighbours.
fn is_same_surface(patch: &Patch, at: IVec2, to: IVec2, spacing: f32) -> bool {
    let here = patch.tops[at];
    let next = patch.tops[to];
    let is_near =
        (here.is_open && next.is_open) || (next.height - here.height).abs() < 3.0 * spacing;
    is_near
        && match (patch.snow.near_wall(at), patch.snow.near_wall(to)) {
            (_, NearWall::Buried(_) | NearWall::Foot(_)) => !here.is_gentle(),
            (NearWall::Brink(_), NearWall::None) => next.is_gentle(),
            _ => true,
        }
}

/// Snow on an edit fades as it thins round the side, and over the last cell before it ends. Near a drip
/// line its own `fade` does that, more gently.
pub fn edge_fade(patch: &Patch, fade: f32, thickness: f32, depth: f32, snow_slope: Vec2) -> f32 {
    let cell = patch.lattice().cell as f32;
    let thinned = ramp(0.0, 0.6 * cell.min(depth), thickness)
        * ramp(0.0, 1.2 * cell * snow_slope.length(), depth);
    fade * lerp(1.0, thinned, fade * fade)
}

/// A thickness as it was before a drip line thinned it, so that the colour there follows the fade alone.
pub fn unfaded(thickness: f32, fade: f32) -> f32 {
    thickness / fade.max(0.01)
}
