//! The pixels that a chunk gives to a set of eight-bit pictures.

use crate::base::raster::Rect;

pub struct PixelPatch {
    /// It counts pixels from the level's corner.
    pub(super) rect: Rect,
    /// The channels of its pixels in each picture, row by row.
    pub(super) pictures: Vec<Vec<u8>>,
}

impl PixelPatch {
    /// Copies its pixels of picture `number` into the bytes of that picture, which covers `whole`.
    pub fn paste(&self, number: usize, bytes: &mut [u8], whole: Rect) {
        let channels = bytes.len() / (whole.width * whole.height);
        for (row, y) in self.pictures[number].chunks(self.rect.width * channels).zip(self.rect.y..)
        {
            let start = ((y - whole.y) * whole.width + self.rect.x - whole.x) * channels;
            bytes[start..][..row.len()].copy_from_slice(row);
        }
    }
}

pub fn channels<const N: usize>(pixels: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    pixels.collect::<Vec<_>>().into_flattened()
}
