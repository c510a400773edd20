//! The pixels of one directory, decoded a strip or a tile at a time.
//!
//! The `tiff` crate reads only the directories. Its own decoder fails on many tiled LZW files,
//! inverts min-is-white samples, and reads the file's header in place of a sparse tile.

use super::codec::Codec;
use super::picture_codec::{PictureCodec, Shape};
use super::rows::SampleType;
use super::tags::{Tiff, damaged};
use crate::base::raster::memory;
use crate::read::heights::formats::photo::is_lossy_webp;
use crate::read::heights::{MAX_SIDE, check_size};
use anyhow::{Result, ensure};
use tiff::tags::Tag;

/// Hyperspectral scanners stay well under this.
const MAX_BANDS: usize = 1024;
/// A picture of one value takes a few dozen bytes, however large it is.
const PICTURE_RATIO: usize = 1 << 20;

enum Compression {
    Bytes(Codec),
    Picture(PictureCodec),
}

/// One strip or tile, unpacked.
enum Unpacked<'a> {
    LeftOut,
    Bytes(&'a [u8]),
    Samples(Vec<f32>),
}

pub struct Image<'a> {
    pub width: usize,
    pub height: usize,
    pub bands: usize,
    pub sample_type: SampleType,
    compression: Compression,
    /// The pixels across and down a strip or tile.
    chunk_size: [usize; 2],
    /// 1 where a chunk interleaves the bands, or else their number.
    planes: usize,
    /// Plane by plane, in reading order. Those that a sparse file leaves out are empty.
    chunks: Vec<&'a [u8]>,
}

impl<'a> Image<'a> {
    /// Checks the directory against the file, and decodes nothing.
    pub fn open(tiff: &mut Tiff<'a>) -> Result<Self> {
        let width = tiff.setting(Tag::ImageWidth, 0)?;
        let height = tiff.setting(Tag::ImageLength, 0)?;
        check_size(width, height, usize::MAX)?;
        let bands = tiff.setting(Tag::SamplesPerPixel, 1)?;
        ensure!(
            (1..=MAX_BANDS).contains(&bands),
            "has {bands} bands; take one with `gdal_translate -b 1 IN.tif OUT.tif`"
        );
        let code = tiff.setting(Tag::Compression, 1)?;
        let compression = match PictureCodec::from_tag(code, tiff)? {
            Some(codec) => Compression::Picture(codec),
            None => Compression::Bytes(Codec::from_tag(code)?),
        };
        let (best_ratio, takes_predictor) = match compression {
            Compression::Bytes(codec) => (codec.best_ratio(), codec.takes_predictor()),
            Compression::Picture(_) => (PICTURE_RATIO, false),
        };
        let sample_type = SampleType::read(tiff, takes_predictor)?;
        let planes = if tiff.setting(Tag::PlanarConfiguration, 1)? == 2 { bands } else { 1 };

        let mut offsets = tiff.integers::<usize>(Tag::TileOffsets)?;
        let mut lengths = tiff.integers::<usize>(Tag::TileByteCounts)?;
        let mut chunk_size = [tiff.setting(Tag::TileWidth, 0)?, tiff.setting(Tag::TileLength, 0)?];
        if offsets.is_empty() {
            offsets = tiff.integers(Tag::StripOffsets)?;
            lengths = tiff.integers(Tag::StripByteCounts)?;
            chunk_size = [width, tiff.setting(Tag::RowsPerStrip, height)?.min(height)];
        }
        let [across, down] = chunk_size;
        ensure!(
            chunk_size.iter().all(|side| (1..=2 * MAX_SIDE).contains(side))
                && offsets.len() == width.div_ceil(across) * height.div_ceil(down) * planes
                && offsets.len() == lengths.len(),
            "has strips or tiles that do not fit its size; export it again"
        );
        let left_out = lengths.iter().filter(|&&length| length == 0).count();
        let held = tiff.bytes.len() * best_ratio * 8 / (bands * sample_type.bits);
        check_size(width, height, held + left_out * across * down)?;

        let chunk = |(&offset, &length): (&usize, &usize)| match tiff.bytes.get(offset..) {
            _ if length == 0 => Ok(&[][..]),
            // The last length is sometimes rounded up past the end of the file.
            Some(rest) if offset > 0 && !rest.is_empty() => Ok(&rest[..length.min(rest.len())]),
            _ => Err(damaged("a strip or tile lies outside the file")),
        };
        let chunks = offsets.iter().zip(&lengths).map(chunk).collect::<Result<_>>()?;
        Ok(Self { width, height, bands, sample_type, compression, chunk_size, planes, chunks })
    }

    pub fn is_jpeg(&self) -> bool {
        matches!(self.compression, Compression::Picture(PictureCodec::Jpeg { .. }))
    }

    /// The name of its compression, if that has lost colour.
    pub fn lossy_name(&self) -> Option<&'static str> {
        match self.compression {
            Compression::Picture(PictureCodec::Jpeg { .. }) => Some("JPEG in TIFF"),
            Compression::Picture(PictureCodec::WebP) => {
                self.chunks.iter().any(|chunk| is_lossy_webp(chunk)).then_some("WebP in TIFF")
            }
            _ => None,
        }
    }

    /// Hands each run of interleaved pixels to `put`, with the place of its first. Samples that a
    /// sparse file leaves out are `absent`.
    pub fn read(
        &self,
        absent: f32,
        mut put: impl FnMut((usize, usize), &[f32]) -> Result<()>,
    ) -> Result<()> {
        let [across, down] = self.chunk_size;
        let columns = self.width.div_ceil(across);
        let per_plane = self.chunks.len() / self.planes;
        let stride = self.bands / self.planes;
        let row_bytes = self.row_bytes();
        let mut buffers = vec![Vec::new(); self.planes];
        let mut samples = Vec::new();
        let mut run = Vec::new();
        for index in 0..per_plane {
            let x = index % columns * across;
            let y = index / columns * down;
            let rows = down.min(self.height - y);
            let packed = self.chunks.iter().skip(index).step_by(per_plane);
            let chunks = packed
                .zip(&mut buffers)
                .map(|(packed, buffer)| self.unpack(packed, rows, buffer))
                .collect::<Result<Vec<_>>>()?;
            samples.resize(across.min(self.width - x) * stride, 0.0);
            run.resize(samples.len() * self.planes, 0.0);
            for row in 0..rows {
                for (plane, chunk) in chunks.iter().enumerate() {
                    let out = if self.planes == 1 { &mut run } else { &mut samples };
                    match chunk {
                        Unpacked::LeftOut => out.fill(absent),
                        Unpacked::Bytes(bytes) => self.sample_type.decode(
                            &bytes[row * row_bytes..][..row_bytes],
                            stride,
                            out,
                        ),
                        Unpacked::Samples(all) => {
                            let count = out.len();
                            out.copy_from_slice(&all[row * across * stride..][..count]);
                        }
                    }
                    if self.planes > 1 {
                        let slots = run.iter_mut().skip(plane).step_by(self.planes);
                        slots.zip(&samples).for_each(|(slot, &sample)| *slot = sample);
                    }
                }
                put((x, y + row), &run)?;
            }
        }
        Ok(())
    }

    fn row_bytes(&self) -> usize {
        (self.chunk_size[0] * self.bands / self.planes * self.sample_type.bits).div_ceil(8)
    }

    /// At least the first `rows` of a chunk.
    fn unpack<'b>(
        &self,
        packed: &'b [u8],
        rows: usize,
        buffer: &'b mut Vec<u8>,
    ) -> Result<Unpacked<'b>> {
        let codec = match &self.compression {
            _ if packed.is_empty() => return Ok(Unpacked::LeftOut),
            Compression::Bytes(codec) => *codec,
            Compression::Picture(codec) => {
                let [width, most] = self.chunk_size;
                let shape = Shape { width, rows: [rows, most], channels: self.bands / self.planes };
                return codec.decode(packed, shape).map(Unpacked::Samples);
            }
        };
        let length = rows * self.row_bytes();
        ensure!(
            length <= packed.len() * codec.best_ratio(),
            damaged("a strip or tile is too short for its pixels")
        );
        if codec == Codec::None {
            return Ok(Unpacked::Bytes(packed));
        } else if buffer.len() < length {
            *buffer = memory::zeroed(length)?;
        }
        codec.unpack(packed, &mut buffer[..length])?;
        Ok(Unpacked::Bytes(buffer))
    }
}
