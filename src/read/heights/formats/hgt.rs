//! SRTM tiles: one degree of big-endian 16-bit metres, placed by the file's name.

use crate::read::heights::metadata::{Band, Placement};
use crate::read::heights::plane::Plane;
use crate::read::heights::{Reading, Samples, check_size, crs};
use anyhow::{Context, Result};
use glam::DVec2;
use std::path::Path;

/// The columns and rows of a tile of this length, at one or three arc-seconds. Far from the equator,
/// the finer tiles may have half the columns.
pub fn size(bytes: &[u8]) -> Option<[usize; 2]> {
    [[1201, 1201], [3601, 3601], [1801, 3601]]
        .into_iter()
        .find(|[width, height]| width * height * 2 == bytes.len())
}

/// The longitude and latitude of the south-west pixel, from a name that starts like `N46E008`.
pub fn corner(path: &Path) -> Option<[i16; 2]> {
    let name = path.file_name()?.to_str()?.to_ascii_uppercase();
    let degrees = |text: &str, signs: [char; 2], most: i16| {
        let digits = text.strip_prefix(signs)?;
        let size = i16::from(digits.parse::<u8>().ok()?);
        let signed = if text.starts_with(signs[0]) { size } else { -size };
        (-most..most).contains(&signed).then_some(signed)
    };
    Some([degrees(name.get(3..7)?, ['E', 'W'], 180)?, degrees(name.get(..3)?, ['N', 'S'], 90)?])
}

pub fn decode(path: &Path, bytes: &[u8], reading: &Reading) -> Result<Samples> {
    const AS_RAW: &str = r#"or set `raw` to {"type": "i16", "endian": "big"}"#;
    let [width, height] = size(bytes).with_context(|| {
        format!(
            "has {} bytes, and an SRTM tile has 1201 or 3601 pixels a side; download and unpack it again, {AS_RAW}",
            bytes.len()
        )
    })?;
    let [west, south] = corner(path).with_context(|| {
        format!("is an SRTM tile, which only its name places; name it like N46E008.hgt, {AS_RAW}")
    })?;
    check_size(width, height, bytes.len())?;
    let mut plane = Plane::new([width, height], 1, Some(32_767.0), reading)?;
    for (y, row) in bytes.chunks(width * 2).enumerate() {
        let metres = row.as_chunks().0.iter().map(|&pair| f32::from(i16::from_be_bytes(pair)));
        plane.put((0, y), &metres.collect::<Vec<_>>())?;
    }
    let mut samples = plane.finish("SRTM tile".into());
    samples.holds_metres = true;
    samples.metadata.crs = crs::from_epsg(4326);
    samples.metadata.placement = Some(Placement {
        first_pixel: DVec2::new(west.into(), (south + 1).into()),
        step: DVec2::new(1.0 / (width - 1) as f64, -1.0 / (height - 1) as f64),
    });
    samples.metadata.bands.insert(0, Band { nodata: Some(-32_768.0), ..Band::default() });
    Ok(samples)
}
