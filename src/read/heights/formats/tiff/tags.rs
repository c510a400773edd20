//! The directories of a TIFF, and their tags.

use crate::read::heights::text;
use anyhow::{Error, Result, anyhow, ensure};
use std::fmt::Display;
use std::io::Cursor;
use tiff::Directory;
use tiff::decoder::{Decoder, IfdDecoder, Limits};
use tiff::tags::Tag;

pub fn damaged(error: impl Display) -> Error {
    anyhow!(
        "cannot be read as TIFF ({error}); export it again, or rewrite it with `gdal_translate IN.tif OUT.tif`"
    )
}

/// A file, open at one of its directories.
pub struct Tiff<'a> {
    pub bytes: &'a [u8],
    decoder: Decoder<Cursor<&'a [u8]>>,
    directory: Directory,
}

impl<'a> Tiff<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut limits = Limits::default();
        // Tags grow to 32 bytes a value in memory.
        limits.decoding_buffer_size =
            (bytes.len() * 32).clamp(1 << 20, limits.decoding_buffer_size);
        let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
        let first = decoder.ifd_pointer().ok_or_else(|| damaged("it has no directory"))?;
        let directory = decoder.read_directory(first).map_err(damaged)?;
        Ok(Self { bytes, decoder, directory })
    }

    /// Moves to the next directory, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool> {
        let Some(next) = self.directory.next() else { return Ok(false) };
        self.directory = self.decoder.read_directory(next).map_err(damaged)?;
        Ok(true)
    }

    fn tags(&mut self) -> IfdDecoder<'_> {
        self.decoder.read_directory_tags(&self.directory)
    }

    /// Empty where the tag is missing.
    pub fn integers<T: TryFrom<u64>>(&mut self, tag: Tag) -> Result<Vec<T>> {
        Ok(self.tags().find_tag_unsigned_vec(tag).map_err(damaged)?.unwrap_or_default())
    }

    /// The first value of a tag of whole numbers.
    pub fn setting(&mut self, tag: Tag, default: usize) -> Result<usize> {
        Ok(self.integers::<u32>(tag)?.first().map_or(default, |&value| value as usize))
    }

    pub fn doubles(&mut self, tag: Tag) -> Result<Vec<f64>> {
        let value = self.tags().find_tag(tag).map_err(damaged)?;
        Ok(value
            .map(|value| value.into_f64_vec())
            .transpose()
            .map_err(damaged)?
            .unwrap_or_default())
    }

    /// Empty where the tag is missing.
    pub fn bytes_of(&mut self, tag: Tag) -> Result<Vec<u8>> {
        let Some(entry) = self.directory.get(tag) else { return Ok(Vec::new()) };
        ensure!(entry.count() <= self.bytes.len() as u64, damaged("a tag is longer than the file"));
        let mut bytes = vec![0; entry.count() as usize];
        self.tags().find_tag_bytes(tag, &mut bytes, 0).map_err(damaged)?;
        Ok(bytes)
    }

    /// Read as bytes, since names in other encodings than ASCII are common.
    pub fn text(&mut self, tag: Tag) -> Result<String> {
        Ok(text::decode(&self.bytes_of(tag)?).replace('\0', ""))
    }
}
