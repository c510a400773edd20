//! Arranges georeferenced tiles by where they lie.

use super::reader::Reader;
use crate::base::raster::Pixel;
use crate::read::heights::Georeference;
use anyhow::Result;
use glam::{DVec2, I64Vec2};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The share of a pixel by which a tile may miss its place, through rounding.
const SLACK: f64 = 0.02;

/// The pixels from the first pixel of one tile to that of another. The error carries on from their names.
pub fn offset(from: &Georeference, to: &Georeference, size: [usize; 2]) -> Result<I64Vec2, String> {
    if !from.agrees_with(to) {
        return Err(format!(
            "are in different coordinate systems ({from} and {to}); reproject them to one with gdalwarp"
        ));
    }
    let drift = (to.step / from.step - 1.0) * DVec2::from(size.map(|side| side as f64));
    let offset = (to.first_pixel - from.first_pixel) / from.step;
    if drift.abs().max_element() > SLACK || (offset - offset.round()).abs().max_element() > SLACK {
        return Err(
            "have pixels that do not line up; resample them to one grid with gdalwarp".into()
        );
    }
    Ok(offset.round().as_i64vec2())
}

/// The files row by row from the north-west, and how many make a row.
pub fn arrange<T: Pixel>(reader: &Reader<T>, paths: &[PathBuf]) -> Result<(Vec<PathBuf>, usize)> {
    let place = |path: &PathBuf| {
        let tile = reader.tile(path)?;
        let place = tile.about.georeference.clone().ok_or_else(|| {
            reader.error(format_args!(
                "{}, which has no georeference to place it by; name a grid of such files with {{x}} and {{y}}",
                path.display()
            ))
        })?;
        Ok((place, [tile.pixels.width, tile.pixels.height]))
    };
    let places = paths
        .par_iter()
        .map(place)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let both = |a: &Path, b: &Path, fault: &str| {
        reader.error(format_args!("{} and {}, which {fault}", a.display(), b.display()))
    };
    let mut tiles = BTreeMap::new();
    for (path, (place, size)) in paths.iter().zip(&places) {
        let at =
            offset(&places[0].0, place, *size).map_err(|fault| both(&paths[0], path, &fault))?;
        if let Some(twin) = tiles.insert([at.y, at.x], path) {
            return Err(both(twin, path, "lie in the same place; remove one"));
        }
    }
    let [rows, columns] =
        [0, 1].map(|axis| tiles.keys().map(|at| at[axis]).collect::<BTreeSet<_>>());
    let mut arranged = Vec::new();
    for (&y, &x) in rows.iter().flat_map(|y| columns.iter().map(move |x| (y, x))) {
        let Some(&path) = tiles.get(&[y, x]) else {
            let in_line = |axis: usize, at: i64| {
                tiles.iter().find(|(own, _)| own[axis] == at).map_or(&paths[0], |(_, path)| *path)
            };
            return Err(reader.error(format_args!(
                "no tile in the row of {} and the column of {}; add it, since tiles must fill a rectangle",
                in_line(0, y).display(), in_line(1, x).display()
            )));
        };
        arranged.push(path.clone());
    }
    Ok((arranged, columns.len()))
}
