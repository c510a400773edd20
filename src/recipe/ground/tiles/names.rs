//! The files that a pattern, a glob, a list or a `.vrt` stands for.

use super::reader::{MAX_TILES, TileFile};
use super::virtual_raster::{self, VirtualRaster};
use crate::base::syntax::Cursor;
use crate::read::heights::Metadata;
use crate::recipe::Files;
use anyhow::Result;
use glam::I64Vec2;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PLACES: [&str; 2] = ["{x}", "{y}"];
/// The largest number in a tile's name.
const MAX_NUMBER: i128 = 1_000_000_000_000_000;

pub struct Names {
    pub tiles: Vec<TileFile>,
    pub arrangement: Arrangement,
}

/// What the names say of where the files lie.
pub enum Arrangement {
    Nothing,
    /// The files are in order of y, and then of x.
    Numbered {
        /// Each one's X and Y, counted from the least.
        cells: Vec<I64Vec2>,
        /// The first tile that the rectangle of numbers lacks.
        missing: Option<PathBuf>,
    },
    Virtual(Box<VirtualRaster>),
}

impl Names {
    fn new(paths: impl IntoIterator<Item = PathBuf>, arrangement: Arrangement) -> Self {
        let tiles = paths.into_iter().map(|path| TileFile { path, outer: Metadata::default() });
        Self { tiles: tiles.collect(), arrangement }
    }
}

/// `None` if a section, or its `path`, names just one file.
pub fn find(section: &Cursor, files: &dyn Files) -> Result<Option<Names>> {
    let at =
        if section.key("path").node().is_some() { section.key("path") } else { section.clone() };
    let Some(node) = at.node() else { return Ok(None) };
    let names = if node.text().is_some() {
        let path = at.file()?;
        let folder = &node.place.source.folder;
        let own = path.strip_prefix(folder).unwrap_or(&path).to_string_lossy();
        let is_pattern = PLACES.iter().any(|place| own.contains(place));
        if !(is_pattern || own.contains(['*', '?', '['])) || files.exists(&path) {
            return virtual_raster::is_vrt(&path)
                .then(|| of_vrt(section, &path, files))
                .transpose();
        }
        let glob = match is_pattern {
            true => PLACES
                .iter()
                .fold(glob::Pattern::escape(&own), |glob, place| glob.replace(place, "[0-9-]*")),
            false => own.to_string(),
        };
        let glob = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(glob);
        let paths = files.matching(&glob.to_string_lossy());
        let names = if is_pattern {
            grid(&at, folder, &own, paths, files)?
        } else {
            Names::new(paths, Arrangement::Nothing)
        };
        if names.tiles.is_empty() {
            return Err(section.error(format_args!(
                "names {}, which matches no file; check the path",
                path.display()
            )));
        }
        names
    } else if node.items().is_empty() {
        return Ok(None);
    } else {
        let paths = at.items().map(|item| item.file()).collect::<Result<Vec<_>>>()?;
        Names::new(paths, Arrangement::Nothing)
    };
    if names.tiles.len() > MAX_TILES {
        return Err(at.error(format_args!("names over {MAX_TILES} tiles; join some")));
    }
    Ok(Some(names))
}

fn of_vrt(section: &Cursor, path: &Path, files: &dyn Files) -> Result<Names> {
    let opened = virtual_raster::open(path, files);
    let (tiles, raster) = opened.map_err(|error| {
        section.error(format_args!("names {}, which {error:#}", path.display()))
    })?;
    Ok(Names { tiles, arrangement: Arrangement::Virtual(raster.into()) })
}

/// Arranges the files that fit a pattern, which is relative to `folder`.
fn grid(
    at: &Cursor,
    folder: &Path,
    pattern: &str,
    found: Vec<PathBuf>,
    files: &dyn Files,
) -> Result<Names> {
    // A glob may spell the folders before the first number in its own way.
    let parts = |path: &Path| {
        path.iter().map(|part| part.to_string_lossy().into_owned()).collect::<Vec<_>>()
    };
    let mut tail = parts(Path::new(pattern));
    tail.drain(
        ..tail.iter().position(|part| PLACES.iter().any(|place| part.contains(place))).unwrap_or(0),
    );
    let mut tiles = BTreeMap::new();
    let mut digits = [usize::MAX; 2];
    for path in found {
        let own = parts(&path);
        let own = own[own.len().saturating_sub(tail.len())..].join("/");
        let Some(numbers) = numbers(&tail.join("/"), &own) else { continue };
        if numbers.iter().any(|(number, _)| number.abs() > MAX_NUMBER) {
            return Err(at.error(format_args!(
                "names {}, whose number is too large to place it by; rename it",
                path.display()
            )));
        }
        digits = [0, 1].map(|axis| digits[axis].min(numbers[axis].1));
        if let Some(twin) = tiles.insert([numbers[1].0 as i64, numbers[0].0 as i64], path.clone()) {
            return Err(at.error(format_args!(
                "names {} and {} for one tile; remove one",
                twin.display(),
                path.display()
            )));
        }
    }
    let span = |axis: usize| {
        let all = || tiles.keys().map(move |place: &[i64; 2]| place[axis]);
        all().min().unwrap_or(1)..=all().max().unwrap_or(0)
    };
    let mut places = span(0).flat_map(|y| span(1).map(move |x| [y, x]));
    let missing = places.find(|place| !tiles.contains_key(place)).map(|[y, x]| {
        let [wide, high] = digits;
        folder.join(
            pattern.replace("{x}", &format!("{x:0wide$}")).replace("{y}", &format!("{y:0high$}")),
        )
    });
    // A watch then notices when it comes.
    missing.as_ref().map(|path| files.exists(path));
    let least = I64Vec2::new(*span(1).start(), *span(0).start());
    let cells = tiles.keys().map(|&[y, x]| I64Vec2::new(x, y) - least).collect();
    Ok(Names::new(tiles.into_values(), Arrangement::Numbered { cells, missing }))
}

/// The x and y that fill a pattern to make `text`, each with its number of digits. One that it lacks is 0.
fn numbers(mut pattern: &str, mut text: &str) -> Option<[(i128, usize); 2]> {
    let mut found = [None; 2];
    while let Some(first) = pattern.chars().next() {
        let Some(axis) = PLACES.iter().position(|place| pattern.starts_with(place)) else {
            text = text.strip_prefix(first)?;
            pattern = &pattern[first.len_utf8()..];
            continue;
        };
        let rest =
            text.strip_prefix('-').unwrap_or(text).trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = text.len() - rest.len();
        let number = match text[..digits].parse::<i128>() {
            Ok(number) => number.max(-i128::MAX),
            Err(_) if digits > 1 => i128::MAX,
            Err(_) => return None,
        };
        if found[axis].get_or_insert((number, digits)).0 != number {
            return None;
        }
        text = rest;
        pattern = &pattern[PLACES[axis].len()..];
    }
    text.is_empty().then(|| found.map(Option::unwrap_or_default))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_may_be_padded_negative_or_in_folders() {
        assert_eq!(numbers("{x}/t_{x}-{y}.png", "007/t_7--2.png"), Some([(7, 3), (-2, 2)]));
        for other in ["1/t_2-3.png", "1/t_1-3_snow.png", "1/t_1-3.png.aux.xml"] {
            assert_eq!(numbers("{x}/t_{x}-{y}.png", other), None, "{other}");
        }
    }
}
