//! Weather: the rules that move snow over long distances, or melt it.
//!
//! They reach much farther than a chunk is wide, so they run once, on all that is baked, and leave a
//! map that stands for the fall. Lengths are in metres, so the cell size decides only the detail.

mod bell;
mod exchange;
mod melt;
mod nodes;
#[cfg(test)]
mod reference;
mod relief;
mod sandpile;
mod settle;
mod shadow;
mod slide;
#[cfg(test)]
mod suite;
mod survey;
mod tiles;
mod wind;

use super::settings::{Snow, Weather};
use super::weathered::Weathered;
use crate::terrain::field::{ColumnRect, Grid, Lattice, Terrain};
use relief::Relief;

/// Bytes a column that the rules hold at once, at most.
pub const WORKING_BYTES: usize = 20;

/// The most columns by which anything can be from a column, and still change its weather.
pub fn reach(weather: &Weather, lattice: &Lattice) -> i32 {
    let rules = [
        weather.wind.map(|_| wind::reach(lattice.spacing.max_element())),
        weather.slide.map(|_| slide::reach(lattice.cell)),
        weather.settle.map(|distance| settle::reach(distance, lattice.spacing.max_element())),
        weather.melt.map(|_| melt::reach(lattice.cell)),
    ];
    rules.iter().flatten().map(|metres| (metres / lattice.cell).ceil().min(1e6) as i32).sum()
}

/// The same snow, after its weather. That is right on the columns whose [`reach`] is within `rect`.
pub fn weathered(mut snow: Snow, terrain: &Terrain, rect: ColumnRect) -> Snow {
    if snow.weather == Weather::default() {
        return snow;
    }
    let (relief, mut depths) = survey::survey(&snow, terrain, rect);
    // It has fallen, and its memory is needed.
    snow.map = None;
    let sun = apply(&snow.weather, &relief, &mut depths);
    Snow { weathered: Some(Weathered::new(&terrain.lattice, depths, sun).into()), ..snow }
}

/// Returns the sun that each column gets, if snow melts.
fn apply(weather: &Weather, relief: &Relief, depths: &mut Grid<f32>) -> Option<Grid<u8>> {
    if let Some(wind) = weather.wind {
        wind::apply(wind, relief, depths);
    }
    if let Some(steepest) = weather.slide {
        slide::apply(steepest, relief, depths);
    }
    if let Some(distance) = weather.settle {
        settle::apply(distance, relief, depths);
    }
    weather.melt.map(|melt| melt::apply(melt, relief, depths))
}
