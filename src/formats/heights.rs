//! Heightmaps and snow maps.

use crate::raster::Raster;
use anyhow::{Context, Result, ensure};
use std::io::Cursor;

const MAX_SIDE: u32 = 16_385;

/// A PNG's gray values, from 0 for black to 1 for white. Gamma and colour profiles are not applied.
pub fn decode_png(bytes: &[u8]) -> Result<Raster<f32>> {
    let damaged = "is not a whole PNG; export it again";
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), image::ImageFormat::Png);
    let mut limits = image::Limits::no_limits();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE), Some(MAX_SIDE));
    reader.limits(limits);
    let picture = reader.decode().context(damaged)?;
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let is_gray = !picture.color().has_color()
        || picture.to_rgb16().pixels().all(|p| p[0] == p[1] && p[1] == p[2]);
    ensure!(is_gray, "is a coloured picture; save it as gray");
    let values = picture.into_luma16().iter().map(|&value| f32::from(value) / 65_535.0).collect();
    Ok(Raster { width, height, values })
}
