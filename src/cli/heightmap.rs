//! What `snowbake inspect` says of a heightmap.

use crate::formats::heights::{self, Channel, Coloured, Encoding, Reading, Samples};

use crate::recipe::Files;
use crate::store::Disk;
use anyhow::Result;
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
    warnings: Vec<String>,
    /// The `heightmap` section that would read it.
    recipe: Value,
}

/// Reads a file, guessing the key that a coloured picture needs and adding it to `recipe`.
fn read(path: &Path, recipe: &mut Value) -> Result<Samples> {
    let bytes = Disk::default().read(path)?;
    let decode = |reading| heights::decode(path, &bytes, &reading);
    match decode(Reading::default()) {
        Err(error) if error.is::<Coloured>() => {}
        other => return other,
    }
    let is_earthly = |samples: &Samples| {
        let (low, high) = samples.values.range();
        low > -9990.0 && high < 9000.0
    };
    for (encoding, name) in
        [(Encoding::Terrarium, "terrarium"), (Encoding::TerrainRgb, "terrain-rgb")]
    {
        if let Some(samples) =
            decode(Reading { encoding, ..Reading::default() }).ok().filter(is_earthly)
        {
            recipe["encoding"] = name.into();
            return Ok(samples);
        }
    }
    let mut samples = decode(Reading { channel: Some(Channel::R), ..Reading::default() })?;
    samples.warnings.push(
        "is coloured, and no `encoding` gives likely heights; these figures are for `channel` r"
            .into(),
    );
    recipe["channel"] = "r".into();
    Ok(samples)
}

pub fn survey(path: &Path) -> Result<HeightmapReport> {
    let name = path.display().to_string();
    let mut recipe = json!({ "path": name });
    let samples = read(path, &mut recipe)?;
    let width = samples.values.width;
    let height = samples.values.height;
    if let Some(raw) = samples.raw {
        let kind = raw.kind.map(|kind| kind.to_string());
        recipe["raw"] = json!({ "width": width, "height": height, "type": kind, "endian": raw.endian.to_string() });
    }
    if samples.georeference.is_none() {
        recipe["pixel_size"] = 1.into();
    }
    if !samples.holds_metres {
        recipe["range"] = json!([0, (width.max(height) - 1) as f64 / 8.0]);
    }
    if samples.voids.is_some() {
        recipe["voids"] = "fill".into();
    }
    let undeclared = samples
        .sentinels
        .iter()
        .map(|value| format!("has {value:?} for voids, though nothing declares it"));
    let (low, high) = samples.values.range();
    Ok(HeightmapReport {
        path: name,
        width,
        height,
        range: (low <= high)
            .then(|| [low, high].map(|end| (f64::from(end) * samples.metres_per_unit) as f32)),
        holds_metres: samples.holds_metres,
        pixel_size: samples.georeference.as_ref().map(|place| place.pixel_size.to_array()),
        coordinate_system: samples.georeference.as_ref().map(ToString::to_string),
        voids: samples.voids.map_or(0, |tally| tally.count),
        warnings: undeclared.chain(samples.warnings).collect(),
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
            _ => "",
        };
        text += &format!("    \"{key}\": {value},{note}\n");
    }
    text + "  }\n"
}
