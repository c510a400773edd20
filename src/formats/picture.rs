//! Eight-bit pictures.

use crate::raster::Raster;
use anyhow::Result;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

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
