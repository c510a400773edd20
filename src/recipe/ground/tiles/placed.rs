//! Lays out georeferenced tiles by where they lie, as `gdalbuildvrt -resolution highest` does.

use super::layout::{Layout, PlacedTile};
use super::map_pixel::MapPixel;
use super::reader::Reader;
use crate::read::heights::Georeference;
use anyhow::Result;
use glam::{DVec2, USizeVec2};
use rayon::prelude::*;

/// A tile's place, and its pixels along each axis.
type Footprint = (Georeference, DVec2);

pub fn layout<T: MapPixel>(reader: &Reader<T>) -> Result<Layout> {
    let first = footprint(reader, 0)?.0;
    let all: Vec<Result<_>> =
        (0..reader.count()).into_par_iter().map(|file| footprint(reader, file)).collect();
    let all = all.into_iter().collect::<Result<Vec<_>>>()?;
    // A file that names no system agrees with any.
    let named = all.iter().position(|(own, _)| own.both_known(own)).unwrap_or(0);
    let system = &all[named].0;
    if let Some(other) = all.iter().position(|(own, _)| !own.agrees_with(system)) {
        let systems = format!("{system} and {}", all[other].0);
        let fault = format!(
            "are in different coordinate systems ({systems}); reproject them to one with gdalwarp"
        );
        return Err(reader.pair_error([named, other], &fault));
    }
    let finest = all.iter().fold(first.step.abs(), |least, (own, _)| least.min(own.step.abs()));
    let step = finest.copysign(first.step);
    let corners = |(own, size): &Footprint| {
        let start = own.first_pixel - own.step / 2.0;
        [start, start + own.step * *size].map(|corner| (corner - first.first_pixel) / step)
    };
    let min = all.iter().fold(DVec2::INFINITY, |min, own| min.min(corners(own)[0]));
    let max = all.iter().fold(DVec2::NEG_INFINITY, |max, own| max.max(corners(own)[1]));
    let size = Layout::checked_size(max - min).map_err(|fault| reader.error(fault))?;
    let whole = [DVec2::ZERO, USizeVec2::from(size).as_dvec2()];
    let tiles = all.iter().enumerate().filter_map(|(file, own)| {
        PlacedTile::new(file, [DVec2::ZERO, own.1], corners(own).map(|corner| corner - min), whole)
    });
    let georeference = system.of_other(first.first_pixel + (min + 0.5) * step, step, size);
    let georeference =
        georeference.map_err(|error| reader.error(format_args!("tiles whose map {error}")))?;
    Ok(Layout { size, tiles: tiles.collect(), georeference: Some(georeference) })
}

fn footprint<T: MapPixel>(reader: &Reader<T>, file: usize) -> Result<Footprint> {
    let tile = reader.tile(file)?;
    let place = tile.about.georeference.clone().ok_or_else(|| {
        reader.error(format_args!(
            "{}, which has no georeference to place it by; give it one, or name a grid of such files with {{x}} and {{y}}",
            reader.path(file).display()
        ))
    })?;
    Ok((place, tile.size().as_dvec2()))
}
