//! Heightmaps and snow maps, one format a file.
//!
//! Every reader gives the values as stored: no gamma or colour profile is applied. Errors and
//! warnings carry on from the file's name, as in "is not a whole PNG".

mod ascii;
mod exr;
mod georeference;
mod geotiff;
#[cfg(test)]
mod mutations;
mod photo;
mod plane;
mod png;
mod raw;
mod tiff;

pub(super) use photo::{has_tga_header, is_whole_jpeg};

pub use georeference::{Georeference, System};
pub use plane::{Channel, Coloured, Encoding};
pub use raw::{Endian, RawLayout, RawType};

use crate::raster::{Raster, Tally, voids};
use anyhow::{Result, bail, ensure};
use image::ImageFormat;
use std::path::Path;

pub const MAX_SIDE: usize = 16_385;

/// How to read a file, where it does not say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub channel: Option<Channel>,
    pub encoding: Encoding,
    /// Transparent pixels count as black, as in a painted mask.
    pub is_mask: bool,
    pub nodata: Option<f64>,
    pub raw: Option<RawLayout>,
    pub flip_y: bool,
}

/// One value a pixel, with row 0 to the north.
#[derive(Debug)]
pub struct Samples {
    /// NaN marks a void.
    pub values: Raster<f32>,
    /// Such as "PNG, 16-bit gray".
    pub format: String,
    /// The values of black and white.
    pub scale: [f64; 2],
    /// The gap between neighbouring values that the format can hold; 0 for floats.
    pub step: f32,
    pub holds_metres: bool,
    /// Where it holds metres: 1, or less if the file says that its heights are in feet.
    pub metres_per_unit: f64,
    pub georeference: Option<Georeference>,
    /// The value that the file or the recipe declares to be a void.
    pub nodata: Option<f32>,
    /// Values that were taken for voids though nothing declared them.
    pub sentinels: Vec<f32>,
    pub voids: Option<Tally>,
    pub raw: Option<RawLayout>,
    pub warnings: Vec<String>,
}

impl Samples {
    /// `white` is the greatest value of a whole-number type, and `None` for floats.
    fn new(values: Raster<f32>, format: String, white: Option<f64>) -> Self {
        Self {
            values,
            format,
            scale: [0.0, white.unwrap_or(1.0)],
            step: if white.is_some() { 1.0 } else { 0.0 },
            holds_metres: false,
            metres_per_unit: 1.0,
            georeference: None,
            nodata: None,
            sentinels: Vec::new(),
            voids: None,
            raw: None,
            warnings: Vec::new(),
        }
    }

    /// Turns every kind of void into NaN, and settles whether floats are metres.
    fn mark_voids(&mut self) {
        if let Some(nodata) = self.nodata {
            voids::mark(&mut self.values, nodata);
        }
        let is_float = self.step == 0.0;
        let is_plain_picture = !is_float && !self.holds_metres && self.scale[1] != 32_767.0;
        if !is_plain_picture {
            self.sentinels = voids::mark_sentinels(&mut self.values);
        }
        if !is_plain_picture || self.nodata.is_some() {
            self.voids = voids::tally(&self.values);
        }
        if is_float && !self.holds_metres {
            let (low, high) = self.values.range();
            self.holds_metres = low < 0.0 || high > 1.0;
        }
    }
}

/// Reads a file by its content, or by its extension where the format has no signature.
pub fn decode(path: &Path, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    ensure!(!bytes.is_empty(), "is empty; export it again");
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut samples = decode_format(&extension, bytes, reading)?;
    ensure!(
        reading.raw.is_none() || samples.raw.is_some(),
        "is not RAW but {}; remove `raw`",
        samples.format
    );
    let runs_north = samples
        .georeference
        .as_mut()
        .is_some_and(|place| place.turn_north_up(samples.values.height));
    if runs_north || reading.flip_y {
        samples.values.flip_rows();
    }
    samples.nodata = reading.nodata.map(|value| value as f32).or(samples.nodata);
    samples.mark_voids();
    Ok(samples)
}

fn decode_format(extension: &str, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let may_be_raw = reading.raw.is_some() || raw::EXTENSIONS.contains(&extension);
    let as_raw = || raw::decode(extension, bytes, reading);
    let signed = match bytes {
        [0x89, b'P', b'N', b'G', ..] => return png::decode(bytes, reading),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::decode(bytes, reading),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(bytes, reading),
        [0xff, 0xd8, 0xff, ..] => photo::decode(ImageFormat::Jpeg, bytes, reading),
        _ if ascii::is_grid(bytes) => return ascii::decode(bytes, reading),
        _ if bytes.ends_with(b"TRUEVISION-XFILE.\0") => {
            return photo::decode(ImageFormat::Tga, bytes, reading);
        }
        _ if may_be_raw => return as_raw(),
        _ if extension == "tga" || photo::has_tga_header(bytes) => {
            return photo::decode(ImageFormat::Tga, bytes, reading);
        }
        _ => bail!(
            "is not a PNG, TIFF, OpenEXR, JPEG, TGA or ESRI ASCII grid; export it again as one of those, or set `raw` if it is bare samples"
        ),
    };
    // The first heights of a RAW file can spell a short signature by chance.
    signed.or_else(|error| if may_be_raw { as_raw().map_err(|_| error) } else { Err(error) })
}

/// Refuses a header's size before anything is allocated for it. `most_pixels` is what a file of
/// this length could hold at its format's best compression.
fn check_size(width: usize, height: usize, most_pixels: usize) -> Result<()> {
    ensure!(width > 0 && height > 0, "has {width} x {height} pixels; export it again");
    ensure!(
        width <= MAX_SIDE && height <= MAX_SIDE,
        "has {width} x {height} pixels, and the limit is {MAX_SIDE} a side; scale it down or cut it into tiles"
    );
    ensure!(
        width * height <= most_pixels,
        "claims {width} x {height} pixels, but is too short to hold them; export it again"
    );
    Ok(())
}
