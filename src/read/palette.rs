//! Reads palettes: a picture of their colours, GIMP's `.gpl`, or a `.hex` list.

use super::picture;
use crate::base::syntax::decode_text;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;

pub const MAX_COLORS: usize = 256;

/// Its distinct colours, sorted. The error carries on from the file's name.
pub fn decode(bytes: &[u8]) -> Result<Vec<[u8; 3]>> {
    let colors: BTreeSet<_> = if bytes.starts_with(b"\x89PNG") {
        let pixels = picture::decode(bytes)?.values.into_iter();
        pixels.filter(|pixel| pixel[3] > 0).map(|[r, g, b, _]| [r, g, b]).collect()
    } else {
        of_text(&decode_text(bytes))?
    };
    ensure!(
        (1..=MAX_COLORS).contains(&colors.len()),
        "has {} colours, but a palette has 1 to {MAX_COLORS}; name a palette, or give a count",
        colors.len()
    );
    Ok(colors.into_iter().collect())
}

fn of_text(text: &str) -> Result<BTreeSet<[u8; 3]>> {
    let is_gimp = text.trim_start().starts_with("GIMP Palette");
    let notes: &[_] =
        if is_gimp { &["GIMP Palette", "#", "Name:", "Columns:", "Channels:"] } else { &[";"] };
    let color = |line: &str| -> Option<[u8; 3]> {
        if is_gimp {
            let mut parts = line.split_whitespace().map(|part| part.parse().ok());
            return Some([parts.next()??, parts.next()??, parts.next()??]);
        }
        let digits = line.strip_prefix('#').unwrap_or(line);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16)
            .ok()
            .filter(|_| is_hex)
            .map(u32::to_be_bytes)
            .map(|[_, r, g, b]| [r, g, b])
    };
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines
        .filter(|(_, line)| !line.is_empty() && !notes.iter().any(|note| line.starts_with(note)));
    let example = if is_gimp { "160 180 200" } else { "a0b4c8" };
    let fault = |number: usize| {
        format!("has no colour such as {example} on line {number}; save it as a PNG, .gpl or .hex")
    };
    lines.map(|(number, line)| color(line).with_context(|| fault(number))).collect()
}
