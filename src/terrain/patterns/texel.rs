//! One point of a pattern.

use crate::base::math::color::encode_normal;
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Texel {
    /// Metres, at the pattern's own size.
    pub height: f32,
    /// A factor on the colour.
    pub shade: Vec3,
    /// A factor on the roughness, up to 1.
    pub roughness: f32,
}

/// In tangent space, with green up. The texels repeat every `size` metres, and their sides are powers of two.
pub fn normal_map(texels: &Raster<Texel>, size: Vec2) -> Raster<[u8; 3]> {
    let Raster { width, height: rows, .. } = *texels;
    // Metres between the neighbours on either side of a texel.
    let run = 2.0 * size / Vec2::new(width as f32, rows as f32);
    let height = |x: usize, y: usize| texels[(x & (width - 1), y & (rows - 1))].height;
    Raster::from_fn_parallel(width, rows, |x, y| {
        let left = height(x + width - 1, y) - height(x + 1, y);
        let down = height(x, y + 1) - height(x, y + rows - 1);
        encode_normal(Vec3::new(left, down * (run.x / run.y), run.x).normalize())
    })
}
