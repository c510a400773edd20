//! The files that a pattern, a glob or a list stands for.

use crate::base::syntax::Cursor;
use crate::recipe::Files;
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PLACES: [&str; 2] = ["{x}", "{y}"];
/// The most files in one map.
const MAX_TILES: usize = 1 << 16;

pub struct Names {
    pub paths: Vec<PathBuf>,
    /// How many make a row, if their names say so. They are then in order of y, and then of x.
    pub across: Option<usize>,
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
            return Ok(None);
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
            Names { paths, across: None }
        };
        if names.paths.is_empty() {
            return Err(section.error(format_args!(
                "names {}, which matches no file; check the path",
                path.display()
            )));
        }
        names
    } else if node.items().is_empty() {
        return Ok(None);
    } else {
        Names { paths: at.items().map(|item| item.file()).collect::<Result<_>>()?, across: None }
    };
    if names.paths.len() > MAX_TILES {
        return Err(at.error(format_args!("names over {MAX_TILES} tiles; join some")));
    }
    Ok(Some(names))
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
        digits = [0, 1].map(|axis| digits[axis].min(numbers[axis].1));
        if let Some(twin) = tiles.insert([numbers[1].0, numbers[0].0], path.clone()) {
            return Err(at.error(format_args!(
                "names {} and {} for one tile; remove one",
                twin.display(),
                path.display()
            )));
        }
    }
    let span = |axis: usize| {
        let all = || tiles.keys().map(move |place: &[i32; 2]| place[axis]);
        all().min().unwrap_or(1)..=all().max().unwrap_or(0)
    };
    let mut places = span(0).flat_map(|y| span(1).map(move |x| [y, x]));
    if let Some([y, x]) = places.find(|place| !tiles.contains_key(place)) {
        let [wide, high] = digits;
        let missing = folder.join(
            pattern.replace("{x}", &format!("{x:0wide$}")).replace("{y}", &format!("{y:0high$}")),
        );
        // A watch then notices when it comes.
        files.exists(&missing);
        return Err(at.error(format_args!(
            "lacks the tile {}, though x runs over {:?} and y over {:?}; export it, or remove the tiles beyond it",
            missing.display(), span(1), span(0)
        )));
    }
    Ok(Names { across: Some(span(1).count()), paths: tiles.into_values().collect() })
}

/// The x and y that fill a pattern to make `text`, each with its number of digits. One that it lacks is 0.
fn numbers(mut pattern: &str, mut text: &str) -> Option<[(i32, usize); 2]> {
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
        let number: i32 = text[..digits].parse().ok()?;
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
