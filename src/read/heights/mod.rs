//! Heightmaps and snow maps, one format a file or folder.
//!
//! Every reader gives the values as stored, and what the file says of them: no gamma or colour
//! profile is applied. Errors and warnings carry on from the file's name, as in "is not a whole PNG".

mod crs;
mod format;
mod formats;
mod gdal_xml;
mod georeference;
mod metadata;
#[cfg(test)]
mod mutations;
mod plane;
mod reading;
mod samples;
mod sidecars;
mod text;
pub mod vrt;
mod world_file;

pub(super) use formats::photo::{has_tga_header, is_whole_jpeg};

pub use crs::System;
pub use georeference::Georeference;
pub use metadata::Metadata;
pub use plane::Coloured;
pub use reading::{Encoding, Endian, NoData, Purpose, RawLayout, RawType, Reading};
pub use samples::{Doubt, MAX_SIDE, Samples};
pub use sidecars::Sidecars;

use anyhow::{Result, bail, ensure};
use format::Format;
use formats::{ascii, exr, hgt, photo, png, raw, tiff};
use image::ImageFormat;
use samples::check_size;
use sidecars::SidecarRole;
use std::path::Path;

/// Reads a file by its content, or by its extension where the format has no signature.
pub fn decode(
    path: &Path,
    bytes: &[u8],
    sidecars: &Sidecars,
    reading: &Reading,
) -> Result<Samples> {
    ensure!(!bytes.is_empty(), "is empty; export it again");
    let aux = reading.outer.clone().or(sidecars.aux()?);
    let is_placed = aux.placement.is_some() || sidecars.has(SidecarRole::World);
    let mut samples = decode_format(path, bytes, &Reading { is_placed, ..reading.clone() })?;
    ensure!(
        reading.raw.is_none() || samples.raw.is_some(),
        "is not RAW but {}; remove `raw`",
        samples.format
    );
    sidecars.read(SidecarRole::Mask, |mask| tiff::apply_mask(mask, &mut samples.values))?;
    samples.metadata = aux.or(samples.metadata);
    sidecars.complete(&mut samples.metadata)?;
    if samples.metadata.placement.is_none() {
        sidecars.unread().for_each(|fault| samples.doubt(reading.purpose, &fault, &["pixel_size"]));
    } else if samples.metadata.crs.is_none() && sidecars.has(SidecarRole::Projection) {
        samples.warnings.push(
            "has a .prj file beside it that names no coordinate system, so the unit of its pixels is a guess; export that again, or remove it".into(),
        );
    }
    samples.interpret(reading)?;
    Ok(samples)
}

/// What a file's name says that its bytes do not: an SRTM tile's place, or the type of RAW samples.
pub fn meaning_of_name(path: &Path) -> String {
    match format::extension(path) {
        extension if extension == "hgt" => format!("{:?}", hgt::corner(path)),
        extension if raw::EXTENSIONS.contains(&extension.as_str()) => extension,
        _ => String::new(),
    }
}

fn decode_format(path: &Path, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let extension = format::extension(path);
    let Some(format) = Format::of(&extension, bytes, reading.raw.is_some()) else {
        bail!(format::refusal(&extension, bytes));
    };
    let as_raw = || raw::decode(&extension, bytes, reading);
    let signed = match format {
        Format::Png => return png::decode(bytes, reading),
        Format::Ascii => return ascii::decode(bytes, reading),
        Format::Tga => return photo::decode(ImageFormat::Tga, bytes, reading),
        Format::WebP => return photo::decode(ImageFormat::WebP, bytes, reading),
        Format::Hgt => return hgt::decode(path, bytes, reading),
        Format::Raw => return as_raw(),
        Format::Exr => exr::decode(bytes, reading),
        Format::Tiff => tiff::decode(bytes, reading),
        Format::Jpeg => photo::decode(ImageFormat::Jpeg, bytes, reading),
    };
    // The first heights of a RAW file can spell a short signature by chance.
    let may_be_raw = reading.raw.is_some() || raw::EXTENSIONS.contains(&extension.as_str());
    signed.or_else(|error| if may_be_raw { as_raw().map_err(|_| error) } else { Err(error) })
}
