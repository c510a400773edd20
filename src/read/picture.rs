//! Reads eight-bit pictures.

use super::heights;
use crate::base::raster::{Picture, memory};
use anyhow::{Result, anyhow, bail, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{ImageFormat, ImageReader};
use std::io::Cursor;

/// The most pixels that a decoded picture may have.
const MAX_PIXELS: u64 = 1 << 26;

/// Reads a PNG, JPEG, TGA, WebP or KTX2. The error carries on from the file's name.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    decode_within(bytes, usize::MAX)
}

pub fn is_jpeg(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
}

pub fn is_ktx2(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xabKTX 20")
}

/// As [`decode`], but refuses a picture of over `side` pixels a side.
pub fn decode_within(bytes: &[u8], side: usize) -> Result<Picture> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ if is_ktx2(bytes) => return decode_ktx2(bytes, side),
        _ if heights::has_tga_header(bytes) => ImageFormat::Tga,
        _ => bail!("is not a PNG, JPEG, TGA, WebP or KTX2; export it as one"),
    };
    ensure!(
        format != ImageFormat::Jpeg || heights::is_whole_jpeg(bytes),
        "is a JPEG that was cut short; export it again"
    );
    let reader = || ImageReader::with_format(Cursor::new(bytes), format);
    let damaged = |error| anyhow!("is not a whole picture ({error}); export it again");
    let (width, height) = reader().into_dimensions().map_err(damaged)?;
    check_size(width, height, side)?;
    let values = reader().decode().map_err(damaged)?.into_rgba8().as_chunks().0.to_vec();
    Ok(Picture { width: width as usize, height: height as usize, values })
}

/// The first and largest picture of a Basis Universal texture.
fn decode_ktx2(bytes: &[u8], side: usize) -> Result<Picture> {
    let unread = |error| {
        anyhow!(
            "is not a whole KTX2 of Basis Universal colours ({error:?}); export it again, or as a PNG"
        )
    };
    let texture = Transcoder::new(bytes).map_err(unread)?;
    let (width, height) = texture.base_dimensions();
    check_size(width, height, side)?;
    let pixels = texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(unread)?;
    let values = pixels.as_chunks().0.to_vec();
    ensure!(
        values.len() == (width * height) as usize,
        "has mipmaps of the wrong size; export it again"
    );
    Ok(Picture { width: width as usize, height: height as usize, values })
}

fn check_size(width: u32, height: u32, side: usize) -> Result<()> {
    ensure!(
        width.max(height) as usize <= side,
        "is {width} x {height}, but may have {side} pixels a side; resize it"
    );
    ensure!(
        (1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))),
        "is {width} x {height}, but a picture may have 1 to {MAX_PIXELS} pixels; resize it"
    );
    // A decoder holds the picture in a form of its own, beside our copy.
    memory::ensure_room(12 * width as usize * height as usize)
}

/// The channels of the pixels of a PNG that a bake wrote, as they are stored.
pub fn decode_own_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut pixels).ok().map(|_| pixels)
}
