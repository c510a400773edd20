//! Reads eight-bit pictures.

use super::heights;
use crate::base::raster::Picture;
use anyhow::{Result, anyhow, bail, ensure};
use image::{ImageFormat, ImageReader};
use std::io::Cursor;

/// The most pixels that a decoded picture may have.
const MAX_PIXELS: u64 = 1 << 26;

/// Reads a PNG, JPEG or TGA. The error carries on from the file's name.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    decode_within(bytes, usize::MAX)
}

pub fn is_jpeg(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
}

/// As [`decode`], but refuses a picture of over `side` pixels a side.
pub fn decode_within(bytes: &[u8], side: usize) -> Result<Picture> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ if heights::has_tga_header(bytes) => ImageFormat::Tga,
        _ => bail!("is not a PNG, JPEG or TGA; export it as one"),
    };
    ensure!(
        format != ImageFormat::Jpeg || heights::is_whole_jpeg(bytes),
        "is a JPEG that was cut short; export it again"
    );
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let damaged = |error| anyhow!("is not a whole picture ({error}); export it again");
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    ensure!(
        width.max(height) as usize <= side,
        "is {width} x {height}, but may have {side} pixels a side; resize it"
    );
    ensure!(
        (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))),
        "is {width} x {height}, but a picture may have 1 to {MAX_PIXELS} pixels; resize it"
    );
    let values = reader().decode().map_err(damaged)?.into_rgba8().as_chunks().0.to_vec();
    Ok(Picture { width: width as usize, height: height as usize, values })
}

/// The channels of the pixels of a PNG that a bake wrote, as they are stored.
pub fn decode_own_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut pixels).ok().map(|_| pixels)
}
