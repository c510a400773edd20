//! TIFF and GeoTIFF, with their masks. Samples are read as stored, whichever end is called white.

mod codec;
mod geokeys;
mod geotiff;
mod picture_codec;
mod pixels;
mod rows;
mod tags;

use super::photo::refuse_encoding;
use crate::base::raster::Raster;
use crate::read::heights::plane::Plane;
use crate::read::heights::{Purpose, Reading, Samples};
use anyhow::{Result, bail, ensure};
use picture_codec::YCBCR;
use pixels::Image;
use tags::Tiff;
use tiff::tags::Tag;

/// Values of the photometric tag.
const RGB: usize = 2;
const PALETTE: usize = 3;
/// Bits of the subfile type.
const OVERVIEW: usize = 1;
const MASK: usize = 4;
/// The search for a mask ends after this many, since directories can form a loop.
const MAX_DIRECTORIES: usize = 64;

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let mut tiff = Tiff::open(bytes)?;
    let image = Image::open(&mut tiff)?;
    let mut warnings = Vec::new();
    let metadata = geotiff::metadata(&mut tiff, image.bands, &mut warnings)?;
    let is_geotiff = metadata.placement.is_some();
    let is_placed = is_geotiff || reading.is_placed;
    let photometric = tiff.setting(Tag::PhotometricInterpretation, 1)?;
    match photometric {
        0 | 1 | RGB => {}
        YCBCR if image.is_jpeg() => {}
        // The indices are the data of a map of classes, but mean nothing in a picture.
        PALETTE if is_placed && reading.channel.is_none() => {}
        PALETTE => bail!(
            "is a TIFF picture with a palette; convert it with `gdal_translate -expand rgb IN.tif OUT.tif`"
        ),
        _ => bail!(
            "is a TIFF in a colour space other than gray or RGB; convert it with `gdal_translate -co PHOTOMETRIC=RGB IN.tif OUT.tif`"
        ),
    }

    image.lossy_name().map_or(Ok(()), |name| refuse_encoding(name, reading))?;
    let size = [image.width, image.height];
    let mut plane = Plane::new(size, image.bands, image.sample_type.white(), reading)?;
    plane.alpha = alpha_band(&mut tiff, image.bands, photometric)?;
    plane.alpha_marks_voids |=
        is_geotiff || (reading.purpose == Purpose::Heights && reading.channel.is_none());
    let has_nodata = metadata.bands.values().any(|band| band.nodata.is_some());
    image.read(if has_nodata { f32::NAN } else { 0.0 }, |at, run| plane.put(at, run))?;

    let name = if is_geotiff { "GeoTIFF" } else { "TIFF" };
    let layout = if photometric == PALETTE { "palette indices" } else { plane.layout() };
    let mut samples = plane.finish(format!("{name}, {} {layout}", image.sample_type));
    samples.warnings = warnings;
    match find_mask(&mut tiff, size) {
        Ok(true) => mark_masked(&mut tiff, &mut samples.values)?,
        Ok(false) => {}
        Err(_) => {
            let fault =
                "is damaged after its first picture, so any mask of voids is lost; export it again";
            samples.doubt(reading.purpose, fault, &["nodata"]);
        }
    }
    // A picture of snow stays one when a world file places it.
    samples.holds_metres |= is_geotiff || (is_placed && reading.purpose == Purpose::Heights);
    samples.metadata = metadata;
    Ok(samples)
}

/// Makes voids where the TIFF in `bytes` is 0.
pub fn apply_mask(bytes: &[u8], values: &mut Raster<f32>) -> Result<()> {
    mark_masked(&mut Tiff::open(bytes)?, values)
}

fn alpha_band(tiff: &mut Tiff, bands: usize, photometric: usize) -> Result<Option<usize>> {
    let extras = tiff.integers::<u16>(Tag::ExtraSamples)?;
    if extras.is_empty() {
        return Ok((photometric == RGB && bands == 4).then_some(3));
    }
    // The extra samples are the last bands; 1 and 2 are the two kinds of alpha.
    let mut kinds = (1..bands).rev().zip(extras.iter().rev());
    Ok(kinds.find(|(_, kind)| matches!(kind, 1 | 2)).map(|(band, _)| band))
}

/// Moves to the directory of the first picture's mask, if it has one.
fn find_mask(tiff: &mut Tiff, size: [usize; 2]) -> Result<bool> {
    for _ in 0..MAX_DIRECTORIES {
        if !tiff.advance()? {
            break;
        }
        let kind = tiff.setting(Tag::NewSubfileType, 0)? & (OVERVIEW | MASK);
        let own = [tiff.setting(Tag::ImageWidth, 0)?, tiff.setting(Tag::ImageLength, 0)?];
        if kind == MASK && own == size {
            return Ok(true);
        } else if kind == 0 {
            // Another page begins, and later masks are its own.
            break;
        }
    }
    Ok(false)
}

fn mark_masked(tiff: &mut Tiff, values: &mut Raster<f32>) -> Result<()> {
    let mask = Image::open(tiff)?;
    ensure!(
        [mask.width, mask.height] == [values.width, values.height],
        "is a mask of {} x {} pixels, for a raster of {} x {}; remove it",
        mask.width,
        mask.height,
        values.width,
        values.height
    );
    mask.read(0.0, |(x, y), run| {
        let row = &mut values.values[y * mask.width + x..];
        let pixels = row.iter_mut().zip(run.iter().step_by(mask.bands));
        pixels.filter(|(_, shown)| **shown == 0.0).for_each(|(value, _)| *value = f32::NAN);
        Ok(())
    })
}
