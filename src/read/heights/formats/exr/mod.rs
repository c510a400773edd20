//! OpenEXR, half or float, decoded a block at a time.

mod layers;

use crate::base::raster::{Channel, memory};
use crate::read::heights::plane::{Coloured, Plane, Tolerance};
use crate::read::heights::{Reading, Samples, check_size};
use anyhow::{Error, Result, anyhow, ensure};
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::compression::Compression;
use exr::meta::MetaData;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Vec2, f16};
use layers::Selection;
use std::fmt::Display;
use std::io::Cursor;

/// Two steps of a half float. Paint programs leave the channels of a gray that far apart.
const GRAY: Tolerance = Tolerance { absolute: 1.2e-7, relative: 1.0 / 512.0 };

fn damaged(error: impl Display) -> Error {
    anyhow!("cannot be read as OpenEXR ({error}); export it again with ZIP or PIZ compression")
}

/// Deflate on halves does best, but for DWA, which deflates one value for 8 x 8 samples.
fn best_samples_per_byte(compression: Compression) -> usize {
    if matches!(compression, Compression::DWAA(_) | Compression::DWAB(_)) {
        1032 * 64
    } else {
        1032
    }
}

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers;
    for header in &headers {
        let most = bytes.len() * best_samples_per_byte(header.compression);
        let Vec2(width, height) = header.layer_size;
        check_size(width, height, most / header.channels.list.len().max(1))?;
    }
    let selection = layers::select(&headers, reading.channel.as_ref())?;
    let header = &headers[selection.part];
    ensure!(
        header.channels.list.iter().all(|channel| channel.sampling == Vec2(1, 1)),
        "has subsampled channels; export it again without them"
    );
    // A tile can be the whole picture, and the decoder holds a few copies of one.
    let block = header.max_block_pixel_size();
    let pixels = block.0.min(header.layer_size.0) * block.1.min(header.layer_size.1);
    memory::ensure_room(4 * pixels * header.channels.bytes_per_pixel)?;

    let channel = reading.channel.clone().filter(|channel| !matches!(channel, Channel::Named(_)));
    let reading = Reading { channel, ..reading.clone() };
    match read(bytes, header, &selection, &reading, false) {
        // Terrain tools often write heights to red and leave the others black.
        Err(error) if error.is::<Coloured>() => {
            read(bytes, header, &selection, &reading, true).map_err(|_| error)
        }
        outcome => outcome,
    }
}

/// With `is_red_alone`, green and blue must be black, and are left out.
fn read(
    bytes: &[u8],
    header: &Header,
    selection: &Selection,
    reading: &Reading,
    is_red_alone: bool,
) -> Result<Samples> {
    let others = selection.green_and_blue.as_slice().as_flattened();
    let (colours, black) = if is_red_alone { (&[][..], others) } else { (others, &[][..]) };
    let channels = [&[selection.first], colours, selection.alpha.as_slice()].concat();
    let Vec2(width, height) = header.layer_size;
    let mut plane = Plane::new([width, height], channels.len(), None, reading)?;
    plane.tolerance = GRAY;

    let reader = exr::block::read(Cursor::new(bytes), false).map_err(damaged)?;
    let is_wanted = |part, level| part == selection.part && level == Vec2(0, 0);
    let chunks = reader.filter_chunks(false, |_, _, block| is_wanted(block.layer, block.level));
    let mut values = Vec::new();
    let mut run = Vec::new();
    let mut pixels = 0;
    for block in chunks.map_err(damaged)?.sequential_decompressor(false) {
        let block = block.map_err(damaged)?;
        ensure!(is_wanted(block.index.layer, block.index.level), damaged("a block is misplaced"));
        run.resize(block.index.pixel_size.0 * channels.len(), 0.0);
        // Each row comes as one line for each channel of the part.
        for line in block.lines(&header.channels) {
            let channel = line.location.channel;
            let slot = channels.iter().position(|&wanted| wanted == channel);
            if slot.is_some() || black.contains(&channel) {
                convert(&line, header.channels.list[channel].sample_type, &mut values);
                if let Some(slot) = slot {
                    let slots = run.iter_mut().skip(slot).step_by(channels.len());
                    slots.zip(&values).for_each(|(slot, &value)| *slot = value);
                } else {
                    ensure!(values.iter().all(|&value| value == 0.0), "is not red alone");
                }
            }
            if channel + 1 == header.channels.list.len() {
                plane.put(line.location.position.into(), &run)?;
                pixels += line.location.sample_count;
            }
        }
    }
    ensure!(pixels == width * height, damaged("blocks are missing"));
    let kind = match header.channels.list[selection.first].sample_type {
        SampleType::F16 => "half",
        SampleType::F32 => "float",
        SampleType::U32 => "u32",
    };
    let format = format!("OpenEXR, {kind} {}", plane.layout());
    Ok(plane.finish(format))
}

fn convert(line: &LineRef, kind: SampleType, out: &mut Vec<f32>) {
    let halves = line.value.as_chunks().0.iter().copied();
    let words = line.value.as_chunks().0.iter().copied();
    out.clear();
    match kind {
        SampleType::F16 => out.extend(halves.map(|bytes| f16::from_ne_bytes(bytes).to_f32())),
        SampleType::F32 => out.extend(words.map(f32::from_ne_bytes)),
        SampleType::U32 => out.extend(words.map(|bytes| u32::from_ne_bytes(bytes) as f32)),
    }
}
