//! Buffers the size of an input, which give an error where there is no room for them.
//!
//! The error carries on from a file's name.

use super::Raster;
use crate::base::memory::{has_room, note_shortage};
use anyhow::{Error, Result, anyhow};
use bytemuck::Zeroable;

/// A buffer larger than this must leave as much free, for the small ones that abort if they fail.
const HEADROOM: usize = 128 << 20;

fn shortage(bytes: usize) -> Error {
    note_shortage();
    anyhow!(
        "is too large for the memory that is free (it needs another {} MB); scale it down, as with `gdal_translate -outsize 50% 50% IN OUT.tif`, or cut it into tiles",
        bytes.div_ceil(1_000_000)
    )
}

/// For a library that is about to allocate this much, and would abort.
pub fn ensure_room(bytes: usize) -> Result<()> {
    if bytes < HEADROOM || has_room(bytes + HEADROOM) { Ok(()) } else { Err(shortage(bytes)) }
}

/// Zeroed pages cost no memory until they are written, so a file cut short fails cheaply.
pub fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    let bytes = count.saturating_mul(size_of::<T>());
    let values = bytemuck::try_zeroed_vec(count).ok();
    values.filter(|_| bytes < HEADROOM || has_room(HEADROOM)).ok_or_else(|| shortage(bytes))
}

impl<T: Copy> Raster<T> {
    pub fn try_zeroed(width: usize, height: usize) -> Result<Self>
    where
        T: Zeroable,
    {
        Ok(Self { width, height, values: zeroed(width * height)? })
    }

    pub fn try_map<U: Zeroable + Copy>(&self, convert: impl Fn(T) -> U) -> Result<Raster<U>> {
        let mut mapped = Raster::try_zeroed(self.width, self.height)?;
        mapped.values.iter_mut().zip(&self.values).for_each(|(out, &value)| *out = convert(value));
        Ok(mapped)
    }
}
