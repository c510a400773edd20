//! One point of a pattern.

use crate::base::math::color::encode_normal;
use crate::base::math::vectorised;
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

#[derive(Clone, Copy, Default)]
pub struct Texel {
    /// Metres, at the pattern's own size.
    pub height: f32,
    /// A factor on the colour.
    pub shade: Vec3,
    /// A factor on the roughness, up to 1.
    pub roughness: f32,
}

/// In tangent space, with green up. The texels repeat every `size` metres, and their sides are powers of two.
pub fn normal_map<T: Sync>(
    texels: &Raster<T>,
    height_of: impl Fn(&T) -> f32 + Sync,
    size: Vec2,
) -> Raster<[u8; 3]> {
    let Raster { width, height: rows, .. } = *texels;
    // Metres between the neighbours on either side of a texel.
    let run = 2.0 * size / Vec2::new(width as f32, rows as f32);
    let height = |x: usize, y: usize| height_of(&texels[(x & (width - 1), y & (rows - 1))]);
    Raster::from_fn_parallel(width, rows, |x, y| {
        let left = height(x + width - 1, y) - height(x + 1, y);
        let down = height(x, y + 1) - height(x, y + rows - 1);
        encode_normal(Vec3::new(left, down * (run.x / run.y), run.x).normalize())
    })
}

/// What `texel` makes of the middle of each pixel, as a place on the unit square.
#[inline]
pub fn draw<T: Copy + Default + Send>(
    [width, height]: [usize; 2],
    texel: impl Fn(Vec2) -> T + Sync,
) -> Raster<T> {
    let mut drawn = Raster::filled(width, height, T::default());
    let step = Vec2::new(width as f32, height as f32).recip();
    drawn.values.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
        vectorised(
            #[inline(always)]
            || {
                for (x, slot) in row.iter_mut().enumerate() {
                    *slot = texel((Vec2::new(x as i32 as f32, y as f32) + 0.5) * step);
                }
            },
        );
    });
    drawn
}

/// Calls [`draw`] with a closure that is inlined, so that it has a loop of its own, which is vectorised if it can be.
macro_rules! drawn {
    ($size:expr, |$place:ident| $texel:expr) => {
        $crate::terrain::patterns::texel::draw(
            $size,
            #[inline(always)]
            move |$place| $texel,
        )
    };
}
pub(super) use drawn;
