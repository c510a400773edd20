//! Finds the error at which a level fits its `max_triangles`.

use super::{Purpose, chunk_lods};
use crate::level::{Chunk, Level};
use anyhow::{Result, ensure};
use rayon::prelude::*;

/// The search stops once it uses this share of the triangles allowed.
const FULL_ENOUGH: f64 = 0.95;
const MAX_TRIALS: usize = 12;

/// The least error found, from `max_error` up, at which LOD 0 has at most `most` triangles.
pub fn fit_error(level: &Level, most: u64) -> Result<f64> {
    let count = |error: f64| {
        let triangles = |chunk: &Chunk| {
            let patch = level.patch(chunk.rect);
            chunk_lods(level, &patch, chunk.rect, &[(error, Purpose::Display)], None)[0]
                .mesh
                .triangles
                .len() as u64
        };
        level.chunks().par_iter().map(triangles).sum::<u64>() as f64
    };
    let most = most as f64;
    let cell = level.terrain.lattice.cell;
    // Each is an error and its count. Counts fall roughly as a power of the error.
    let mut over = (level.mesh.max_error, count(level.mesh.max_error));
    if over.1 <= most {
        return Ok(over.0);
    }
    let coarsest = level.terrain.bounds.size().length()
        + level.snow.as_ref().map_or(0.0, |snow| snow.deepest().into());
    over.0 = over.0.max(cell / 1000.0);
    let mut under = loop {
        let error = over.0 * (over.1 / most).max(2.0);
        let trial = (error, count(error));
        if trial.1 <= most {
            break trial;
        }
        ensure!(
            error < coarsest,
            "mesh.max_triangles is {most}, but at any error the chunks' borders need {}: raise it, mesh.chunk_cells or mesh.cell_size",
            trial.1
        );
        over = trial;
    };
    for _ in 0..MAX_TRIALS {
        if under.1 >= FULL_ENOUGH * most || under.0 < over.0 * 1.005 {
            break;
        }
        let share = libm::log(over.1 / (most * (1.0 + FULL_ENOUGH) / 2.0))
            / libm::log(over.1 / under.1.max(1.0));
        let error = over.0 * libm::pow(under.0 / over.0, share.clamp(0.1, 0.9));
        let trial = (error, count(error));
        *(if trial.1 <= most { &mut under } else { &mut over }) = trial;
    }
    Ok(under.0)
}
