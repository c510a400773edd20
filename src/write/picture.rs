//! Writes eight-bit pictures.

use crate::base::raster::{Picture, Raster};
use crate::spec::Pass;
use crate::terrain::level::PictureFormat;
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

/// The PNG of a pass of sprites.
pub fn encode_pass(picture: &Picture, pass: Pass) -> Result<Vec<u8>> {
    png(
        picture,
        if pass == Pass::Depth { ExtendedColorType::La16 } else { ExtendedColorType::Rgba8 },
    )
}

/// A PNG of 16-bit values, given in the machine's order of bytes.
pub fn encode_gray16(picture: &Raster<[u8; 2]>) -> Result<Vec<u8>> {
    png(picture, ExtendedColorType::L16)
}

/// A PNG of gray, gray and alpha, RGB or RGBA pixels, by their number of channels.
pub fn encode_png<const CHANNELS: usize>(picture: &Raster<[u8; CHANNELS]>) -> Result<Vec<u8>> {
    use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    png(picture, [L8, La8, Rgb8, Rgba8][CHANNELS - 1])
}

fn png<const BYTES: usize>(
    picture: &Raster<[u8; BYTES]>,
    layout: ExtendedColorType,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // The default level takes over ten times as long, for files of about the same size.
    let encoder =
        PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Paeth);
    encoder.write_image(
        picture.values.as_flattened(),
        picture.width as u32,
        picture.height as u32,
        layout,
    )?;
    Ok(bytes)
}
