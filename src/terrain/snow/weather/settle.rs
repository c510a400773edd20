//! Snow settles from bumps into the hollows near them.
//!
//! A column gains by how far its snow lies under the broad shape of the surface, and loses by how far
//! it stands over. That is the topographic position index, which best explained the depths measured by
//! Revuelto and others in "Topographic control of snowpack distribution in a small catchment in the
//! central Spanish Pyrenees" (2014).

use super::exchange::{exchange, limited};
use super::nodes::{self, NodeLayout};
use super::relief::Relief;
use super::tiles;
use crate::base::math::square;
use crate::terrain::field::Grid;
use glam::DVec2;

/// Nodes of the broad shape are this share of the distance apart, which blurs by half of it.
const WIDTH: f64 = 0.61;
/// A hollow whose depth is this share of the distance gains most of what it can.
const DEEP: f64 = 0.08;
/// What stands so many times as high over the broad shape loses only half.
const TOWERING: f32 = 4.0;

/// How many metres away settling reads, on cells of this size.
pub fn reach(distance: f64, cell: f64) -> f64 {
    3.0 * nodes::reach(WIDTH * distance, cell)
}

pub fn apply(distance: f64, relief: &Relief, depths: &mut Grid<f32>) {
    let [shape, fetch] =
        widths(distance, relief).map(|metres| NodeLayout::new(metres, relief.spacing));
    let mut wants = tiles::collect(depths.rect, |tile| {
        Grid::from_fn(tile, |at| relief.skyline()[at] + depths[at])
    });
    let broad = shape.fit(&wants, DVec2::ZERO);
    tiles::update(&mut wants, |_, tile| {
        let broad = shape.spread(&broad, tile);
        Grid::from_fn(tile, |at| {
            want(distance, relief, depths[at], broad[at] - (relief.floor[at] + depths[at]))
        })
    });
    drop(broad);
    exchange(depths, &wants, fetch, DVec2::ZERO);
}

/// Metres between the nodes of the broad shape, and between those that carry the snow.
pub fn widths(distance: f64, relief: &Relief) -> [f64; 2] {
    let width = (WIDTH * distance).max(relief.cell());
    [width, 2.0 * width]
}

/// Metres that a column wants, whose snow lies `hollow` metres under the broad shape.
#[inline]
pub fn want(distance: f64, relief: &Relief, depth: f32, hollow: f32) -> f32 {
    // The blur is a cell wide at least, and the depth of a hollow grows with the square of its width.
    let narrowing = square((WIDTH * distance / relief.cell()).min(1.0) as f32);
    let limit = depth + (DEEP * distance) as f32;
    let share = limited(hollow * narrowing, limit) / limit.max(f32::MIN_POSITIVE);
    // A tower is no bump, and keeps its cap.
    let height = hollow.min(0.0) / (TOWERING * limit).max(1e-6);
    depth * share / (1.0 + square(height))
}
