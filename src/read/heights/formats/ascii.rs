//! The ASCII grids of ESRI and GRASS: lines of keys, then the values from the north-west.

use crate::read::heights::metadata::{Band, Placement};
use crate::read::heights::plane::Plane;
use crate::read::heights::text::{self, excerpt, number};
use crate::read::heights::{Reading, Samples, check_size};
use anyhow::{Context, Result, bail, ensure};
use glam::DVec2;
use std::collections::BTreeMap;

/// Each key's spellings, the usual one first.
const KEYS: [&[&str]; 17] = [
    &["ncols", "cols"],
    &["nrows", "rows"],
    &["xllcorner"],
    &["yllcorner"],
    &["xllcenter", "xllcentre"],
    &["yllcenter", "yllcentre"],
    &["cellsize"],
    &["dx", "xdim", "xcellsize"],
    &["dy", "ydim", "ycellsize"],
    &["nodata_value", "nodata", "nodatavalue", "null"],
    &["north"],
    &["south"],
    &["east"],
    &["west"],
    &["multiplier"],
    // These two describe a binary twin of the grid, and mean nothing for text.
    &["byteorder"],
    &["type"],
];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ':' || c == '='
}

/// The first word of the header, and what follows it.
fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    text.split_at(text.find(is_separator).unwrap_or(text.len()))
}

fn key(word: &str) -> Option<&'static str> {
    let is_spelling = |spelling: &&str| spelling.eq_ignore_ascii_case(word);
    KEYS.into_iter().find(|spellings| spellings.iter().any(is_spelling)).map(|found| found[0])
}

pub fn is_grid(bytes: &[u8]) -> bool {
    key(split_word(&text::decode(&bytes[..bytes.len().min(256)])).0).is_some()
}

#[derive(Default)]
struct Header<'a> {
    values: BTreeMap<&'static str, &'a str>,
    unknown: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// Also gives the text that follows it.
    fn parse(mut text: &'a str) -> Result<(Self, &'a str)> {
        let mut header = Self::default();
        loop {
            let (word, rest) = split_word(text);
            // `null` is a key in GRASS, where a colon follows, and a void elsewhere.
            let is_value = header.value(word).is_some() && !rest.starts_with(':');
            if is_value || !word.starts_with(char::is_alphabetic) {
                return Ok((header, text));
            } else if let Some(key) = key(word) {
                let (value, rest) = split_word(rest);
                let earlier = header.values.insert(key, value);
                ensure!(earlier.is_none_or(|it| it == value), "has `{key}` twice; remove one");
                text = rest;
            } else {
                header.unknown.get_or_insert(word);
                text = rest.trim_start_matches(|c| c != '\n' && c != '\r');
            }
        }
    }

    /// What a word of the grid stands for; NaN for one that means a void.
    fn value(&self, word: &str) -> Option<f64> {
        number(word).or_else(|| {
            let is_void = word == "*"
                || word.eq_ignore_ascii_case("null")
                || self.values.get("nodata_value") == Some(&word);
            is_void.then_some(f64::NAN)
        })
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        let parse = |word: &&str| {
            number(word).with_context(|| format!("has no number after `{key}`; add one"))
        };
        self.values.get(key).map(parse).transpose()
    }

    fn side(&self, key: &str) -> Result<usize> {
        match self.number(key)? {
            Some(count) if count >= 0.0 && count.fract() == 0.0 => Ok(count as usize),
            _ => bail!("needs a whole number for `{key}` in its header; add one"),
        }
    }

    fn placement(&self, [width, height]: [usize; 2]) -> Result<Placement> {
        let get = |key| self.number(key);
        if let (Some(west), Some(east), Some(south), Some(north)) =
            (get("west")?, get("east")?, get("south")?, get("north")?)
        {
            let step = DVec2::new((east - west) / width as f64, (south - north) / height as f64);
            return Ok(Placement { first_pixel: DVec2::new(west, north), step }.centred());
        }
        let size = get("cellsize")?;
        let (Some(dx), Some(dy)) = (get("dx")?.or(size), get("dy")?.or(size)) else {
            bail!("needs `cellsize` in its header; add it");
        };
        let west = get("xllcenter")?.unwrap_or(get("xllcorner")?.unwrap_or(0.0) + dx / 2.0);
        let south = get("yllcenter")?.unwrap_or(get("yllcorner")?.unwrap_or(0.0) + dy / 2.0);
        let first_pixel = DVec2::new(west, south + dy * (height - 1) as f64);
        Ok(Placement { first_pixel, step: DVec2::new(dx, -dy) })
    }
}

pub fn decode(bytes: &[u8], reading: &Reading) -> Result<Samples> {
    let text = text::decode(bytes);
    let (header, body) = Header::parse(&text)?;
    let width = header.side("ncols")?;
    let height = header.side("nrows")?;
    check_size(width, height, bytes.len() / 2)?;
    let placement = header.placement([width, height])?;

    let mut words = body.split_ascii_whitespace();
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
            *value = header.value(word).with_context(|| {
                format!("has `{}` at pixel ({x}, {y}); put a number there", excerpt(word))
            })? as f32;
        }
        plane.put((0, y), &row)?;
    }
    ensure!(
        words.all(|word| number(word).is_none()),
        "has more than its {width} x {height} values; correct `ncols` and `nrows`"
    );
    let dialect = if header.values.contains_key("north") { "GRASS" } else { "ESRI" };
    let mut samples = plane.finish(format!("{dialect} ASCII grid"));
    samples.holds_metres = true;
    samples.metadata.placement = Some(placement);
    let nodata = header.values.get("nodata_value").and_then(|word| number(word));
    let band = Band { nodata, scale: header.number("multiplier")?, ..Band::default() };
    samples.metadata.bands.insert(0, band);
    samples.warnings.extend(header.unknown.map(|word| {
        format!(
            "has `{}` in its header, which is not read; correct or remove that line",
            excerpt(word)
        )
    }));
    Ok(samples)
}
