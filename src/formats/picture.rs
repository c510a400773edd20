//! Eight-bit pictures.

use crate::level::PictureFormat;
use crate::raster::{Picture, Raster};
use anyhow::{Context, Result, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use std::io::Cursor;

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

/// A PNG, JPEG or TGA picture. Errors carry on from the file's name.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    // The default limits refuse a header that claims over 512 MiB.
    let picture = ImageReader::with_format(Cursor::new(bytes), format).decode();
    let picture =
        picture.context("is not a whole PNG, JPEG or TGA picture; export it again")?.into_rgba8();
    ensure!(!picture.is_empty(), "has no pixels; export it again");
    Ok(Raster {
        width: picture.width() as usize,
        height: picture.height() as usize,
        values: picture.as_chunks().0.to_vec(),
    })
}
