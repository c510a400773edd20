//! TIFF, in strips or tiles, decoded a chunk at a time.

use super::plane::Plane;
use super::tiff_tags::{Tiff, damaged, setting};
use super::{MAX_SIDE, Reading, Samples, check_size, geotiff};
use anyhow::{Result, bail, ensure};
use std::io::Cursor;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

/// Neither LZW nor deflate shrinks anything by more than this.
const BEST_RATIO: usize = 4096;

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let mut limits = Limits::default();
    limits.intermediate_buffer_size = bytes.len().max(1 << 20);
    // Tags grow to 32 bytes a value in memory.
    limits.decoding_buffer_size = (bytes.len() * 32).max(1 << 20);
    let mut tiff = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits.clone());
    let (width, height) = tiff.dimensions().map_err(damaged)?;
    let width = width as usize;
    let height = height as usize;
    let bits = setting(&mut tiff, Tag::BitsPerSample, 1)?;
    let bands = setting(&mut tiff, Tag::SamplesPerPixel, 1)?.max(1);
    let (kind, white) = match (setting(&mut tiff, Tag::SampleFormat, 1)?, bits) {
        (1, 8 | 16 | 32 | 64) => ('u', Some((u64::MAX >> (64 - bits)) as f64)),
        (2, 8 | 16 | 32 | 64) => ('i', Some((u64::MAX >> (65 - bits)) as f64)),
        (3, 16 | 32 | 64) => ('f', None),
        _ => bail!(
            "has {bits}-bit samples of a kind that is not read; export it with 8, 16 or 32 bits"
        ),
    };
    ensure!(
        setting(&mut tiff, Tag::PhotometricInterpretation, 1)? <= 2,
        "is a TIFF with a palette, or in a colour space other than gray or RGB; export it as gray"
    );
    let ratio = if setting(&mut tiff, Tag::Compression, 1)? == 1 { 1 } else { BEST_RATIO };
    check_size(width, height, bytes.len() * ratio / (bands * bits / 8))?;
    let georeference = geotiff::georeference(&mut tiff, height)?;
    let metres_per_unit = geotiff::vertical_unit(&mut tiff)?;
    let nodata = geotiff::nodata(&mut tiff);

    limits.decoding_buffer_size =
        limits.decoding_buffer_size.max(width * height * bands * bits / 8);
    let mut tiff = tiff.with_limits(limits);
    let planes = if setting(&mut tiff, Tag::PlanarConfiguration, 1)? == 2 { bands } else { 1 };
    let channels = match planes {
        1 => usize::from(tiff.colortype().map_err(damaged)?.num_samples()).max(1),
        _ => planes,
    };
    let mut plane = Plane::new([width, height], channels, white, reading)?;
    read_chunks(&mut tiff, [width, height], [planes, channels], &mut plane)?;

    let name = if georeference.is_some() { "GeoTIFF" } else { "TIFF" };
    let format = format!("{name}, {kind}{bits} {}", plane.layout());
    let mut samples = plane.finish(format);
    samples.holds_metres |= georeference.is_some();
    samples.metres_per_unit = metres_per_unit;
    samples.georeference = georeference;
    samples.nodata = nodata;
    Ok(samples)
}

/// `planes` is 1 where a chunk interleaves the channels, or else their number.
fn read_chunks(
    tiff: &mut Tiff,
    [width, height]: [usize; 2],
    [planes, channels]: [usize; 2],
    plane: &mut Plane,
) -> Result<()> {
    let misfit = "has strips or tiles that do not fit its size; export it again";
    let (across, down) = tiff.chunk_dimensions();
    let across = across as usize;
    let down = down as usize;
    let is_tiled = tiff.get_chunk_type() == ChunkType::Tile;
    let fits = |side: usize| side > 0 && (!is_tiled || side <= 2 * MAX_SIDE);
    ensure!(fits(across) && fits(down), misfit);
    let columns = width.div_ceil(across);
    let rows = height.div_ceil(down);
    let mut run = Vec::new();
    for index in 0..columns * rows {
        let x = index % columns * across;
        let y = index / columns * down;
        let chunks =
            (0..planes).map(|band| tiff.read_chunk((band * columns * rows + index) as u32));
        let chunks = chunks.collect::<Result<Vec<_>, _>>().map_err(damaged)?;
        let length = across.min(width - x) * channels / planes;
        run.resize(length * planes, 0.0);
        for row in 0..down.min(height - y) {
            for (band, chunk) in chunks.iter().enumerate() {
                let out = run.iter_mut().skip(band).step_by(planes);
                ensure!(convert(chunk, row * length..(row + 1) * length, out).is_some(), misfit);
            }
            plane.put((x, y + row), &run)?;
        }
    }
    Ok(())
}

/// Copies part of a chunk as floats; `None` if the chunk is too short.
fn convert<'a>(
    chunk: &DecodingResult,
    part: std::ops::Range<usize>,
    out: impl Iterator<Item = &'a mut f32>,
) -> Option<()> {
    macro_rules! copy {
        ($($kind:ident)+) => {
            match chunk {
                $(DecodingResult::$kind(values) => {
                    out.zip(values.get(part)?).for_each(|(out, &value)| *out = value as f32);
                })+
                DecodingResult::F16(values) => {
                    out.zip(values.get(part)?).for_each(|(out, value)| *out = value.to_f32());
                }
            }
        };
    }
    copy!(U8 U16 U32 U64 I8 I16 I32 I64 F32 F64);
    Some(())
}
