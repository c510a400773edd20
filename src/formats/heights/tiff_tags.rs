//! The tags of an open TIFF.

use anyhow::{Error, Result, anyhow};
use std::io::Cursor;
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

pub type Tiff<'a> = Decoder<Cursor<&'a [u8]>>;

pub fn damaged(error: TiffError) -> Error {
    anyhow!(
        "cannot be read as TIFF ({error}); export it again as gray or RGB, with LZW or deflate compression"
    )
}

/// The first value of a tag of small whole numbers.
pub fn setting(tiff: &mut Tiff, tag: Tag, default: u16) -> Result<usize> {
    let values = tiff.find_tag_unsigned_vec::<u16>(tag).map_err(damaged)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(default).into())
}

pub fn doubles(tiff: &mut Tiff, tag: Tag) -> Result<Vec<f64>> {
    let values = tiff.find_tag(tag).and_then(|value| value.map(|v| v.into_f64_vec()).transpose());
    Ok(values.map_err(damaged)?.unwrap_or_default())
}
