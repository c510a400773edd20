//! Works through large grids a tile at a time, in parallel and in place.

use crate::terrain::field::{ColumnRect, Grid};
use glam::IVec2;
use rayon::prelude::*;

/// Columns along a tile's side. Tests cross many tiles on small levels.
pub const SIDE: i32 = if cfg!(test) { 16 } else { 256 };

/// Computes something for each tile of `rect`, and stores it. Tiles start on multiples of [`SIDE`].
/// Each row of them is stored only after the next is computed, so `compute` finds `state` unchanged
/// within [`SIDE`] columns of its tile.
pub fn each<S: Sync, R: Send>(
    state: &mut S,
    rect: ColumnRect,
    compute: impl Fn(&S, ColumnRect) -> R + Sync,
    mut store: impl FnMut(&mut S, R),
) {
    let [first, last] = [rect.min, rect.max].map(|at| at.div_euclid(IVec2::splat(SIDE)));
    let mut waiting = Vec::new();
    for z in first.y..=last.y {
        let row = (first.x..last.x + 1).into_par_iter().with_max_len(1).map(|x| {
            let min = IVec2::new(x, z) * SIDE;
            compute(state, ColumnRect { min, max: min + SIDE - 1 }.clipped(rect))
        });
        let row = row.collect();
        std::mem::replace(&mut waiting, row).into_iter().for_each(|result| store(state, result));
    }
    waiting.into_iter().for_each(|result| store(state, result));
}

/// Replaces each tile of a grid with what `compute` makes of the old values.
pub fn update(grid: &mut Grid<f32>, compute: impl Fn(&Grid<f32>, ColumnRect) -> Grid<f32> + Sync) {
    each(grid, grid.rect, compute, |grid, tile| grid.paste(&tile));
}

/// A grid made of what `compute` gives for each tile.
pub fn collect(rect: ColumnRect, compute: impl Fn(ColumnRect) -> Grid<f32> + Sync) -> Grid<f32> {
    let mut grid = Grid::filled(rect, 0.0);
    update(&mut grid, |_, tile| compute(tile));
    grid
}
