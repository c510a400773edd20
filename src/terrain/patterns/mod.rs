//! The built-in tiling materials. Each is a function on the unit square that repeats beyond it.

pub mod films;
mod masonry;
mod periodic;
mod rock;
mod snow;
mod soil;
mod texel;
mod water;

use crate::base::math::color::{to_byte, to_srgb};
use crate::base::raster::Raster;
use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use texel::{Texel, drawn};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// Bedded and fractured.
    Rock,
    /// Earth with grit and stones.
    Soil,
    /// Settled, with ripples.
    Snow,
    /// Courses of blocks.
    Masonry,
}

#[derive(Serialize, Deserialize)]
pub struct PatternPictures {
    /// An sRGB picture for each colour that was asked for.
    pub colors: Vec<Raster<[u8; 3]>>,
    /// A normal map in tangent space, with green up.
    pub normal: Raster<[u8; 3]>,
    /// A factor on the material's own.
    pub roughness: Raster<u8>,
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

    /// The pixels along the side of its pictures.
    pub fn side(self) -> usize {
        if matches!(self, Self::Rock | Self::Masonry) { 1024 } else { 512 }
    }

    /// Draws it with each of some linear `colors` as its mean. `side` is a power of two.
    pub fn draw(self, side: usize, colors: &[Vec3]) -> PatternPictures {
        let size = [side; 2];
        let texels = match self {
            Self::Rock => drawn!(size, |place| rock::texel(place)),
            Self::Soil => drawn!(size, |place| soil::texel(place)),
            Self::Snow => drawn!(size, |place| snow::texel(place)),
            Self::Masonry => drawn!(size, |place| masonry::texel(place)),
        };
        let total = texels.values.iter().map(|texel| texel.shade.as_dvec3()).sum::<glam::DVec3>();
        let mean = (total / (side * side) as f64).as_vec3();
        let colored = |&color: &Vec3| {
            Raster::from_fn_parallel(side, side, |x, y| {
                to_srgb(texels[(x, y)].shade / mean * color)
            })
        };
        PatternPictures {
            colors: colors.iter().map(colored).collect(),
            normal: texel::normal_map(&texels, |own| own.height, Vec2::splat(self.size() as f32)),
            roughness: texels.map(|texel| to_byte(texel.roughness)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_step_no_more_across_their_edges_than_inside() {
        for pattern in [Pattern::Rock, Pattern::Soil, Pattern::Snow, Pattern::Masonry] {
            let drawn = pattern.draw(pattern.side(), &[Vec3::splat(0.3)]);
            for picture in [&drawn.colors[0], &drawn.normal] {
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
