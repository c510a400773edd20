//! Writes eight-bit pictures.

use crate::base::raster::{Picture, Raster, Rect};
use crate::read::picture::{decode, decode_own_png};
use crate::spec::Pass;
use crate::terrain::level::PictureFormat;
use anyhow::{Context, Result};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

/// High enough that the blocks do not show in a normal map.
const JPEG_QUALITY: u8 = 92;

/// A file of gray, gray and alpha, RGB or RGBA pixels, by their number of channels.
pub fn encode<const CHANNELS: usize>(
    picture: &Raster<[u8; CHANNELS]>,
    format: PictureFormat,
) -> Result<Vec<u8>> {
    encode_bytes(picture.values.as_flattened(), picture.whole(), format)
}

pub fn encode_png<const CHANNELS: usize>(picture: &Raster<[u8; CHANNELS]>) -> Result<Vec<u8>> {
    encode(picture, PictureFormat::Png)
}

/// As [`encode`], given the channels of the pixels of a rectangle.
pub fn encode_bytes(pixels: &[u8], rect: Rect, format: PictureFormat) -> Result<Vec<u8>> {
    use ExtendedColorType::{L8, La8, Rgb8, Rgba8};
    let channels = pixels.len() / (rect.width * rect.height);
    file(pixels, rect, [L8, La8, Rgb8, Rgba8][channels - 1], format)
}

/// The PNG of a pass of sprites.
pub fn encode_pass(picture: &Picture, pass: Pass) -> Result<Vec<u8>> {
    let layout =
        if pass == Pass::Depth { ExtendedColorType::La16 } else { ExtendedColorType::Rgba8 };
    file(picture.values.as_flattened(), picture.whole(), layout, PictureFormat::Png)
}

/// The reverse. The error carries on from the file's name.
pub fn decode_pass(bytes: &[u8], pass: Pass) -> Result<Picture> {
    let mut picture = decode(bytes)?;
    if pass == Pass::Depth {
        let stored = decode_own_png(bytes).filter(|own| own.len() == 4 * picture.values.len());
        let stored = stored.context("is not of 16-bit gray and alpha; bake it again")?;
        picture.values = stored
            .as_chunks()
            .0
            .iter()
            .map(|&[high, low, alpha, _]| [low, high, alpha, alpha])
            .collect();
    }
    Ok(picture)
}

/// A PNG of 16-bit values, given in the machine's order of bytes.
pub fn encode_gray16(picture: &Raster<[u8; 2]>) -> Result<Vec<u8>> {
    file(picture.values.as_flattened(), picture.whole(), ExtendedColorType::L16, PictureFormat::Png)
}

fn file(
    pixels: &[u8],
    rect: Rect,
    layout: ExtendedColorType,
    format: PictureFormat,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let [width, height] = [rect.width as u32, rect.height as u32];
    match format {
        // The default level takes over ten times as long, for files of about the same size.
        PictureFormat::Png => {
            PngEncoder::new_with_quality(&mut bytes, CompressionType::Fast, FilterType::Paeth)
                .write_image(pixels, width, height, layout)
        }
        PictureFormat::Jpeg => JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY)
            .write_image(pixels, width, height, layout),
    }?;
    Ok(bytes)
}
