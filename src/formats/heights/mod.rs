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
mod reading;
mod samples;
mod tiff;
mod tiff_tags;

pub(super) use photo::{has_tga_header, is_whole_jpeg};

pub use georeference::{Georeference, System};
pub use plane::Coloured;
pub use reading::{Channel, Encoding, Endian, RawLayout, RawType, Reading};
pub use samples::{MAX_SIDE, Samples};

use anyhow::{Result, bail, ensure};
use image::ImageFormat;
use samples::check_size;
use std::path::Path;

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
