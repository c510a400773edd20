//! Turns the field into triangles, one chunk at a time.

mod budget;
mod cap;
mod clip;
mod close;
mod decimate;
mod extract;
mod palette;
mod sheet;
mod simplified;
#[cfg(test)]
mod suite;

pub use budget::fit_error;
pub use palette::Palette;

use crate::field::{Patch, Span};
use crate::geometry::Mesh;
use crate::level::{Chunk, Level};
use rayon::prelude::*;
use simplified::{Purpose, Simplifier};

/// The error of a mesh for pictures, as a share of their pixels.
const PIXEL_ERROR: f64 = 0.3;

/// A chunk's mesh at one detail level.
pub struct Detail {
    pub mesh: Mesh,
    /// Its measured distance from the full surface, in metres.
    pub error: f64,
}

/// The mesh of one chunk at each detail level, from a patch that holds it.
pub fn details(level: &Level, patch: &Patch, chunk: Chunk) -> Vec<Detail> {
    let wanted = |lod: usize| {
        (
            level.mesh.max_error * (1 << (2 * lod)) as f64,
            if lod == 0 { Purpose::Display } else { Purpose::Distant },
        )
    };
    chunk_details(
        level,
        patch,
        chunk.span,
        &(0..level.mesh.lods).map(wanted).collect::<Vec<_>>(),
        None,
    )
}

/// A chunk's collision mesh, if the level has one.
pub fn collision(level: &Level, patch: &Patch, chunk: Chunk) -> Option<Mesh> {
    chunk_details(level, patch, chunk.span, &[(level.mesh.collision?, Purpose::Collision)], None)
        .pop()
        .map(|detail| detail.mesh)
}

/// The full-detail triangles over `span`, less most of those of open ground.
pub fn edited_surface(level: &Level, patch: &Patch, span: Span) -> Mesh {
    let open = sheet::OpenCells::new(patch, span, &level.materials, 0.0);
    extract::extract(patch, span, &Palette::new(level), false, |cell| open.contains(cell))
}

/// All that is baked as one closed solid, for pictures whose pixels are `pixel` metres wide.
pub fn solid(level: &Level, pixel: f64) -> Mesh {
    let part = |&Chunk { span, .. }: &Chunk| {
        let wanted = [(pixel * PIXEL_ERROR, Purpose::Distant)];
        chunk_details(
            level,
            &Patch::new(&level.terrain, span),
            span,
            &wanted,
            Some(level.baked_span()),
        )
    };
    let parts: Vec<Detail> =
        level.chunks().par_iter().with_max_len(1).flat_map_iter(part).collect();
    let mut whole = Mesh::default();
    parts.into_iter().for_each(|part| whole.append(&part.mesh));
    whole
}

/// A mesh for each wanted bound, all with the border of the first. They are closed at `rim`, or
/// else as the level says.
fn chunk_details(
    level: &Level,
    patch: &Patch,
    span: Span,
    wanted: &[(f64, Purpose)],
    rim: Option<Span>,
) -> Vec<Detail> {
    let rim = rim.or(level.mesh.closed.then_some(level.terrain.lattice.span));
    let palette = Palette::new(level);
    let mut details: Vec<Detail> = if wanted[0].0 == 0.0 {
        wanted
            .iter()
            .map(|_| Detail {
                mesh: extract::extract(patch, span, &palette, rim.is_some(), |_| false),
                error: 0.0,
            })
            .collect()
    } else {
        Simplifier::with(level, patch, span, wanted[0].0, rim.is_some(), |simplifier| {
            wanted.iter().map(|&(bound, purpose)| simplifier.mesh(bound, purpose)).collect()
        })
    };
    if let Some(rim) = rim {
        for detail in &mut details {
            detail.mesh =
                close::close(std::mem::take(&mut detail.mesh), &level.terrain, span, rim, &palette);
        }
    }
    details
}
