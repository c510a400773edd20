//! The compression of strips and tiles as runs of bytes.

use super::tags::damaged;
use anyhow::{Result, bail, ensure};
use flate2::bufread::ZlibDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::StreamingDecoder;
use std::io::Read;
use weezl::{BitOrder, LzwStatus};

/// The window of Zstandard's highest level, in bytes. LZMA's is smaller.
const LARGEST_WINDOW: u64 = 1 << 27;
const CUT_SHORT: &str = "a strip or tile ends early";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Codec {
    None,
    PackBits,
    Lzw,
    Deflate,
    Zstandard,
    Lzma,
}

impl Codec {
    pub fn from_tag(code: usize) -> Result<Self> {
        let name = match code {
            1 => return Ok(Self::None),
            5 => return Ok(Self::Lzw),
            8 | 32_946 => return Ok(Self::Deflate),
            32_773 => return Ok(Self::PackBits),
            50_000 => return Ok(Self::Zstandard),
            34_925 => return Ok(Self::Lzma),
            2..=4 => "CCITT fax".into(),
            6 => "old-style JPEG".into(),
            50_002 | 52_546 => "JPEG XL".into(),
            _ => format!("type {code}"),
        };
        bail!(
            "is a TIFF with {name} compression, which is not read; convert it with `gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif`"
        )
    }

    /// It shrinks nothing by more than this.
    pub fn best_ratio(self) -> usize {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => 1032,
            Self::Lzw => 4096,
            Self::Lzma => 8192,
            Self::Zstandard => 32_768,
        }
    }

    /// With the others, the predictor tag means nothing.
    pub fn takes_predictor(self) -> bool {
        matches!(self, Self::Lzw | Self::Deflate | Self::Zstandard | Self::Lzma)
    }

    /// Fills `out` from the start of what `packed` holds.
    pub fn unpack(self, packed: &[u8], out: &mut [u8]) -> Result<()> {
        match self {
            Self::PackBits => unpack_runs(packed, out).ok_or_else(|| damaged(CUT_SHORT)),
            Self::Lzw => unpack_lzw(packed, out),
            _ => self.stream(packed)?.read_exact(out).map_err(damaged),
        }
    }

    /// Reads what `packed` holds, whatever its length. It is not for PackBits or LZW.
    pub fn stream(self, packed: &[u8]) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Deflate => Box::new(ZlibDecoder::new(packed)),
            Self::Zstandard => Box::new(
                StreamingDecoder::new_with_max_window_size(packed, LARGEST_WINDOW)
                    .map_err(damaged)?,
            ),
            Self::Lzma => {
                Box::new(XzReader::new_mem_limit(packed, false, (LARGEST_WINDOW >> 10) as u32))
            }
            _ => Box::new(packed),
        })
    }
}

fn unpack_lzw(mut packed: &[u8], mut out: &mut [u8]) -> Result<()> {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    while !out.is_empty() {
        let step = decoder.decode_bytes(packed, out);
        packed = &packed[step.consumed_in..];
        out = &mut out[step.consumed_out..];
        // Some writers leave out the end code, so what follows the last pixel may be anything.
        if !out.is_empty() {
            let status = step.status.map_err(damaged)?;
            ensure!(matches!(status, LzwStatus::Ok), damaged(CUT_SHORT));
        }
    }
    Ok(())
}

/// PackBits: a signed count, then that many bytes, or one byte to repeat.
fn unpack_runs(mut packed: &[u8], mut out: &mut [u8]) -> Option<()> {
    while !out.is_empty() {
        let count = packed.split_off_first()?.cast_signed();
        if count == i8::MIN {
            continue;
        }
        let length = (usize::from(count.unsigned_abs()) + 1).min(out.len());
        let run = out.split_off_mut(..length)?;
        if count < 0 {
            run.fill(*packed.split_off_first()?);
        } else {
            run.copy_from_slice(packed.split_off(..length)?);
        }
    }
    Some(())
}
