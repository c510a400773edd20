//! Colour and normals laid on open ground from above, in place of those of its few vertices.

use crate::math::color::{from_srgb, to_byte, to_srgb};
use crate::raster::Raster;
use glam::{DVec2, I16Vec3, Vec3, Vec3Swizzles};

#[derive(Clone, Copy, Debug, Default)]
pub struct TerrainTexel {
    srgb: [u8; 3],
    mask: u8,
    normal: I16Vec3,
}

impl TerrainTexel {
    pub fn new(color: Vec3, normal: Vec3, mask: f32) -> Self {
        Self {
            srgb: to_srgb(color),
            mask: to_byte(mask),
            normal: (normal * f32::from(i16::MAX)).as_i16vec3(),
        }
    }
}

pub struct TerrainTexture {
    pub texels: Raster<TerrainTexel>,
    /// X and Z of the centre of the first texel.
    pub first: DVec2,
    pub pixels_per_metre: DVec2,
}

impl TerrainTexture {
    /// The linear colour, a normal of any length, and the mask.
    #[inline]
    pub(super) fn at(&self, position: Vec3) -> (Vec3, Vec3, f32) {
        let pixel = (position.xz().as_dvec2() - self.first) * self.pixels_per_metre;
        let taps = self.texels.taps(pixel.x, pixel.y);
        (
            self.texels.mix(taps, |texel| from_srgb(texel.srgb)),
            self.texels.mix(taps, |texel| texel.normal.as_vec3()),
            self.texels.mix(taps, |texel| f32::from(texel.mask) / 255.0),
        )
    }
}
