//! Samples a level for the weather: its relief, and the snow that falls on it.

use super::relief::Relief;
use super::{slide, tiles};
use crate::terrain::field::{BareSolid, ColumnRect, Grid, Terrain, Tops, top_surface};
use crate::terrain::snow::Snow;
use crate::terrain::snow::rules::fall;

struct Layers {
    floor: Grid<f32>,
    skyline: Option<Grid<f32>>,
    loose: Option<Grid<u8>>,
    depths: Grid<f32>,
}

pub fn survey(snow: &Snow, terrain: &Terrain, rect: ColumnRect) -> (Relief, Grid<f32>) {
    let has_skyline = snow.tops == Tops::Heightmap || !terrain.shelters.is_empty();
    let zeros = || Grid::filled(rect, 0.0);
    let mut all = Layers {
        floor: zeros(),
        skyline: has_skyline.then(zeros),
        loose: snow.weather.slide.map(|_| Grid::filled(rect, 0)),
        depths: zeros(),
    };
    let [mut low, mut high] = [f32::INFINITY, f32::NEG_INFINITY];
    let store = |all: &mut Layers, tile: Layers| {
        all.floor.paste(&tile.floor);
        all.depths.paste(&tile.depths);
        all.skyline.iter_mut().zip(&tile.skyline).for_each(|(all, tile)| all.paste(tile));
        all.loose.iter_mut().zip(&tile.loose).for_each(|(all, tile)| all.paste(tile));
        low = tile.floor.values.iter().copied().fold(low, f32::min);
        high = tile.skyline.unwrap_or(tile.floor).values.into_iter().fold(high, f32::max);
    };
    tiles::each(&mut all, rect, |_, tile| sample(snow, terrain, tile, has_skyline), store);
    let Layers { floor, skyline, loose, depths } = all;
    let spacing = terrain.lattice.spacing;
    let shelters = terrain.shelters.clone();
    (Relief { spacing, floor, skyline, range: high - low, loose, shelters }, depths)
}

fn sample(snow: &Snow, terrain: &Terrain, tile: ColumnRect, has_skyline: bool) -> Layers {
    let lattice = &terrain.lattice;
    let solid = BareSolid::new(terrain, tile);
    let tops = top_surface(&solid, snow.tops);
    let without_top = |at| match &terrain.ground {
        Some(ground) => ground.height_at(lattice.place(at)),
        None => terrain.bounds.min.y as f32,
    };
    let floor =
        Grid::from_fn(tile, |at| if tops[at].exists() { tops[at].height } else { without_top(at) });
    let skyline = has_skyline.then(|| {
        let highest = top_surface(&solid, Tops::Volume);
        let mut skyline = Grid::from_fn(tile, |at| floor[at].max(highest[at].height));
        terrain.each_sheltered(tile, |at, exposure| skyline[at] = skyline[at].max(exposure.top));
        skyline
    });
    let loose =
        snow.weather.slide.map(|steepest| tops.map(|top| slide::loose(steepest, top.slope)));
    let fallen = |at| fall::depth(snow, lattice.place(at), floor[at]);
    let depths = Grid::from_fn(tile, |at| if tops[at].exists() { fallen(at) } else { 0.0 });
    Layers { floor, skyline, loose, depths }
}
