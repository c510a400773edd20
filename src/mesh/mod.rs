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

/// The mesh of one chunk, from a patch that holds it.
pub fn chunk_mesh(level: &Level, patch: &Patch, chunk: Chunk) -> Mesh {
    build(level, patch, chunk.span, level.mesh.closed)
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
