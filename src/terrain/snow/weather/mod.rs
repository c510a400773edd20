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
mod span;
#[cfg(test)]
mod suite;
mod survey;
mod tiles;
mod wind;

use super::settings::{Snow, Weather};
use super::weathered::Weathered;
use crate::base::memo::Memo;
use crate::terrain::field::{ColumnRect, Grid, Lattice, Splat, Terrain};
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

/// The snow after its weather. It is right only on the columns whose [`reach`] is within `rect`.
pub fn weathered(mut snow: Snow, terrain: &Terrain, rect: ColumnRect, memo: &impl Memo) -> Snow {
    let Snow { depth, line, tops, weather, .. } = snow;
    if weather == Weather::default() {
        return snow;
    }
    let for_ledges = snow.map.clone().filter(|_| terrain.cliffs().is_some());
    let map = snow.map.take().map(|map| map.share(terrain.lattice.corners(rect)));
    let fall = Snow { map, line, tops, weather, ..Snow::uniform(depth) };
    let relief = Terrain { splat: Splat::default(), ..terrain.share(rect) };
    let maps = memo.run("weather", (fall, relief, rect), |(fall, terrain, rect)| {
        let (relief, mut depths) = survey::survey(&fall, &terrain, rect);
        let weather = fall.weather;
        // The memory of its map is needed.
        drop(fall);
        let sun = apply(&weather, &relief, &mut depths);
        (depths.into_raster().into(), sun.map(|sun| sun.into_raster().into()))
    });
    let weathered = Weathered::new(&terrain.lattice, rect, (*maps).clone());
    Snow { weathered: Some(Weathered { map: for_ledges, ..weathered }), ..snow }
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
