//! A wall whitens, and its shading rounds, just over the snow at its foot.

use super::{Crossing, Patch};
use crate::base::math::ramp;
use crate::terrain::field::upward;
use crate::terrain::snow::{NearWall, SnowPlane};
use glam::{IVec2, Vec3Swizzles};

/// A column that keeps this share of its snow is not at the drip line of a real overhang.
const UNSHELTERED: f32 = 0.75;

/// Dusts a crossing that faces the air at height `y` in column `at`. Under a ledge too narrow to
/// keep snow off, the snow is in the next column.
pub fn dusted_near(patch: &Patch, wall: Crossing, at: IVec2, y: f64) -> Crossing {
    let is_exposed =
        |at: IVec2| patch.tops.rect.contains(at) && y >= f64::from(patch.tops[at].height);
    if is_exposed(at) {
        return dusted(patch, wall, at);
    }
    let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
    beside
        .into_iter()
        .filter(|&foot| is_exposed(foot) && patch.snow[foot].fade > UNSHELTERED)
        .map(|foot| dusted(patch, wall, foot))
        .max_by(|a, b| a.fade.total_cmp(&b.fade))
        .filter(|best| best.fade > wall.fade)
        .unwrap_or(wall)
}

/// Dusts a wall up to two cells above the snow in column `foot`.
pub fn dusted(patch: &Patch, mut wall: Crossing, foot: IVec2) -> Crossing {
    let lattice = patch.lattice();
    let plane = match *patch.snow.near_wall(foot) {
        NearWall::Foot(plane) | NearWall::Buried(plane) => Some(plane),
        _ => patch.snow.plane(&patch.tops, foot),
    };
    let Some(SnowPlane { top, slope, depth }) = plane else { return wall };
    let run = (wall.position.xz() - lattice.place(foot)).as_vec2();
    let rise = slope.dot(run).clamp(-run.length(), run.length());
    let above = wall.position.y as f32 - (top + depth) - rise;
    let nearness = ramp(2.0 * lattice.cell as f32, 0.0, above) * ramp(0.3, 0.7, upward(slope).y);
    let fade = patch.snow[foot].fade * nearness;
    if fade > wall.fade {
        wall.thickness = depth;
        wall.fade = fade;
    }
    wall.normal =
        wall.normal.lerp(upward(slope), 0.6 * nearness * nearness).normalize_or(wall.normal);
    wall
}
