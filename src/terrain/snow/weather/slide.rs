//! Snow slides off ground that is too steep for it, and piles up below.
//!
//! As in SnowSlide (Bernhardt and Schulz, 2010), each top holds some of its snow by its slope. The
//! rest is loose, and runs until it lies at a gentler angle.

use super::relief::Relief;
use super::sandpile::{self, NEIGHBOURS};
use super::tiles;
use crate::base::math::{ramp, sin_cos};
use crate::terrain::field::{ColumnRect, Grid};
use glam::{IVec2, Vec2};

/// Degrees beyond the steepest slope at which a top holds nothing.
const LETTING_GO: f32 = 4.0;
/// Loose snow comes to rest at this share of the steepest slope.
pub const REPOSE: f64 = 0.7;
/// The most columns over which snow slopes away from an edge.
pub const BEVEL: i32 = 4;

/// The share of its snow that a top with this rise over run lets go, in 255ths.
pub fn loose(steepest: f64, slope: Vec2) -> u8 {
    let beyond = libm::atanf(slope.length()).to_degrees() - steepest as f32;
    (255.0 * ramp(0.0, LETTING_GO, beyond) + 0.5) as u8
}

pub fn rise_over_run(degrees: f64) -> f32 {
    let (sin, cos) = sin_cos(degrees);
    (sin / cos) as f32
}

/// How many metres away sliding reads, on cells of this size.
pub fn reach(cell: f64) -> f64 {
    f64::from(BEVEL + 1) * cell + sandpile::reach(cell)
}

/// `steepest` is in degrees.
pub fn apply(steepest: f64, relief: &Relief, depths: &mut Grid<f32>) {
    let held = tiles::collect(depths.rect, |tile| held(steepest, relief, depths, tile));
    let loose = depths;
    loose.values.iter_mut().zip(&held.values).for_each(|(depth, held)| *depth -= held);
    let bed = |at: IVec2| relief.skyline()[at] + held[at];
    sandpile::run(&bed, loose, relief.spacing, rise_over_run(REPOSE * steepest));
    loose.values.iter_mut().zip(&held.values).for_each(|(depth, held)| *depth += held);
}

/// Metres that each column of a tile holds. Snow ends in a slope, and not in a wall, at a brink and
/// where the ground has let go of it.
fn held(steepest: f64, relief: &Relief, depths: &Grid<f32>, tile: ColumnRect) -> Grid<f32> {
    let rect = tile.grown(BEVEL).clipped(depths.rect);
    let loose = |at| relief.loose.as_ref().map_or(0.0, |loose| f32::from(loose[at]) / 255.0);
    let mut held = Grid::from_fn(rect, |at| depths[at] * (1.0 - loose(at)));
    for _ in 0..BEVEL {
        let before = held.clone();
        for step in NEIGHBOURS {
            let rise = rise_over_run(steepest) * (step.as_dvec2() * relief.spacing).length() as f32;
            let inner = rect.clipped(rect.moved(-step));
            let width = (inner.cells().x + 1) as usize;
            for start in (inner.min.y..=inner.max.y).map(|z| inner.min.with_y(z)) {
                let floors = relief.floor.row(start, width).iter();
                let beside = relief
                    .floor
                    .row(start + step, width)
                    .iter()
                    .zip(before.row(start + step, width));
                for ((held, own), (floor, snow)) in
                    held.row_mut(start, width).iter_mut().zip(floors).zip(beside)
                {
                    let most = sandpile::positive(floor - own + snow) + rise;
                    *held = if most < *held { most } else { *held };
                }
            }
        }
        if held.values == before.values {
            break;
        }
    }
    held.part(tile)
}
