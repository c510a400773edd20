//! Sets of eight-bit pictures, and the pixels that a chunk gives to them.

use crate::base::raster::Rect;
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::ops::Range;

pub struct PixelPatch {
    /// It counts pixels from the level's corner.
    pub(super) rect: Rect,
    /// The channels of its pixels in each picture, row by row.
    pub(super) pictures: Vec<Vec<u8>>,
}

pub fn channels<const N: usize>(pixels: impl Iterator<Item = [u8; N]>) -> Vec<u8> {
    pixels.collect::<Vec<_>>().into_flattened()
}

/// Pictures that cover the same pixels, which chunks paint from any thread.
#[derive(Default, serde::Serialize)]
pub struct Patchwork {
    pub rect: Rect,
    /// The pixel of each picture where there is nothing.
    pub blanks: Vec<Vec<u8>>,
    /// In a key, the chunks that paint them stand for these.
    #[serde(skip)]
    pictures: Mutex<Vec<Vec<u8>>>,
    #[serde(skip)]
    painted: Mutex<BTreeSet<Rect>>,
}

impl Patchwork {
    /// It costs no memory where it is not painted.
    pub fn new(rect: Rect, blanks: Vec<Vec<u8>>) -> Self {
        let pictures = blanks.iter().map(|blank| vec![0; rect.width * rect.height * blank.len()]);
        Self { rect, pictures: Mutex::new(pictures.collect()), blanks, painted: Mutex::default() }
    }

    /// Where each row of a patch lies in the bytes of picture `number`.
    fn rows(&self, number: usize, patch: Rect) -> impl Iterator<Item = Range<usize>> {
        let (whole, channels) = (self.rect, self.blanks[number].len());
        (patch.y..patch.y + patch.height).map(move |y| {
            let start = ((y - whole.y) * whole.width + patch.x - whole.x) * channels;
            start..start + patch.width * channels
        })
    }

    /// Two patches either are the same or share no pixel. A picture that has been taken is passed over.
    pub fn paint(&self, patches: Vec<PixelPatch>) {
        for PixelPatch { rect, pictures } in patches {
            self.painted.lock().insert(rect);
            for (number, (whole, own)) in self.pictures.lock().iter_mut().zip(pictures).enumerate()
            {
                let rows = self.rows(number, rect).zip(own.chunks(own.len() / rect.height));
                if !whole.is_empty() {
                    rows.for_each(|(place, row)| whole[place].copy_from_slice(row));
                }
            }
        }
    }

    /// Takes the bytes of a picture. What was not painted is as in an `earlier` one, or else blank.
    pub fn take(&self, number: usize, earlier: Option<Vec<u8>>) -> Vec<u8> {
        let own = std::mem::take(&mut self.pictures.lock()[number]);
        let painted = self.painted.lock().clone();
        let count = self.rect.width * self.rect.height;
        if painted.iter().map(|rect| rect.width * rect.height).sum::<usize>() == count {
            return own;
        }
        let mut whole = earlier.unwrap_or_else(|| self.blanks[number].repeat(count));
        let rows = painted.into_iter().flat_map(|rect| self.rows(number, rect));
        rows.for_each(|row| whole[row.clone()].copy_from_slice(&own[row]));
        whole
    }
}
