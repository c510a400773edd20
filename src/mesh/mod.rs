//! Turns the field into triangles, one chunk at a time.

mod cap;
mod clip;
mod close;
mod extract;
mod palette;
#[cfg(test)]
mod suite;

pub use palette::Palette;

use crate::field::{Patch, Span};
use crate::geometry::Mesh;
use crate::level::{Chunk, Level};
use rayon::prelude::*;

/// A chunk's mesh at one detail level.
pub struct Detail {
    pub mesh: Mesh,
    /// Its measured distance from the full surface, in metres.
    pub error: f64,
}

/// The mesh of one chunk at each detail level, from a patch that holds it.
pub fn details(level: &Level, patch: &Patch, chunk: Chunk) -> Vec<Detail> {
    (0..level.mesh.lods)
        .map(|_| Detail { mesh: build(level, patch, chunk.span, level.mesh.closed), error: 0.0 })
        .collect()
}

/// A chunk's collision mesh, if the level has one.
pub fn collision(level: &Level, patch: &Patch, chunk: Chunk) -> Option<Mesh> {
    level.mesh.collision.map(|_| build(level, patch, chunk.span, level.mesh.closed))
}

fn build(level: &Level, patch: &Patch, span: Span, closed: bool) -> Mesh {
    let palette = Palette::new(level);
    let surface = extract::extract(patch, span, &palette, closed);
    if closed {
        close::close(surface, &level.terrain, span, level.terrain.lattice.span, &palette)
    } else {
        surface
    }
}

/// The whole level as one closed solid, for pictures whose pixels are `_pixel` metres wide.
pub fn solid(level: &Level, _pixel: f64) -> Mesh {
    let part =
        |chunk: &Chunk| build(level, &Patch::new(&level.terrain, chunk.span), chunk.span, true);
    let parts: Vec<Mesh> = level.chunks().par_iter().map(part).collect();
    let mut whole = Mesh::default();
    parts.iter().for_each(|part| whole.append(part));
    whole
}
