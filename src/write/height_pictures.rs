//! Heights as engines read them.

use super::picture::encode_gray16;
use crate::base::raster::Raster;
use crate::terrain::level::HeightFormat;
use anyhow::Result;
use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
use std::io::Cursor;

/// `black` and `white` are in metres. OpenEXR holds the metres themselves.
pub fn encode(
    metres: &Raster<f32>,
    format: HeightFormat,
    [black, white]: [f64; 2],
) -> Result<Vec<u8>> {
    let per_metre = 65_535.0 / (white - black);
    let step = |value: f32| ((f64::from(value) - black) * per_metre + 0.5) as u16;
    match format {
        HeightFormat::Png => encode_gray16(&metres.map(|value| step(value).to_ne_bytes())),
        HeightFormat::Raw => {
            Ok(metres.map(|value| step(value).to_le_bytes()).values.into_flattened())
        }
        HeightFormat::Exr => {
            let channel = SpecificChannels::build().with_channel::<f32>("Y");
            let pixels = channel.with_pixel_fn(|Vec2(x, y)| (metres[(x, y)],));
            let size = (metres.width, metres.height);
            let mut bytes = Cursor::new(Vec::new());
            Image::from_encoded_channels(size, Encoding::UNCOMPRESSED, pixels)
                .write()
                .to_buffered(&mut bytes)?;
            Ok(bytes.into_inner())
        }
    }
}
