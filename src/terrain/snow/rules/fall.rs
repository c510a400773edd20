//! Snow falls as deep as its map and the snow line say, or as deep as the weather left it.

use super::rule::{Rule, SnowSite};
use crate::base::math::ramp;
use crate::base::raster::Draped;
use crate::terrain::field::{Grid, Lattice, Top};
use crate::terrain::snow::weathered::LEVEL_SUN;
use crate::terrain::snow::{Snow, SnowLayer};
use glam::DVec2;

pub const RULE: Rule = Rule { reach: 0, apply };

fn apply(site: &SnowSite, layer: &mut SnowLayer) {
    let depths = depths(site.snow, site.solid.lattice(), site.tops);
    layer
        .columns
        .values
        .iter_mut()
        .zip(depths.values)
        .for_each(|(column, depth)| column.depth = depth);
}

/// The [`depth`] on each of some tops. A map is read a row at a time, which is far quicker than column by column.
pub fn depths(snow: &Snow, lattice: &Lattice, tops: &Grid<Top>) -> Grid<f32> {
    let rect = tops.rect;
    let along = |axis: usize| {
        (rect.min[axis]..rect.max[axis] + 1).map(move |at| f64::from(at) * lattice.spacing[axis])
    };
    let rows = |map: &Draped<f32>| Grid { rect, values: map.rows(along(0), along(1)) };
    match (&snow.weathered, &snow.map) {
        (None, Some(map)) => scaled(rows(map), tops, |height| at_white(snow, height)),
        (Some(weathered), _) if snow.factor >= 1.0 => {
            scaled(rows(&weathered.depths), tops, |_| snow.factor)
        }
        _ => Grid::from_fn(rect, |at| {
            if tops[at].exists() { depth(snow, lattice.place(at), tops[at].height) } else { 0.0 }
        }),
    }
}

/// Each value times a factor of its top's height, or 0 where there is no top.
fn scaled(mut grid: Grid<f32>, tops: &Grid<Top>, factor: impl Fn(f32) -> f32) -> Grid<f32> {
    for (value, top) in grid.values.iter_mut().zip(&tops.values) {
        *value = if top.exists() { factor(top.height) * *value } else { 0.0 };
    }
    grid
}

/// Metres that fall at a height, where the map is white.
#[inline]
fn at_white(snow: &Snow, height: f32) -> f32 {
    snow.depth * snow.factor * snow.line.map_or(1.0, |[from, to]| ramp(from, to, height))
}

/// Metres of snow that fall on a top at `height`.
#[inline]
pub fn depth(snow: &Snow, place: DVec2, height: f32) -> f32 {
    if let Some(weathered) = &snow.weathered {
        return weathered.depth(place, snow.factor);
    }
    let mut depth = at_white(snow, height);
    if let Some(map) = &snow.map
        && depth > 0.0
    {
        depth *= map.at(place, |value| value);
    }
    depth
}

/// The same on a ledge of a cliff. The weather took that for a steep slope, so only its melting counts.
pub fn on_ledge(snow: &Snow, place: DVec2, height: f32) -> f32 {
    let Some(weathered) = &snow.weathered else { return depth(snow, place, height) };
    let share = weathered.map.as_ref().map_or(1.0, |map| map.at(place, |value| value));
    let sun = weathered.sun.as_ref().zip(weathered.depths.taps(place));
    let sun = sun.map_or(0.0, |(sun, taps)| (sun.mix(taps, f32::from) / LEVEL_SUN).min(1.0));
    (at_white(snow, height) * share - sun * snow.weather.melt.map_or(0.0, |melt| melt.amount))
        .max(0.0)
}
