//! Makes the file of a picture that chunks paint.

use crate::base::raster::Rect;
use crate::parts::maps::PixelPatch;
use crate::read::picture::decode_own_png;
use crate::terrain::level::PictureFormat;
use crate::write::picture::encode_bytes;
use anyhow::{Context, Result};

pub const UNREADABLE: &str = "the last bake's files changed while they were read; bake again";

/// Pictures that cover the same pixels, and what is to be painted on them.
pub struct Repaint<'a> {
    pub rect: Rect,
    /// The pixel of each where nothing is painted.
    pub blanks: &'a [Vec<u8>],
    pub patches: &'a [PixelPatch],
}

impl Repaint<'_> {
    /// The file of picture `number`. It is painted over an `earlier` PNG, if there is one.
    pub fn file(
        &self,
        number: usize,
        earlier: Option<&[u8]>,
        format: PictureFormat,
    ) -> Result<Vec<u8>> {
        let count = self.rect.width * self.rect.height;
        let blank = &self.blanks[number];
        let mut pixels = match earlier {
            Some(file) => decode_own_png(file)
                .filter(|own| own.len() == count * blank.len())
                .context(UNREADABLE)?,
            None => blank.repeat(count),
        };
        self.patches.iter().for_each(|patch| patch.paste(number, &mut pixels, self.rect));
        encode_bytes(&pixels, self.rect, format)
    }
}
