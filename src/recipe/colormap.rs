//! `heightmap.colormap`.

use super::raster_file::{Site, sidecars};
use super::{Files, read_as};
use crate::formats::heights::{self, Purpose, Reading, Samples};
use crate::math::color::{to_byte, to_srgb};
use crate::raster::{Channel, Draped, Picture};
use crate::syntax::Cursor;
use anyhow::Result;
use glam::Vec3;

const ALPHA: usize = 3;

/// Reads a picture of any format that a heightmap may have, as sRGB and alpha. Voids are clear.
pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &Site,
    warnings: &mut Vec<String>,
) -> Result<Draped<[u8; 4]>> {
    let (picture, georeference) = read_as(at, files, |path, bytes| {
        let sidecars = sidecars(path, bytes, files)?;
        let read = |channel| {
            let reading =
                Reading { purpose: Purpose::Colour, channel: Some(channel), ..Reading::default() };
            heights::decode(path, bytes, &sidecars, &reading)
        };
        let red = read(Channel::R)?;
        let mut picture = Picture::try_zeroed(red.values.width, red.values.height)?;
        let georeference = red.georeference.clone();
        let has_alpha = red.has_alpha;
        paint(&mut picture, 0, red);
        paint(&mut picture, 1, read(Channel::G)?);
        paint(&mut picture, 2, read(Channel::B)?);
        if has_alpha {
            paint(&mut picture, ALPHA, read(Channel::A)?);
        }
        Ok((picture, georeference))
    })?;
    site.drape(at, picture, georeference.as_ref(), warnings)
}

/// Fills one channel, alpha last. A pixel stays clear only if all three colours are voids.
fn paint(picture: &mut Picture, channel: usize, samples: Samples) {
    // Floats hold linear light.
    let is_linear = samples.step == 0.0;
    for (pixel, &value) in picture.values.iter_mut().zip(&samples.values.values) {
        let stored = if value.is_nan() { samples.nodata.unwrap_or(0.0) } else { value };
        let unit = stored / samples.scale[1] as f32;
        if channel == ALPHA {
            pixel[ALPHA] &= to_byte(unit);
        } else {
            pixel[channel] = if is_linear { to_srgb(Vec3::splat(unit))[0] } else { to_byte(unit) };
            pixel[ALPHA] |= u8::MAX * u8::from(!value.is_nan());
        }
    }
}
