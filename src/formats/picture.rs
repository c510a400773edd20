//! Eight-bit pictures.

use crate::level::{Pass, PictureFormat};
use crate::raster::{Picture, Raster};
use anyhow::{Result, anyhow, bail, ensure};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use std::io::Cursor;

/// High enough that the blocks do not show in a normal map.
const JPEG_QUALITY: u8 = 92;

/// The most pixels that a decoded picture may have.
const MAX_PIXELS: u64 = 1 << 26;

/// Reads a PNG, JPEG or TGA. The error carries on from the file's name.
pub fn decode(bytes: &[u8]) -> Result<Picture> {
    decode_within(bytes, usize::MAX)
}

pub fn is_jpeg(bytes: &[u8]) -> bool {
    image::guess_format(bytes).is_ok_and(|format| format == ImageFormat::Jpeg)
}

/// Likewise, unless it has over `side` pixels a side.
pub fn decode_within(bytes: &[u8], side: usize) -> Result<Picture> {
    let format = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format,
        _ if super::heights::has_tga_header(bytes) => ImageFormat::Tga,
        _ => bail!("is not a PNG, JPEG or TGA; export it as one"),
    };
    ensure!(
        format != ImageFormat::Jpeg || super::heights::is_whole_jpeg(bytes),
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

/// Undoes [`encode_png`]. `None` for any other file.
pub fn decode_own_png<const CHANNELS: usize>(bytes: &[u8]) -> Option<Raster<[u8; CHANNELS]>> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let [width, height] = [reader.info().width, reader.info().height].map(|side| side as usize);
    let mut values = vec![[0; CHANNELS]; width * height];
    let frame = reader.next_frame(values.as_flattened_mut()).ok()?;
    (frame.line_size == width * CHANNELS).then_some(Raster { width, height, values })
}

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
