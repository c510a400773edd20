//! Where rays go. Every choice is keyed by pixel, sample and bounce.

use super::scene::Surface;
use crate::base::math::{BAYER, Seed, sunflower};
use glam::{Vec2, Vec3};
use std::sync::LazyLock;

/// Paths that each pixel sends toward the sky.
pub const SKY_PATHS: usize = 2;

/// Pixels share out one set of sky directions over a square of this side.
const TILE: usize = BAYER.len();
const DIRECTIONS: usize = TILE * TILE * SKY_PATHS;

/// Cosine-weighted directions about +Z, along a sunflower spiral.
static HEMISPHERE: LazyLock<[Vec3; DIRECTIONS]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let share = (index as f32 + 0.5) / DIRECTIONS as f32;
        (sunflower(index).as_vec2() * share.sqrt()).extend((1.0 - share).sqrt())
    })
});

/// A sample's place within its pixel. The grid is sheared so that no two samples share a row or a
/// column, which gives nearly level and nearly upright edges more steps of alpha.
#[inline]
pub fn subpixel(sample: usize, per_axis: usize) -> Vec2 {
    let column = sample % per_axis;
    let row = sample / per_axis;
    let fine = Vec2::new(
        (column * per_axis + per_axis - 1 - row) as f32,
        (row * per_axis + column) as f32,
    );
    (fine + 0.5) / (per_axis * per_axis) as f32
}

/// The first direction of one of a pixel's sky paths.
#[inline]
pub fn tiled_direction(surface: &Surface, x: usize, y: usize, path: usize) -> Vec3 {
    leave(surface, path * TILE * TILE + usize::from(BAYER[y % TILE][x % TILE]))
}

#[inline]
pub fn random_direction(surface: &Surface, seed: Seed) -> Vec3 {
    leave(surface, (seed.unit() * DIRECTIONS as f32) as usize)
}

/// Turns a direction of the set to a surface, mirroring it out if it would enter the facet.
#[inline]
fn leave(surface: &Surface, index: usize) -> Vec3 {
    let local = HEMISPHERE[index];
    // A frame that turns smoothly everywhere but straight down, so that neighbours agree on it.
    let Vec3 { x, y, z } = surface.normal;
    let direction = if y > -0.9999 {
        let lean = (x * local.x + z * local.y) / (1.0 + y);
        Vec3::new(local.x, 0.0, local.y) - Vec3::new(x, 1.0 + y, z) * lean
            + surface.normal * local.z
    } else {
        Vec3::new(local.x, -local.z, local.y)
    };
    surface.away_from_facet(direction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_sample_is_central_and_four_share_no_row_or_column() {
        assert_eq!(subpixel(0, 1), Vec2::splat(0.5));
        let eighths = [0, 1, 2, 3].map(|sample| (subpixel(sample, 2) * 8.0).to_array());
        assert_eq!(eighths, [[3.0, 1.0], [7.0, 3.0], [1.0, 5.0], [5.0, 7.0]]);
    }

    #[test]
    fn sky_directions_are_cosine_weighted() {
        let mean = HEMISPHERE.iter().sum::<Vec3>() / DIRECTIONS as f32;
        assert!(mean.distance(Vec3::Z * 2.0 / 3.0) < 0.025, "{mean}");
    }
}
