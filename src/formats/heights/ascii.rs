//! ESRI ASCII grids: lines of keys, then the values from the north-west.

use super::plane::Plane;
use super::{Georeference, Reading, Samples, System, check_size};
use anyhow::{Context, Result, bail, ensure};
use glam::DVec2;
use std::collections::BTreeMap;

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

fn words(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn key(word: &[u8]) -> Option<&'static str> {
    KEYS.into_iter().find(|key| key.as_bytes().eq_ignore_ascii_case(word))
}

/// Some locales write a decimal comma.
fn number(word: &[u8]) -> Option<f64> {
    let text = str::from_utf8(word).ok()?;
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

pub fn is_grid(bytes: &[u8]) -> bool {
    words(&bytes[..bytes.len().min(256)]).next().and_then(key).is_some()
}

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let mut words = words(bytes).peekable();
    let mut header = BTreeMap::new();
    while let Some(key) = words.peek().copied().and_then(key) {
        let value = words.nth(1).and_then(number);
        header.insert(key, value.with_context(|| format!("has no number after `{key}`; add one"))?);
    }
    let side = |key: &str| match header.get(key) {
        Some(&count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
        _ => bail!("needs a whole number for `{key}` in its header; add one"),
    };
    let width = side("ncols")?;
    let height = side("nrows")?;
    check_size(width, height, bytes.len() / 2)?;
    let georeference = georeference(&header, [width, height])?;

    let mut plane = Plane::new([width, height], 1, None, reading)?;
    let mut row = vec![0.0; width];
    for y in 0..height {
        for (x, value) in row.iter_mut().enumerate() {
            let Some(word) = words.next() else {
                bail!(
                    "ends after {} of its {width} x {height} values; export it again",
                    y * width + x
                );
            };
            *value = number(word).with_context(|| {
                let word = word[..word.len().min(20)].escape_ascii();
                format!("has `{word}` at pixel ({x}, {y}); put a number there")
            })? as f32;
        }
        plane.put((0, y), &row)?;
    }
    ensure!(
        words.all(|word| number(word).is_none()),
        "has more than its {width} x {height} values; correct `ncols` and `nrows`"
    );
    let mut samples = plane.finish("ESRI ASCII grid".into());
    samples.holds_metres = true;
    samples.nodata = header.get("nodata_value").map(|&value| value as f32);
    samples.georeference = Some(georeference);
    Ok(samples)
}

fn georeference(header: &BTreeMap<&str, f64>, [width, height]: [usize; 2]) -> Result<Georeference> {
    let get = |key: &str| header.get(key).copied();
    let (Some(dx), Some(dy)) = (get("dx").or(get("cellsize")), get("dy").or(get("cellsize")))
    else {
        bail!("needs `cellsize` in its header; add it");
    };
    let centre = |centre, corner, size: f64| {
        get(centre).unwrap_or_else(|| get(corner).unwrap_or(0.0) + size / 2.0)
    };
    let west = centre("xllcenter", "xllcorner", dx);
    let south = centre("yllcenter", "yllcorner", dy);
    let first_pixel = DVec2::new(west, south + dy * (height - 1) as f64);
    // The format names no unit. Tiny cells at a longitude and latitude, away from 0, 0, are degrees.
    let is_degrees = dx < 0.01
        && west >= -181.0
        && west + dx * width as f64 <= 361.0
        && south.abs().max(first_pixel.y.abs()) <= 90.0
        && west.abs().max(south.abs()) > dx;
    let unit = (!is_degrees).then_some(1.0);
    Georeference::new(first_pixel, DVec2::new(dx, -dy), height, System::Unknown, unit)
}
