//! Samples a level for the weather: its relief, and the snow that falls on it.

use super::relief::Relief;
use super::span::Span;
use super::{slide, tiles};
use crate::terrain::field::{BareSolid, ColumnRect, Exposure, Grid, Terrain, Tops, top_surface};
use crate::terrain::snow::Snow;
use crate::terrain::snow::rules::fall;
use glam::IVec2;

struct Layers {
    floor: Grid<f32>,
    skyline: Option<Grid<f32>>,
    loose: Option<Grid<u8>>,
    depths: Grid<f32>,
    spans: Vec<Span>,
}

pub fn survey(snow: &Snow, terrain: &Terrain, rect: ColumnRect) -> (Relief, Grid<f32>) {
    let has_skyline = snow.tops == Tops::Heightmap || !terrain.shelters.is_empty();
    let zeros = || Grid::filled(rect, 0.0);
    let mut all = Layers {
        floor: zeros(),
        skyline: has_skyline.then(zeros),
        loose: snow.weather.slide.map(|_| Grid::filled(rect, 0)),
        depths: zeros(),
        spans: Vec::new(),
    };
    let [mut low, mut high] = [f32::INFINITY, f32::NEG_INFINITY];
    let store = |all: &mut Layers, tile: Layers| {
        all.floor.paste(&tile.floor);
        all.depths.paste(&tile.depths);
        all.skyline.iter_mut().zip(&tile.skyline).for_each(|(all, tile)| all.paste(tile));
        all.loose.iter_mut().zip(&tile.loose).for_each(|(all, tile)| all.paste(tile));
        all.spans.extend(tile.spans);
        low = tile.floor.values.iter().copied().fold(low, f32::min);
        high = tile.skyline.unwrap_or(tile.floor).values.into_iter().fold(high, f32::max);
    };
    tiles::each(&mut all, rect, |_, tile| sample(snow, terrain, tile, has_skyline), store);
    let Layers { floor, skyline, loose, depths, spans } = all;
    let spacing = terrain.lattice.spacing;
    let shelters = terrain.shelters.clone();
    (Relief { spacing, floor, skyline, range: high - low, loose, shelters, spans }, depths)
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
    let highest = (snow.tops != Tops::Volume).then(|| top_surface(&solid, Tops::Volume));
    let highest = highest.as_ref().unwrap_or(&tops);
    let mut spans: Vec<_> =
        tile.columns().filter_map(|at| span_of_edit(&solid, at, highest[at].height)).collect();
    let skyline = has_skyline.then(|| {
        let mut skyline = Grid::from_fn(tile, |at| floor[at].max(highest[at].height));
        terrain.each_sheltered(tile, |at, Exposure { top, underside, .. }| {
            let span = Span { at, base: floor[at].max(highest[at].height), underside, top };
            if top.is_finite() && span.is_clear() {
                spans.push(span);
            } else {
                skyline[at] = skyline[at].max(top);
            }
        });
        skyline
    });
    let loose =
        snow.weather.slide.map(|steepest| tops.map(|top| slide::loose(steepest, top.slope)));
    let depths = fall::depths(snow, lattice, &tops);
    Layers { floor, skyline, loose, depths, spans }
}

/// The highest solid of a column, whose top is at this height, if it is an arch or a roof.
#[inline]
fn span_of_edit(solid: &BareSolid, at: IVec2, top: f32) -> Option<Span> {
    let signs = &solid.signs[at];
    let &[.., base, underside, _] = signs.has_overhang().then(|| solid.signs.changes(signs))?
    else {
        return None;
    };
    let [base, underside] = [base, underside].map(|change| solid.crossing_height(at, change));
    Some(Span { at, base: base? as f32, underside: underside? as f32, top }).filter(Span::is_clear)
}
