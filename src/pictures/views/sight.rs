//! Which chunks views need, and how finely.

use crate::base::math::Bounds;
use crate::pictures::render::Orientation;
use crate::pictures::solid::reusable_lods;
use crate::pictures::sprites::toward;
use crate::spec::View;
use crate::terrain::level::{Chunk, Level};
use glam::DVec3;

/// A chunk that only casts shadows into a view is this many times coarser.
const OUT_OF_SIGHT: f64 = 4.0;
/// Chunks within this many cells of the eye light what it sees.
const NEARBY: f64 = 48.0;
/// The finest pixel, in cells: it gives the default bound of a mesh.
const FINEST: f64 = 1.0 / 3.0;
/// A coarse mesh shows less in perspective than from above, so a pixel counts as this many.
const COARSENING: f64 = 2.0;

/// Every chunk at the finest that a view needs, if the level's own meshes will do for that. No view then
/// depends on another.
pub fn all_chunks(level: &Level) -> Option<Vec<(Chunk, f64)>> {
    let pixel = FINEST * level.terrain.lattice.cell;
    let all: Vec<_> = level.chunks().into_iter().map(|chunk| (chunk, pixel)).collect();
    reusable_lods(level, &all).map(|_| all)
}

/// Each chunk that some view sees or is shaded by, with the least width of a pixel on it in metres.
pub fn chunks_in_sight(level: &Level, views: &[View]) -> Vec<(Chunk, f64)> {
    let terrain = &level.terrain;
    let lattice = &terrain.lattice;
    let snow = level.snow.as_ref().map_or(0.0, |snow| snow.deepest().into());
    let needed = |chunk: Chunk| {
        let bounds = Bounds {
            min: lattice.point(chunk.rect.min, lattice.bottom),
            max: lattice.point(chunk.rect.max, lattice.ceiling) + DVec3::Y * snow,
        };
        let pixels = views.iter().filter_map(|view| pixel_on(view, &bounds, lattice.cell));
        Some((chunk, pixels.reduce(f64::min)?.max(FINEST * lattice.cell)))
    };
    level.chunks().into_iter().filter_map(needed).collect()
}

fn pixel_on(view: &View, bounds: &Bounds, cell: f64) -> Option<f64> {
    let distance = view.eye.distance(view.eye.clamp(bounds.min, bounds.max));
    let pixel = COARSENING * distance / view.focal_length();
    let sun = toward(&view.sun, view.yaw()).as_dvec3();
    let shadow = -sun * bounds.size().y / sun.y.max(0.02);
    if distance < NEARBY * cell || is_in_frame(view, bounds, DVec3::ZERO) {
        Some(pixel)
    } else {
        is_in_frame(view, bounds, shadow).then_some(pixel.max(FINEST * cell) * OUT_OF_SIGHT)
    }
}

/// Whether a box, swept along a way, may reach into the picture.
fn is_in_frame(view: &View, bounds: &Bounds, sweep: DVec3) -> bool {
    let Orientation { right, up, back } = Orientation::looking(view.target - view.eye);
    let [across, down] = view.size.map(|side| (side as f64 / 2.0 / view.focal_length()) as f32);
    // The sides of the frustum, facing inwards.
    let sides =
        [right - back * across, -right - back * across, up - back * down, -up - back * down];
    sides.map(|side| side.as_dvec3()).iter().all(|&inward| {
        let farthest = DVec3::select(inward.cmpgt(DVec3::ZERO), bounds.max, bounds.min);
        (farthest - view.eye).dot(inward) + sweep.dot(inward).max(0.0) >= 0.0
    })
}
