//! Finds the error at which a level fits its `max_triangles`.

use super::chunk::check_vertices;
use super::fixture::Fixture;
use super::mesh::Purpose;
use super::mesher::Mesher;
use crate::terrain::level::{Chunk, Level};
use anyhow::{Result, ensure};
use glam::{DVec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// The search stops once it uses this share of the triangles allowed.
const FULL_ENOUGH: f64 = 0.95;
const MAX_TRIALS: usize = 12;

/// The triangles of LOD 0 at an error, with those that are `built` at any, and how many touch a border between chunks.
fn count(level: &Level, error: f64, built: usize) -> Result<DVec2> {
    let lattice = &level.terrain.lattice;
    let of_chunk = |&Chunk { rect, .. }: &Chunk| {
        let patch = level.patch(level.mesh_reach(rect));
        check_vertices(level, &patch, rect)?;
        let lod =
            Mesher::new(level, &patch.into_summer(), rect).one_lod(error, error, Purpose::Display);
        let mesh = lod.solid();
        let inner = rect.grown(1).clipped(lattice.rect.grown(-1));
        let sides = [(rect.min, inner.min.cmple(rect.min)), (rect.max, inner.max.cmpge(rect.max))];
        let is_on_border = |p: Vec3| {
            sides.iter().any(|&(side, is_shared)| {
                (p.xz().cmpeq(lattice.place(side).as_vec2()) & is_shared).any()
            })
        };
        let touching = mesh
            .triangles
            .iter()
            .filter(|&&corners| mesh.corners(corners).into_iter().any(is_on_border));
        Ok(DVec2::new(lod.triangle_count() as f64, touching.count() as f64))
    };

    Ok(level.chunks().par_iter().map(of_chunk).sum::<Result<DVec2>>()? + DVec2::X * built as f64)
}

/// Says what keeps a mesh of these [`count`]s from getting any smaller.
fn obstacle(counts: DVec2) -> String {
    if counts.y > counts.x / 2.0 {
        format!(
            "{} of them to join its chunks, where shapes stay at full detail: raise it, mesh.chunk_cells or mesh.cell_size, or move the shapes off the borders, which run through the origin",
            counts.y
        )
    } else {
        "to keep its holes, thin parts and separate pieces: raise it or mesh.cell_size".into()
    }
}

/// The least error found, from `max_error` up, at which LOD 0 has at most `most` triangles.
pub fn fit_error(level: &Level, most: u64) -> Result<f64> {
    let built: usize =
        Fixture::all(level).iter().map(|own| own.piece(level).lods[0].triangle_count()).sum();
    ensure!(
        most > built as u64,
        "mesh.max_triangles is {most}, but the structures and water alone have {built}; raise it"
    );
    let most = most as f64;
    let cell = level.terrain.lattice.cell;
    // Each is an error and its count. Counts fall roughly as a power of the error.
    let mut over = (level.mesh.max_error, count(level, level.mesh.max_error, built)?.x);
    if over.1 <= most {
        return Ok(over.0);
    }
    let coarsest = level.terrain.bounds.size().length()
        + level.snow.as_ref().map_or(0.0, |snow| snow.deepest().into());
    over.0 = over.0.max(cell / 1000.0);
    let mut under = loop {
        let error = over.0 * (over.1 / most).max(2.0);
        let counts = count(level, error, built)?;
        let trial = (error, counts.x);
        if trial.1 <= most {
            break trial;
        }
        ensure!(
            error < coarsest,
            "mesh.max_triangles is {most}, but at any error the mesh needs {}, {}",
            counts.x,
            obstacle(counts)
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
        let trial = (error, count(level, error, built)?.x);
        *(if trial.1 <= most { &mut under } else { &mut over }) = trial;
    }
    Ok(under.0)
}
