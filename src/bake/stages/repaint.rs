//! A picture that chunks paint, from any thread, and its file.

use crate::base::raster::Rect;
use crate::parts::maps::PixelPatch;
use crate::read::picture::decode_own_png;
use crate::terrain::level::PictureFormat;
use crate::write::picture::encode_bytes;
use anyhow::{Context, Result};
use parking_lot::Mutex;

pub const UNREADABLE: &str = "the last bake's files changed while they were read; bake again";

pub struct Repaint {
    /// Which of each patch's pictures it is.
    number: usize,
    rect: Rect,
    pixels: Mutex<Vec<u8>>,
}

impl Repaint {
    /// It starts as an `earlier` PNG if there is one, and else with every pixel `blank`.
    pub fn new(number: usize, rect: Rect, blank: &[u8], earlier: Option<&[u8]>) -> Result<Self> {
        let count = rect.width * rect.height;
        let pixels = match earlier {
            Some(file) => decode_own_png(file).filter(|own| own.len() == count * blank.len()),
            None => Some(blank.repeat(count)),
        };
        Ok(Self { number, rect, pixels: pixels.context(UNREADABLE)?.into() })
    }

    pub fn paint(&self, patches: &[PixelPatch]) {
        let mut pixels = self.pixels.lock();
        patches.iter().for_each(|patch| patch.paste(self.number, &mut pixels, self.rect));
    }

    pub fn into_file(self, format: PictureFormat) -> Result<Vec<u8>> {
        encode_bytes(&self.pixels.into_inner(), self.rect, format)
    }
}
