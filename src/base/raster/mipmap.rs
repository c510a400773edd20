//! A picture that repeats, with ever smaller copies to read from afar.

use super::{Raster, Tap};
use crate::base::math::color::{from_srgb, to_byte, to_srgb};
use crate::base::math::floor_to_int;
use glam::{DVec2, DVec3, Vec3};
use std::iter::successors;
use std::sync::OnceLock;

#[derive(Debug, serde::Serialize)]
pub struct Mipmap {
    picture: Raster<[u8; 3]>,
    is_srgb: bool,
    /// Down to one pixel. Only our own pictures read them.
    #[serde(skip)]
    smaller: OnceLock<Vec<Raster<[u8; 3]>>>,
    #[serde(skip)]
    mean: OnceLock<Vec3>,
}

impl Mipmap {
    pub fn new(picture: Raster<[u8; 3]>, is_srgb: bool) -> Self {
        Self { picture, is_srgb, smaller: OnceLock::new(), mean: OnceLock::new() }
    }

    fn halved(&self, level: &Raster<[u8; 3]>) -> Option<Raster<[u8; 3]>> {
        let pixel = |x: usize, y: usize| {
            let taps = level.taps(2.0 * x as f64 + 0.5, 2.0 * y as f64 + 0.5);
            let mean = level.mix(taps, |pixel| self.decode(pixel));
            if self.is_srgb { to_srgb(mean) } else { mean.to_array().map(to_byte) }
        };
        let [width, height] = [level.width, level.height].map(|side| side.div_ceil(2));
        (level.values.len() > 1).then(|| Raster::from_fn(width, height, pixel))
    }

    /// The picture, halved so many times if it can be.
    #[inline]
    fn level(&self, times: usize) -> &Raster<[u8; 3]> {
        let smaller = self.smaller.get_or_init(|| {
            successors(self.halved(&self.picture), |last| self.halved(last)).collect()
        });
        smaller[..times.min(smaller.len())].last().unwrap_or(&self.picture)
    }

    #[inline]
    fn decode(&self, pixel: [u8; 3]) -> Vec3 {
        if self.is_srgb {
            from_srgb(pixel)
        } else {
            glam::U8Vec3::from(pixel).as_vec3() * (1.0 / 255.0)
        }
    }

    pub fn picture(&self) -> &Raster<[u8; 3]> {
        &self.picture
    }

    pub fn mean(&self) -> Vec3 {
        *self.mean.get_or_init(|| {
            let pixels = &self.picture.values;
            let sum: DVec3 = pixels.iter().map(|&pixel| self.decode(pixel).as_dvec3()).sum();
            (sum / pixels.len() as f64).as_vec3()
        })
    }

    /// The linear value around a place. `footprint` is a width; both are in repeats.
    #[inline]
    pub fn sample(&self, place: DVec2, footprint: f32) -> Vec3 {
        let pixels = (footprint * self.picture().width as f32) as u32;
        let level = self.level(pixels.max(1).ilog2() as usize);
        let tap = |place: f64, count: usize| {
            let pixel =
                (place - f64::from(floor_to_int(place))).clamp(0.0, 1.0) * count as f64 + 0.5;
            let second = pixel as usize;
            Tap {
                first: if second == 0 { count - 1 } else { second - 1 },
                second: if second == count { 0 } else { second },
                weight: (pixel - second as f64) as f32,
            }
        };
        let mut sum = Vec3::ZERO;
        for (pixel, weight) in
            level.weighted((tap(place.x, level.width), tap(place.y, level.height)))
        {
            sum += self.decode(pixel) * weight;
        }
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stripes_repeat_close_up_and_blend_in_linear_light_from_afar() {
        let stripes = Mipmap::new(Raster::from_fn(2, 2, |x, _| [255 * x as u8; 3]), true);
        let close = [-0.25, 0.0, 3.25].map(|x| stripes.sample(DVec2::new(x, 0.0), 0.0).x);
        assert_eq!(close, [1.0, 0.5, 0.0]);
        assert!((stripes.sample(DVec2::splat(0.25), 9.0).x - 0.5).abs() < 0.01);
    }
}
