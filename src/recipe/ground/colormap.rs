//! `heightmap.colormap`.

use super::raster_file::{MapTarget, RawKeys};
use super::tiles::{File, MapPixel, MapSource, MapTile, Need, Overlap};
use crate::base::math::color::{to_byte, to_srgb};
use crate::base::raster::{Channel, Draped, Picture};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::RasterPath;
use crate::read::heights::{Purpose, Reading, Samples};
use crate::recipe::Files;
use anyhow::Result;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ColormapKeys {
    /// A picture of any size, or its tiles. It is placed as a snow map is.
    #[serde(rename = "path")]
    _path: RasterPath,
    /// For tiles: the pixels that neighbours share. Default: what their pixels show.
    #[serde(rename = "overlap")]
    _overlap: Option<Overlap>,
    /// For tiles: `{y}` runs north. Default: what their pixels show.
    #[serde(rename = "flip_tiles")]
    _flip_tiles: Option<bool>,
    /// The layout of a file without a header. Default: inferred.
    #[serde(rename = "raw")]
    _raw: Option<RawKeys>,
}

pub const ALPHA: usize = 3;

/// Reads a picture of any format that a heightmap may have, as sRGB and alpha. Voids are clear.
pub fn lower(
    at: &Cursor,
    files: &dyn Files,
    site: &MapTarget,
    warnings: &mut Vec<String>,
) -> Result<Draped<[u8; 4]>> {
    let raw = at.key("raw").if_given(Cursor::decode)?;
    let source = MapSource::open(at, files, move |file| decode(&file, raw))?;
    Ok(site.drape(at, source, |_| Need::Nothing, warnings)?.0)
}

pub fn read_channel(file: &File, raw: Option<RawKeys>, channel: Channel) -> Result<Samples> {
    file.samples(&Reading {
        purpose: Purpose::Colour,
        channel: Some(channel),
        raw: raw.map(RawKeys::layout),
        ..Reading::default()
    })
}

fn decode(file: &File, raw: Option<RawKeys>) -> Result<MapTile<[u8; 4]>> {
    let mut about = read_channel(file, raw, Channel::R)?;
    let mut pixels = Picture::try_zeroed(about.values.width, about.values.height)?;
    paint(&mut pixels, 0, &about);
    about.values.take();
    paint(&mut pixels, 1, &read_channel(file, raw, Channel::G)?);
    paint(&mut pixels, 2, &read_channel(file, raw, Channel::B)?);
    if about.has_alpha {
        paint(&mut pixels, ALPHA, &read_channel(file, raw, Channel::A)?);
    }
    pixels
        .values
        .iter_mut()
        .filter(|pixel| pixel[ALPHA] == 0)
        .for_each(|pixel| *pixel = MapPixel::VOID);
    about.warnings.clear();
    Ok(MapTile { about, pixels })
}

/// Fills one channel, alpha last. A pixel stays clear only if all three colours are voids.
fn paint(picture: &mut Picture, channel: usize, samples: &Samples) {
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
