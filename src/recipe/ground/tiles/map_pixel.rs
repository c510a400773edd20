//! What joining tiles needs to know of their pixels.

use crate::base::raster::{self, Pixel};
use bytemuck::Pod;
use glam::{U8Vec4, Vec4};

pub trait MapPixel: Pixel + Pod {
    const VOID: Self;

    fn is_void(self) -> bool;

    /// Its channels. A single value is in X.
    fn channels(self) -> Vec4;

    fn from_channels(channels: Vec4) -> Self;

    /// The lowest and highest of each channel, voids aside.
    fn extremes(pixels: &[Self]) -> [Vec4; 2];
}

impl MapPixel for f32 {
    const VOID: Self = Self::NAN;

    #[inline]
    fn is_void(self) -> bool {
        self.is_nan()
    }

    #[inline]
    fn channels(self) -> Vec4 {
        Vec4::new(self, 0.0, 0.0, 0.0)
    }

    fn from_channels(channels: Vec4) -> Self {
        channels.x
    }

    fn extremes(pixels: &[Self]) -> [Vec4; 2] {
        <[f32; 2]>::from(raster::range(pixels)).map(Self::channels)
    }
}

/// A colour that is clear, or weights that are all 0, count as a void.
impl MapPixel for [u8; 4] {
    const VOID: Self = [0; 4];

    #[inline]
    fn is_void(self) -> bool {
        self == Self::VOID
    }

    #[inline]
    fn channels(self) -> Vec4 {
        U8Vec4::from(self).as_vec4()
    }

    fn from_channels(channels: Vec4) -> Self {
        (channels + 0.5).as_u8vec4().into()
    }

    fn extremes(pixels: &[Self]) -> [Vec4; 2] {
        let shown =
            pixels.iter().filter(|pixel| !pixel.is_void()).map(|&pixel| U8Vec4::from(pixel));
        let ends = shown
            .fold([U8Vec4::MAX, U8Vec4::ZERO], |[low, high], own| [low.min(own), high.max(own)]);
        ends.map(|end| end.as_vec4())
    }
}
