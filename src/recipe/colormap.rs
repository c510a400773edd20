//! `heightmap.colormap`.

use super::raster_file::Site;
use super::{Files, read_as};
use crate::formats::heights::{self, Channel, Reading};
use crate::math::color::{to_byte, to_srgb};
use crate::raster::Draped;
use crate::raster::Raster;
use crate::syntax::Cursor;
use anyhow::Result;
use glam::Vec3;

/// Reads a picture of any format that a heightmap may have, as sRGB and alpha. Voids are clear.
pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &Site,
    warnings: &mut Vec<String>,
) -> Result<Draped<[u8; 4]>> {
    let (picture, georeference) = read_as(at, files, |path, bytes| {
        let read = |channel| {
            heights::decode(path, bytes, &Reading { channel: Some(channel), ..Reading::default() })
        };
        let mut picture = Raster::filled(0, 0, [0; 4]);
        let mut georeference = None;
        for channel in [Channel::R, Channel::G, Channel::B, Channel::A] {
            let samples = match read(channel) {
                Err(_) if channel == Channel::A => break,
                samples => samples?,
            };
            if channel == Channel::R {
                picture =
                    samples.values.map(|value| [0, 0, 0, u8::MAX * u8::from(!value.is_nan())]);
            }
            // Floats hold linear light.
            let is_linear = samples.step == 0.0 && channel != Channel::A;
            for (pixel, value) in picture.values.iter_mut().zip(&samples.values.values) {
                let unit = value / samples.scale[1] as f32;
                pixel[channel as usize] =
                    if is_linear { to_srgb(Vec3::splat(unit))[0] } else { to_byte(unit) };
            }
            georeference = samples.georeference;
        }
        Ok((picture, georeference))
    })?;
    site.drape(at, picture, georeference.as_ref(), warnings)
}
