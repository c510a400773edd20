//! JPEG, TGA and WebP, which hold eight bits a channel.

use crate::base::raster::memory;
use crate::read::heights::plane::Plane;
use crate::read::heights::{Encoding, Reading, Samples, check_size};
use anyhow::{Result, anyhow, ensure};
use image::{ImageDecoder, ImageFormat, ImageReader};
use image_webp::WebPDecoder;
use std::io::Cursor;

/// TGA has no signature, but few other files start with a legal map type, picture type and depth.
pub fn has_tga_header(bytes: &[u8]) -> bool {
    bytes.len() > 18
        && matches!(bytes[1..3], [0, 2 | 3 | 10 | 11] | [1, 1 | 9])
        && matches!(bytes[16], 8 | 15 | 16 | 24 | 32)
}

/// The decoder would paint the missing part of a JPEG gray: its last scan must reach an end marker.
pub fn is_whole_jpeg(bytes: &[u8]) -> bool {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
    last(0xd9) > last(0xda)
}

/// Whether a WebP has lost colour.
pub fn is_lossy_webp(bytes: &[u8]) -> bool {
    WebPDecoder::new(Cursor::new(bytes)).is_ok_and(|mut webp| webp.is_lossy())
}

/// For pictures whose compression, of this `name`, loses colour.
pub fn refuse_encoding(name: &str, reading: &Reading) -> Result<()> {
    ensure!(
        reading.encoding == Encoding::Gray,
        "is a {name}, whose loss of colour ruins encoded heights; use the PNG tile"
    );
    Ok(())
}

pub fn decode(format: ImageFormat, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let is_jpeg = format == ImageFormat::Jpeg;
    // At best, JPEG spends a bit on a block of 64 pixels, and TGA two bytes on a run of 128. WebP needs
    // next to nothing for a picture of one colour.
    let (name, pixels_per_byte) = match format {
        ImageFormat::Jpeg => ("JPEG", 512),
        ImageFormat::WebP => ("WebP", 1 << 20),
        _ => ("TGA", 64),
    };
    let damaged = |error| anyhow!("is not a whole {name} ({error}); export it again");
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let width = width as usize;
    let height = height as usize;
    check_size(width, height, bytes.len() * pixels_per_byte)?;
    ensure!(!is_jpeg || is_whole_jpeg(bytes), "is a JPEG that was cut short; export it again");
    if is_jpeg || is_lossy_webp(bytes) {
        refuse_encoding(name, reading)?;
    }
    let channels = usize::from(decoder.color_type().channel_count());
    let mut pixels = memory::zeroed(decoder.total_bytes() as usize)?;
    // A decoder may hold the whole picture in a form of its own, such as 16-bit coefficients.
    memory::ensure_room(if format == ImageFormat::Tga {
        width * height
    } else {
        2 * pixels.len()
    })?;
    decoder.read_image(&mut pixels).map_err(damaged)?;

    let mut plane = Plane::new([width, height], channels, Some(255.0), reading)?;
    for (y, row) in pixels.chunks(width * channels).take(height).enumerate() {
        plane.put((0, y), &row.iter().map(|&byte| f32::from(byte)).collect::<Vec<_>>())?;
    }
    let format = format!("{name}, 8-bit {}", plane.layout());
    Ok(plane.finish(format))
}
