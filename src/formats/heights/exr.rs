//! OpenEXR, half or float.

use super::plane::Plane;
use super::{Reading, Samples, check_size};
use anyhow::{Context, Result, anyhow, ensure};
use exr::meta::MetaData;
use exr::prelude::{FlatSamples, ReadChannels, ReadLayers, read};
use std::io::Cursor;

/// No compression that is read does better than deflate on halves.
const BEST_PIXELS_PER_BYTE: usize = 1032;

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let damaged = |error| {
        anyhow!("cannot be read as OpenEXR ({error}); export it again with ZIP or PIZ compression")
    };
    for header in MetaData::read_from_buffered(bytes, false).map_err(damaged)?.headers {
        let most_pixels = bytes.len() * BEST_PIXELS_PER_BYTE / header.channels.list.len().max(1);
        check_size(header.layer_size.0, header.layer_size.1, most_pixels)?;
    }
    let reader = read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.first_valid_layer().all_attributes().non_parallel();
    let layer = reader.from_buffered(Cursor::new(bytes)).map_err(damaged)?.layer_data;
    let width = layer.size.0;
    let height = layer.size.1;

    let list = &layer.channel_data.list;
    // Renderers put a layer's name first, as in `Height.R`.
    let named = |wanted: &str| {
        let found = list.iter().find(|channel| {
            let name = channel.name.to_string();
            name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(wanted))
        });
        found.map(|channel| &channel.sample_data)
    };
    let only = (list.len() == 1).then(|| &list[0].sample_data);
    let first = named("R").or_else(|| named("Y")).or(only);
    let first = first.context("has no channel named R or Y; export the heights as one of those")?;
    let mut channels = vec![first];
    if let (Some(green), Some(blue)) = (named("G"), named("B")) {
        // Terrain tools often write heights to red and leave the others black.
        let is_used = |channel: &FlatSamples| channel.values_as_f32().any(|value| value != 0.0);
        if reading.channel.is_some() || is_used(green) || is_used(blue) {
            channels.extend([green, blue]);
        }
    }
    channels.extend(named("A"));
    ensure!(
        channels.iter().all(|channel| channel.len() == width * height),
        "has subsampled channels; export it again without them"
    );

    let mut plane = Plane::new([width, height], channels.len(), None, reading)?;
    let mut run = Vec::new();
    for y in 0..height {
        run.clear();
        for index in y * width..(y + 1) * width {
            run.extend(channels.iter().map(|channel| channel.value_by_flat_index(index).to_f32()));
        }
        plane.put((0, y), &run)?;
    }
    let kind = match first {
        FlatSamples::F16(_) => "half",
        FlatSamples::F32(_) => "float",
        FlatSamples::U32(_) => "u32",
    };
    let format = format!("OpenEXR, {kind} {}", plane.layout());
    Ok(plane.finish(format))
}
