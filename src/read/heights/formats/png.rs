//! PNG of every colour type and depth.

use crate::base::raster::memory;
use crate::read::heights::plane::Plane;
use crate::read::heights::{Reading, Samples, check_size};
use anyhow::{Result, anyhow};
use png::{BitDepth, ColorType, Decoder, Transformations};
use std::io::Cursor;

/// Deflate cannot shrink anything by more than this.
const BEST_RATIO: usize = 1032;

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let damaged = |error| anyhow!("is not a whole PNG ({error}); export it again");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let width = header.width as usize;
    let height = header.height as usize;
    let bits = header.bit_depth as u8;
    let is_interlaced = header.interlaced;
    let has_palette = header.color_type == ColorType::Indexed;
    check_size(width, height, bytes.len() * BEST_RATIO * 8 / header.bits_per_pixel())?;

    let mut reader = decoder.read_info().map_err(damaged)?;
    let (color, depth) = reader.output_color_type();
    let is_wide = depth == BitDepth::Sixteen;
    let white = if is_wide { 65_535.0 } else { 255.0 };
    let mut plane = Plane::new([width, height], color.samples(), Some(white), reading)?;
    let mut run = Vec::new();
    let mut put = |y: usize, row: &[u8]| {
        run.clear();
        if is_wide {
            run.extend(row.as_chunks().0.iter().map(|&pair| f32::from(u16::from_be_bytes(pair))));
        } else {
            run.extend(row.iter().map(|&byte| f32::from(byte)));
        }
        plane.put((0, y), &run)
    };
    if is_interlaced {
        let row_bytes = width * color.samples() * (1 + usize::from(is_wide));
        let mut frame = memory::zeroed(row_bytes * height)?;
        reader.next_frame(&mut frame).map_err(damaged)?;
        frame.chunks(row_bytes).enumerate().try_for_each(|(y, row)| put(y, row))?;
    } else {
        for y in 0..height {
            let row = reader.next_row().map_err(damaged)?;
            put(y, row.ok_or_else(|| anyhow!("ends at row {y}; export it again"))?.data())?;
        }
    }
    let layout = if has_palette { "palette" } else { plane.layout() };
    let mut samples = plane.finish(format!("PNG, {bits}-bit {layout}"));
    if bits < 8 && !has_palette {
        samples.step = 255.0 / f32::from((1u8 << bits) - 1);
    }
    Ok(samples)
}
