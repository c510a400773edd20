//! What `snowbake inspect` says of a heightmap.

use crate::base::raster::Channel;
use crate::base::syntax::{self, Cursor, Node, Place};
use crate::read::heights::{self, Coloured, Encoding, Reading, Samples};
use crate::recipe::tiles::{self, File, Found, LayoutSummary, MapPixel, MapSource, MapTile, Need};
use crate::recipe::{Files, sidecars};
use crate::store::Disk;
use anyhow::{Result, anyhow};
use serde::Serialize;
use serde_json::{Value, json};
use std::path::Path;

/// What a heightmap file holds.
#[derive(Serialize)]
pub struct HeightmapReport {
    path: String,
    format: String,
    width: usize,
    height: usize,
    /// The lowest and highest value: metres if the file holds them, or else as stored.
    range: Option<[f32; 2]>,
    holds_metres: bool,
    pixel_size: Option<[f64; 2]>,
    coordinate_system: Option<String>,
    voids: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiles: Option<LayoutSummary>,
    warnings: Vec<String>,
    /// The `heightmap` section that would read it.
    recipe: Value,
}

/// Reads a file, guessing the key that a coloured picture needs and adding it to `recipe`.
fn read(path: &Path, recipe: &mut Value) -> Result<Samples> {
    let disk = Disk::default();
    let bytes = disk.read(path)?;
    let sidecars = sidecars(path, &bytes, &disk)?;
    let decode = |reading| heights::decode(path, &bytes, &sidecars, &reading);
    let channel = |channel| decode(Reading { channel: Some(channel), ..Reading::default() });
    match decode(Reading::default()) {
        Err(error) if error.is::<Coloured>() => {}
        other => return other,
    }
    let is_earthly = |samples: &Samples| {
        let (low, high) = samples.values.range();
        -9990.0 < low && low <= high && high < 9000.0
    };
    let is_splat = is_splat_map(channel)?;
    let encodings = [(Encoding::Terrarium, "terrarium"), (Encoding::TerrainRgb, "terrain-rgb")];
    for (encoding, name) in encodings.into_iter().filter(|_| !is_splat) {
        if let Some(samples) =
            decode(Reading { encoding, ..Reading::default() }).ok().filter(is_earthly)
        {
            recipe["encoding"] = name.into();
            return Ok(samples);
        }
    }
    let mut samples = channel(Channel::R)?;
    let finding = if is_splat {
        "is a splat map, whose channels add up to white"
    } else {
        "is coloured, and no `encoding` gives likely heights"
    };
    samples.warnings.push(format!("{finding}; these figures are for `channel` r"));
    recipe["channel"] = "r".into();
    Ok(samples)
}

/// Whether the channels are weights, which add up to white at every pixel, with or without alpha.
fn is_splat_map(read: impl Fn(Channel) -> Result<Samples>) -> Result<bool> {
    let mut sum = read(Channel::R)?;
    for channel in [Channel::G, Channel::B, Channel::A] {
        if channel == Channel::A && !sum.has_alpha {
            break;
        }
        let weights = read(channel)?.values.values;
        sum.values.values.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += weight);
        let (low, high) = sum.values.range();
        // Each weight was rounded on its own.
        let is_white = |end: f32| (f64::from(end) / sum.scale[1] - 1.0).abs() < 0.02;
        if is_white(low) && is_white(high) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Only heights in metres tell how high a cliff beside zeros is.
fn with_border(mut samples: Samples) -> Samples {
    if samples.holds_metres {
        samples.settle_zero_border(samples.metres_per_unit.abs());
    }
    samples
}

/// A set of tiles is read as its first one is.
fn read_tiles(
    at: &Cursor,
    first: &Path,
    recipe: &mut Value,
) -> Result<(Found, [usize; 2], Option<LayoutSummary>)> {
    read(first, recipe).map_err(|error| anyhow!("{} {error:#}", first.display()))?;
    let reading = Reading {
        encoding: serde_json::from_value(recipe["encoding"].clone()).unwrap_or_default(),
        channel: recipe.get("channel").map(|_| Channel::R),
        ..Reading::default()
    };
    let decode = move |file: File| file.samples(&reading).map(with_border).map(MapTile::of);
    let source = MapSource::open(at, &Disk::default(), decode)?;
    let tiles = source.layout();
    let size = source.size;
    let georeference = source.georeference.clone();
    let (_, mut found) = source.load(at, None, |_| Need::Nothing, &mut Vec::new())?;
    found.about.georeference = georeference;
    Ok((found, size, tiles))
}

/// A path from the command line, as a value of a recipe.
pub fn path_node(path: &str) -> Node {
    let place = Place::new(&syntax::SourceText::option(path, ""), 0);
    Node { value: syntax::Value::Text(path.into()), place }
}

/// `path` may be a pattern or a glob of tiles.
pub fn survey(path: &Path) -> Result<HeightmapReport> {
    let name = path.display().to_string();
    let mut recipe = json!({ "path": name });
    let node = path_node(&name);
    let at = Cursor::named(&node, "this");
    let (found, [width, height], tiles) = match tiles::find(&at, &Disk::default())? {
        Some(names) => read_tiles(&at, &names.tiles[0].path, &mut recipe)?,
        None => {
            let about =
                with_border(read(path, &mut recipe).map_err(|error| anyhow!("{name} {error:#}"))?);
            let size = [about.values.width, about.values.height];
            let voids = about.voids.map_or(0, |tally| tally.count);
            (Found { extremes: f32::extremes(&about.values.values), voids, about }, size, None)
        }
    };
    let (low, high) = found.range();
    let Found { about: samples, voids, .. } = found;
    if let Some(raw) = samples.raw {
        let [width, height] = tiles.as_ref().map_or([width, height], |tiles| tiles.size);
        let kind = raw.kind.map(|kind| kind.to_string());
        recipe["raw"] = json!({ "width": width, "height": height, "type": kind, "endian": raw.endian.unwrap_or_default().to_string() });
        if let Some(channels @ 2..) = raw.channels {
            recipe["raw"]["channels"] = channels.into();
        }
    }
    if samples.georeference.is_none() {
        recipe["pixel_size"] = 1.into();
    }
    if !samples.holds_metres {
        recipe["range"] = json!([0, (width.max(height) - 1) as f64 / 8.0]);
    }
    if let Some(tiles) = tiles.as_ref().filter(|_| samples.georeference.is_none()) {
        recipe["overlap"] = tiles.overlap.into();
    }
    if voids > 0 {
        recipe["voids"] = "fill".into();
    }
    let undeclared = samples
        .sentinels
        .iter()
        .map(|value| format!("has {value:?} for voids, though nothing declares it"));
    let doubts = samples.doubts.iter().map(|doubt| doubt.message.clone());
    for doubt in &samples.doubts {
        match doubt.keys[0] {
            "nodata" => recipe["nodata"] = false.into(),
            key => recipe[key] = 1.into(),
        }
    }
    let ends = [low, high].map(|end| samples.metres(end) as f32);
    Ok(HeightmapReport {
        path: name,
        width,
        height,
        range: (low <= high).then(|| [ends[0].min(ends[1]), ends[0].max(ends[1])]),
        holds_metres: samples.holds_metres,
        pixel_size: samples.georeference.as_ref().map(|place| place.pixel_size.to_array()),
        coordinate_system: samples.georeference.as_ref().map(ToString::to_string),
        voids,
        tiles,
        warnings: undeclared.chain(doubts).chain(samples.warnings).collect(),
        format: samples.format,
        recipe,
    })
}

pub fn table(survey: &HeightmapReport) -> String {
    let unit = if survey.holds_metres { " m" } else { ", as stored" };
    let mut rows = vec![
        ("format", survey.format.clone()),
        ("size", format!("{} x {}", survey.width, survey.height)),
        (
            "range",
            survey.range.map_or("none".into(), |[low, high]| format!("{low} to {high}{unit}")),
        ),
        ("voids", survey.voids.to_string()),
    ];
    rows.extend(survey.tiles.as_ref().map(
        |&LayoutSummary { count: [across, down], size: [width, height], overlap }| {
            (
                "tiles",
                format!("{across} x {down}, each {width} x {height}, with an overlap of {overlap}"),
            )
        },
    ));
    rows.extend(survey.pixel_size.map(|[x, z]| ("pixel size", format!("{x:.3} x {z:.3} m"))));
    rows.extend(survey.coordinate_system.clone().map(|system| ("coordinates", system)));
    rows.extend(survey.warnings.iter().map(|warning| ("warning", format!("it {warning}"))));

    let mut text = format!("{}\n", survey.path);
    text.extend(rows.iter().map(|(label, value)| format!("  {label:<14}{value}\n")));
    text += "\n  \"heightmap\": {\n";
    for (key, value) in survey.recipe.as_object().into_iter().flatten() {
        let note = match key.as_str() {
            "pixel_size" => " // a guess: metres between pixels",
            "range" => " // a guess: the heights of black and white",
            "nodata" | "exaggerate" => " // a guess: see the warning",
            _ => "",
        };
        text += &format!("    \"{key}\": {value},{note}\n");
    }
    text + "  }\n"
}
