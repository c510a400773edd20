//! Eight-bit pictures.

use crate::level::PictureFormat;
use crate::raster::Raster;
use anyhow::Result;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// High enough that the blocks do not show in a normal map.
const JPEG_QUALITY: u8 = 92;

/// A file of gray or RGB pixels.
pub fn encode<const CHANNELS: usize>(
    picture: &Raster<[u8; CHANNELS]>,
    format: PictureFormat,
) -> Result<Vec<u8>> {
    if format == PictureFormat::Png {
        return encode_png(picture);
    }
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).write_image(
        picture.values.as_flattened(),
        picture.width as u32,
        picture.height as u32,
        if CHANNELS == 1 { ExtendedColorType::L8 } else { ExtendedColorType::Rgb8 },
    )?;
    Ok(bytes)
}

/// A PNG of gray, gray and alpha, RGB or RGBA pixels, by their number of channels.
pub fn encode_png<const CHANNELS: usize>(picture: &Raster<[u8; CHANNELS]>) -> Result<Vec<u8>> {
    use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    let mut bytes = Vec::new();
    // The default level takes over ten times as long, for files of about the same size.
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Paeth);
    let layout = [L8, La8, Rgb8, Rgba8][CHANNELS - 1];
    encoder.write_image(
        picture.values.as_flattened(),
        picture.width as u32,
        picture.height as u32,
        layout,
    )?;
    Ok(bytes)
}
