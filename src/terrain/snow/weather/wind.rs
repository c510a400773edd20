//! Wind takes snow from exposed ground, and drops it in the lee.
//!
//! On the scale of ridges, exposure is a column's height over the ground upwind of it, after the shelter
//! index of Winstral, Elder and Davis, "Spatial snow modeling of wind-redistributed snow using
//! terrain-based parameters" (2002). On the scale of walls and gullies, a drift grows towards a surface
//! that falls away from the obstacle, after Tabler, "Predicting profiles of snowdrifts in topographic
//! catchments" (1975).

use super::bell::{self, Bell};
use super::exchange::{exchange, limited};
use super::nodes::{self, NodeLayout};
use super::relief::Relief;
use super::shadow::Ray;
use super::tiles;
use crate::base::math::heading;
use crate::terrain::field::{ColumnRect, Grid};
use crate::terrain::snow::settings::Wind;

/// Metres upwind at which the ground is compared with a column, unless cells are larger.
const LOOKOUT: f64 = 60.0;
/// The nodes of that ground are this share of the lookout apart.
pub const RIDGE_WIDTH: f64 = 0.7;
/// Metres between the nodes that carry snow from one side of a ridge to the other.
pub const RIDGE_FETCH: f64 = 160.0;
/// The rise over run from the ground upwind at which exposure levels off.
const EXPOSED: f32 = 0.3;

/// Metres between the nodes of the broad slope, which obstacles stand out from.
pub const SLOPE_WIDTH: f64 = 20.0;
/// Metres between the nodes that carry snow into drifts.
pub const DRIFT_FETCH: f64 = 40.0;
/// The longest drift, in metres, and the rise over run of the shelter that it fills.
const DRIFT_LENGTH: f64 = 48.0;
const DRIFT_SLOPE: f64 = 0.2;
/// Shelter is blurred over this many metres, and gains at most so many by that: the top of a wall has none.
pub const BLUR: f64 = 0.9;
pub const BLUR_GAIN: f32 = 0.15;
/// Degrees by which the wind veers.
const VEERS: [f64; 7] = [-21.0, -14.0, -7.0, 0.0, 7.0, 14.0, 21.0];

/// How many metres away the wind reads, on cells of this size.
pub fn reach(cell: f64) -> f64 {
    let widths = [RIDGE_WIDTH * LOOKOUT, RIDGE_FETCH, SLOPE_WIDTH, DRIFT_FETCH];
    let smoothed: f64 = widths.iter().map(|&width| nodes::reach(width, cell)).sum();
    smoothed + 0.5 * (RIDGE_FETCH + DRIFT_FETCH) + DRIFT_LENGTH + bell::EXTENT * BLUR
}

pub fn apply(wind: Wind, relief: &Relief, depths: &mut Grid<f32>) {
    let columns = relief.spacing;
    let upwind = heading(wind.from) / columns;

    let lookout = lookout(relief);
    let layout = NodeLayout::new(RIDGE_WIDTH * lookout, columns);
    // A structure is no ridge. Counting it would stir the snow hundreds of metres away.
    let ground = layout.fit(&relief.floor, upwind * lookout);
    let mut wants = tiles::collect(depths.rect, |tile| {
        let ground = layout.spread(&ground, tile);
        Grid::from_fn(tile, |at| {
            on_ridge(wind, depths[at], (relief.floor[at] - ground[at]) / lookout as f32)
        })
    });
    drop(ground);
    exchange(depths, &wants, NodeLayout::new(RIDGE_FETCH, columns), -upwind * 0.5 * RIDGE_FETCH);

    let rays = rays(wind, relief);
    let walls = relief.walls();
    let layout = NodeLayout::new(SLOPE_WIDTH, columns);
    let slope = layout.fit(&walls, glam::DVec2::ZERO);
    let bell = Bell::new(BLUR, relief.cell());
    tiles::update(&mut wants, |_, tile| {
        let near = tile.grown(bell.reach()).clipped(depths.rect);
        let casters = rays.iter().map(|ray| ray.casters(near)).fold(near, ColumnRect::union);
        let slope = layout.spread(&slope, casters.clipped(depths.rect));
        let obstacles = Grid::from_fn(slope.rect, |at| walls[at] - slope[at]);
        let floor = Grid::from_fn(near, |at| relief.floor[at] - slope[at]);
        let sharp = shelter(&rays, &obstacles, &floor, relief);
        let soft = bell.blur(&sharp, tile);
        Grid::from_fn(tile, |at| {
            in_drift(wind, depths[at], soft[at].min(sharp[at] + BLUR_GAIN), floor[at])
        })
    });
    exchange(depths, &wants, NodeLayout::new(DRIFT_FETCH, columns), -upwind * 0.5 * DRIFT_FETCH);
}

pub fn lookout(relief: &Relief) -> f64 {
    LOOKOUT.max(1.2 * relief.cell())
}

pub fn rays(wind: Wind, relief: &Relief) -> [Ray; VEERS.len()] {
    let toward = VEERS.map(|veer| heading(wind.from + veer));
    toward.map(|toward| Ray::new(relief.spacing, toward, DRIFT_SLOPE, DRIFT_LENGTH, f32::INFINITY))
}

/// Metres of still air over each column of a floor. No snow blows in under a roof.
fn shelter(rays: &[Ray], obstacles: &Grid<f32>, floor: &Grid<f32>, relief: &Relief) -> Grid<f32> {
    let mut mean = Grid::filled(floor.rect, 0.0);
    for shadow in rays.iter().map(|ray| ray.shadow(obstacles, floor.rect)) {
        for ((mean, shadow), floor) in mean.values.iter_mut().zip(shadow.values).zip(&floor.values)
        {
            *mean += (shadow - floor).max(0.0) / rays.len() as f32;
        }
    }
    for roof in &relief.shelters {
        roof.rect.clipped(floor.rect).columns().for_each(|at| mean[at] *= roof[at].snow);
    }
    mean
}

/// Metres that a column wants, where the ground rises to it from upwind by `exposure` over run.
#[inline]
pub fn on_ridge(wind: Wind, depth: f32, exposure: f32) -> f32 {
    let strength = wind.strength as f32;
    let scour = strength * depth * limited(exposure, EXPOSED) / EXPOSED;
    if scour > 0.0 { -scour } else { -1.5 * scour }
}

/// Metres that a column wants under so much `shelter`, and so many metres `proud` of the broad slope.
#[inline]
pub fn in_drift(wind: Wind, depth: f32, shelter: f32, proud: f32) -> f32 {
    let strength = wind.strength as f32;
    // A drift has a long tail, and never fills more than its shelter.
    let hollow = shelter * shelter / (shelter + 0.2);
    let drift = limited(strength.sqrt() * 0.85 * hollow, 8.0 * strength * depth);
    let exposure = 0.6 + 0.4 * limited(proud, 1.0);
    let scour = strength * depth * exposure / (1.0 + 4.0 * hollow);
    drift - scour
}
