//! The built-in tiling materials. Each is a function on the unit square that repeats beyond it.

mod masonry;
mod periodic;
mod rock;
mod snow;
mod soil;
mod texel;

use crate::base::math::color::{encode_normal, to_byte, to_srgb};
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};
use texel::Texel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pattern {
    Rock,
    Soil,
    Snow,
    Masonry,
}

/// A pattern's pictures, in no particular colour.
pub struct Drawn {
    /// Factors on a colour, whose mean is 1.
    shades: Raster<Vec3>,
    /// In tangent space, green up.
    pub normal: Raster<[u8; 3]>,
    /// A factor on the material's own.
    pub roughness: Raster<[u8; 1]>,
}

impl Pattern {
    /// The metres a repeat at which it looks life-size.
    pub fn size(self) -> f64 {
        match self {
            Self::Rock => 14.0,
            Self::Snow => 7.0,
            Self::Soil => 3.0,
            Self::Masonry => 6.0,
        }
    }

    pub fn draw(self) -> Drawn {
        // Each side is a power of two.
        let (side, texel): (usize, fn(Vec2) -> Texel) = match self {
            Self::Rock => (1024, rock::texel),
            Self::Soil => (512, soil::texel),
            Self::Snow => (512, snow::texel),
            Self::Masonry => (1024, masonry::texel),
        };
        let texels = Raster::from_fn_parallel(side, side, |x, y| {
            texel((Vec2::new(x as f32, y as f32) + 0.5) / side as f32)
        });

        let total = texels.values.iter().map(|texel| texel.shade.as_dvec3()).sum::<glam::DVec3>();
        let mean = (total / (side * side) as f64).as_vec3();
        // Metres between the neighbours on either side of a texel.
        let run = 2.0 * self.size() as f32 / side as f32;
        let height = |x: usize, y: usize| texels[(x & (side - 1), y & (side - 1))].height;
        let normal = |x: usize, y: usize| {
            let left = height(x + side - 1, y) - height(x + 1, y);
            let down = height(x, y + 1) - height(x, y + side - 1);
            encode_normal(Vec3::new(left, down, run).normalize())
        };
        Drawn {
            shades: texels.map(|texel| texel.shade / mean),
            normal: Raster::from_fn_parallel(side, side, normal),
            roughness: texels.map(|texel| [to_byte(texel.roughness)]),
        }
    }
}

impl Drawn {
    /// The pattern in sRGB, with this linear colour as its mean.
    pub fn colored(&self, color: Vec3) -> Raster<[u8; 3]> {
        let Raster { width, height, .. } = self.shades;
        Raster::from_fn_parallel(width, height, |x, y| to_srgb(self.shades[(x, y)] * color))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_step_no_more_across_their_edges_than_inside() {
        for pattern in [Pattern::Rock, Pattern::Soil, Pattern::Snow, Pattern::Masonry] {
            let drawn = pattern.draw();
            for picture in [drawn.colored(Vec3::splat(0.3)), drawn.normal] {
                let side = picture.width;
                for is_across in [false, true] {
                    let at = |a, b| picture[if is_across { (a, b) } else { (b, a) }];
                    let step = |line: usize| -> u32 {
                        let pairs = (0..side)
                            .flat_map(|n| at(line, n).into_iter().zip(at((line + 1) % side, n)));
                        pairs.map(|(a, b)| u32::from(a.abs_diff(b))).sum()
                    };
                    let inside = (0..side - 1).map(step).max().unwrap();
                    assert!(inside > 0 && step(side - 1) <= inside, "{pattern:?}");
                }
            }
        }
    }
}
