//! From the bytes of a row to numbers: byte order, predictors and sample types.

use super::tags::Tiff;
use anyhow::{Result, bail, ensure};
use exr::prelude::f16;
use std::fmt;
use tiff::tags::Tag;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Predictor {
    None,
    /// Each sample is stored less the one to its west.
    Horizontal,
    /// The row's bytes are sorted by significance, and then stored as differences.
    FloatingPoint,
}

#[derive(Clone, Copy)]
pub struct SampleType {
    kind: Kind,
    pub bits: usize,
    is_big_endian: bool,
    predictor: Predictor,
}

impl SampleType {
    pub fn read(tiff: &mut Tiff, takes_predictor: bool) -> Result<Self> {
        const CONVERT: &str =
            "convert it with `gdal_translate -ot Float32 -co NBITS=32 IN.tif OUT.tif`";
        let bits = tiff.setting(Tag::BitsPerSample, 1)?;
        let kind = match (tiff.setting(Tag::SampleFormat, 1)?, bits) {
            (1 | 4, 1..=16 | 32 | 64) => Kind::Unsigned,
            (2, 8 | 16 | 32 | 64) => Kind::Signed,
            (3, 16 | 32 | 64) => Kind::Float,
            (5 | 6, _) => bail!("has complex samples, which are not read; {CONVERT}"),
            _ => bail!("has {bits}-bit samples of a kind that is not read; {CONVERT}"),
        };
        let code = if takes_predictor { tiff.setting(Tag::Predictor, 1)? } else { 1 };
        let predictor = match code {
            1 => Predictor::None,
            2 if bits.is_multiple_of(8) => Predictor::Horizontal,
            3 if kind == Kind::Float => Predictor::FloatingPoint,
            _ => bail!("has predictor {code}, which is not read for its samples; {CONVERT}"),
        };
        ensure!(
            tiff.setting(Tag::FillOrder, 1)? == 1,
            "has the bits of each byte reversed, which is not read; {CONVERT}"
        );
        Ok(Self { kind, bits, is_big_endian: tiff.bytes.starts_with(b"MM"), predictor })
    }

    /// The greatest value of a whole-number type; `None` for floats.
    pub fn white(self) -> Option<f64> {
        match self.kind {
            Kind::Unsigned => Some((u64::MAX >> (64 - self.bits)) as f64),
            Kind::Signed => Some((u64::MAX >> (65 - self.bits)) as f64),
            Kind::Float => None,
        }
    }

    /// Fills `out` from the start of a whole row, whose pixels have `stride` samples each.
    pub fn decode(self, row: &[u8], stride: usize, out: &mut [f32]) {
        match (self.kind, self.bits) {
            (Kind::Unsigned, 8) => self.words::<1>(row, stride, out, |word| (word as u8).into()),
            (Kind::Unsigned, 16) => self.words::<2>(row, stride, out, |word| (word as u16).into()),
            (Kind::Unsigned, 32) => self.words::<4>(row, stride, out, |word| word as u32 as f32),
            (Kind::Unsigned, 64) => self.words::<8>(row, stride, out, |word| word as f32),
            (Kind::Unsigned, bits) => packed_bits(row, bits, out),
            (Kind::Signed, 8) => self.words::<1>(row, stride, out, |word| (word as i8).into()),
            (Kind::Signed, 16) => self.words::<2>(row, stride, out, |word| (word as i16).into()),
            (Kind::Signed, 32) => self.words::<4>(row, stride, out, |word| word as i32 as f32),
            (Kind::Signed, _) => self.words::<8>(row, stride, out, |word| word as i64 as f32),
            (Kind::Float, 16) => {
                self.words::<2>(row, stride, out, |word| f16::from_bits(word as u16).to_f32());
            }
            (Kind::Float, 32) => {
                self.words::<4>(row, stride, out, |word| f32::from_bits(word as u32));
            }
            (Kind::Float, _) => {
                self.words::<8>(row, stride, out, |word| f64::from_bits(word) as f32)
            }
        }
    }

    /// Samples of `N` bytes. `value` must look at only the low `N` bytes of its word.
    fn words<const N: usize>(
        self,
        row: &[u8],
        stride: usize,
        out: &mut [f32],
        value: impl Fn(u64) -> f32,
    ) {
        let stored = row.as_chunks::<N>().0.iter().map(|sample| {
            let mut bytes = [0; 8];
            bytes[..N].copy_from_slice(sample);
            let word = u64::from_le_bytes(bytes);
            if self.is_big_endian { word.swap_bytes() >> (64 - 8 * N) } else { word }
        });
        match self.predictor {
            Predictor::None => {
                out.iter_mut().zip(stored).for_each(|(out, word)| *out = value(word))
            }
            Predictor::Horizontal => {
                let mut sums = vec![0u64; stride];
                for ((out, word), band) in out.iter_mut().zip(stored).zip((0..stride).cycle()) {
                    sums[band] = sums[band].wrapping_add(word);
                    *out = value(sums[band]);
                }
            }
            Predictor::FloatingPoint => {
                let mut bytes = row.to_vec();
                for index in stride..bytes.len() {
                    bytes[index] = bytes[index].wrapping_add(bytes[index - stride]);
                }
                let count = bytes.len() / N;
                for (index, out) in out.iter_mut().enumerate() {
                    let byte = |rank: usize| u64::from(bytes[rank * count + index]);
                    *out = value((0..N).fold(0, |word, rank| word << 8 | byte(rank)));
                }
            }
        }
    }
}

/// Samples that do not fill whole bytes run on from one to the next, high bit first.
fn packed_bits(row: &[u8], bits: usize, out: &mut [f32]) {
    let bit = |at: usize| u16::from(row[at / 8] >> (7 - at % 8) & 1);
    for (index, out) in out.iter_mut().enumerate() {
        *out = (index * bits..(index + 1) * bits).fold(0, |word, at| word << 1 | bit(at)).into();
    }
}

/// Such as `u16`.
impl fmt::Display for SampleType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", ['u', 'i', 'f'][self.kind as usize], self.bits)
    }
}
