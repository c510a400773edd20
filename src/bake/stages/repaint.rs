//! Makes the file of a picture that chunks paint.

use crate::parts::maps::Patchwork;
use crate::read::picture::decode_own_png;
use crate::terrain::level::PictureFormat;
use crate::write::picture::encode_bytes;
use anyhow::{Context, Result};

pub const UNREADABLE: &str = "the last bake's files changed while they were read; bake again";

/// The file of picture `number`. It is painted over an `earlier` PNG, if there is one.
pub fn repainted(
    pictures: &Patchwork,
    number: usize,
    earlier: Option<&[u8]>,
    format: PictureFormat,
) -> Result<Vec<u8>> {
    let length = pictures.rect.width * pictures.rect.height * pictures.blanks[number].len();
    let decode = |file| decode_own_png(file).filter(|own| own.len() == length).context(UNREADABLE);
    encode_bytes(&pictures.take(number, earlier.map(decode).transpose()?), pictures.rect, format)
}
