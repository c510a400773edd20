//! The compression of strips and tiles as pictures, which know their own size and channels.

use super::codec::Codec;
use super::tags::{Tiff, damaged};
use crate::base::raster::memory;
use crate::read::heights::is_whole_jpeg;
use anyhow::{Result, ensure};
use image_webp::WebPDecoder;
use std::io::{Cursor, Read};
use tiff::tags::Tag;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// Its second value names the compression around each LERC blob.
const LERC_PARAMETERS: u16 = 50_674;
/// The value of the photometric tag for colours that a JPEG holds as brightness and chroma.
pub const YCBCR: usize = 6;
/// The most bytes that any of the decoders holds for one sample.
const WORKING_BYTES: usize = 20;

pub enum PictureCodec {
    Jpeg { tables: Vec<u8>, is_ycbcr: bool },
    WebP,
    Lerc(Codec),
}

/// The pixels that a strip or tile should have. The last strip may have any number of rows between the two.
#[derive(Clone, Copy)]
pub struct Shape {
    pub width: usize,
    pub rows: [usize; 2],
    pub channels: usize,
}

impl Shape {
    /// Refuses a header before anything is allocated for it.
    fn check(self, width: usize, height: usize) -> Result<()> {
        ensure!(
            width == self.width && (self.rows[0]..=self.rows[1]).contains(&height),
            damaged("a strip or tile is not of the size that the file declares")
        );
        memory::ensure_room(width * height * self.channels * WORKING_BYTES)
    }
}

impl PictureCodec {
    /// `None` if the value of the compression tag names none of these.
    pub fn from_tag(code: usize, tiff: &mut Tiff) -> Result<Option<Self>> {
        let bits = tiff.setting(Tag::BitsPerSample, 1)?;
        let (name, codec, is_readable) = match code {
            7 => {
                let is_ycbcr = tiff.setting(Tag::PhotometricInterpretation, 1)? == YCBCR;
                (
                    "JPEG",
                    Self::Jpeg { tables: tiff.bytes_of(Tag::JPEGTables)?, is_ycbcr },
                    bits == 8,
                )
            }
            50_001 => ("WebP", Self::WebP, bits == 8),
            34_887 => {
                let parameters = tiff.integers::<u32>(Tag::from_u16_exhaustive(LERC_PARAMETERS))?;
                let around = match parameters.get(1) {
                    Some(1) => Codec::Deflate,
                    Some(2) => Codec::Zstandard,
                    _ => Codec::None,
                };
                // A big-endian file has its bytes swapped before they are taken for numbers.
                ("big-endian LERC", Self::Lerc(around), bits == 8 || tiff.bytes.starts_with(b"II"))
            }
            _ => return Ok(None),
        };
        ensure!(
            is_readable,
            "is a TIFF with {name} compression of {bits}-bit samples, which is not read; convert it with `gdal_translate -co COMPRESS=DEFLATE IN.tif OUT.tif`"
        );
        Ok(Some(codec))
    }

    /// The interleaved samples of at least the rows that are needed.
    pub fn decode(&self, packed: &[u8], shape: Shape) -> Result<Vec<f32>> {
        match self {
            Self::Jpeg { tables, is_ycbcr } => jpeg(tables, *is_ycbcr, packed, shape),
            Self::WebP => webp(packed, shape),
            Self::Lerc(around) => lerc(*around, packed, shape),
        }
    }
}

fn jpeg(tables: &[u8], is_ycbcr: bool, packed: &[u8], shape: Shape) -> Result<Vec<f32>> {
    ensure!(is_whole_jpeg(packed), damaged("a JPEG in it was cut short"));
    // The tables are a JPEG of their own. Its end marker goes, and so does the start marker of the pixels.
    let whole = match tables.len().checked_sub(2) {
        Some(end) => [&tables[..end], &packed[2..]].concat(),
        None => packed.to_vec(),
    };
    let options = DecoderOptions::new_safe()
        .set_strict_mode(true)
        .set_max_width(shape.width)
        .set_max_height(shape.rows[1]);
    let mut header = JpegDecoder::new_with_options(Cursor::new(&whole), options);
    header.decode_headers().map_err(damaged)?;
    let (width, height) = header.output_dimensions().unwrap_or_default();
    shape.check(width, height)?;
    // The TIFF says what the channels are, whatever the JPEG's markers suggest.
    let wanted = header.input_colorspace().filter(|_| !is_ycbcr).unwrap_or(ColorSpace::RGB);
    let options = options.jpeg_set_out_colorspace(wanted);
    let bytes =
        JpegDecoder::new_with_options(Cursor::new(&whole), options).decode().map_err(damaged)?;
    ensure!(
        bytes.len() == width * height * shape.channels,
        damaged("a JPEG in it has other bands")
    );
    Ok(bytes.into_iter().map(f32::from).collect())
}

fn webp(packed: &[u8], shape: Shape) -> Result<Vec<f32>> {
    let mut decoder = WebPDecoder::new(Cursor::new(packed)).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    shape.check(width as usize, height as usize)?;
    let channels = 3 + usize::from(decoder.has_alpha());
    let mut bytes = vec![0; width as usize * height as usize * channels];
    decoder.read_image(&mut bytes).map_err(damaged)?;
    // An alpha that is opaque throughout is not stored.
    let pixels = bytes.chunks(channels).flat_map(|pixel| {
        (0..shape.channels).map(|channel| f32::from(*pixel.get(channel).unwrap_or(&u8::MAX)))
    });
    Ok(pixels.collect())
}

fn lerc(around: Codec, packed: &[u8], shape: Shape) -> Result<Vec<f32>> {
    let most = 16 * shape.width * shape.rows[1] * shape.channels + 4096;
    memory::ensure_room(most.min(packed.len() * around.best_ratio()))?;
    let mut blob = Vec::new();
    around.stream(packed)?.take(most as u64).read_to_end(&mut blob).map_err(damaged)?;
    let info = lerc_reader::inspect_first(&blob).map_err(damaged)?;
    shape.check(info.width as usize, info.height as usize)?;
    let depth = info.depth as usize;
    // An alpha of just 0 and 255 is stored as the mask.
    let mask_is_alpha = depth + 1 == shape.channels && depth > 0;
    ensure!(mask_is_alpha || depth == shape.channels, damaged("a LERC blob in it has other bands"));
    let decoded = lerc_reader::decode_first_to_f64(&blob).map_err(damaged)?;
    let mut samples = Vec::with_capacity(decoded.pixels.len() / depth * shape.channels);
    for (index, pixel) in decoded.pixels.chunks(depth).enumerate() {
        let is_valid = decoded.mask.as_ref().is_none_or(|mask| mask.get(index) != Some(&0));
        let is_void = !is_valid && !mask_is_alpha;
        samples.extend(pixel.iter().map(|&value| if is_void { f32::NAN } else { value as f32 }));
        samples.extend(mask_is_alpha.then_some(if is_valid { 255.0 } else { 0.0 }));
    }
    Ok(samples)
}
