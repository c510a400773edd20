//! Turns the field into triangles, one chunk at a time.

mod budget;
mod cap;
mod clip;
mod close;
mod decimate;
mod extract;
#[cfg(test)]
mod oracle;
mod palette;
mod simplified;
#[cfg(test)]
mod suite;
mod tin;

pub use budget::fit_error;
pub use palette::Palette;

use crate::field::ColumnRect;
use crate::geometry::Mesh;
use crate::level::{Chunk, Level};
use crate::surface::Patch;
use rayon::prelude::*;
use simplified::{Lod, Purpose, Simplifier};

/// The error of a mesh for pictures, as a share of their pixels.
const PIXEL_ERROR: f64 = 0.3;

/// The mesh of one chunk at each LOD, from a patch that holds it.
pub fn lods(level: &Level, patch: &Patch, chunk: Chunk) -> Vec<Lod> {
    let wanted = |lod: usize| {
        (
            level.mesh.max_error * (1 << (2 * lod)) as f64,
            if lod == 0 { Purpose::Display } else { Purpose::Distant },
        )
    };
    chunk_lods(
        level,
        patch,
        chunk.rect,
        &(0..level.mesh.lods).map(wanted).collect::<Vec<_>>(),
        None,
    )
}

/// A chunk's collision mesh, if the level has one.
pub fn collision(level: &Level, patch: &Patch, chunk: Chunk) -> Option<Mesh> {
    chunk_lods(level, patch, chunk.rect, &[(level.mesh.collision?, Purpose::Collision)], None)
        .pop()
        .map(|lod| lod.mesh)
}

/// The full-detail triangles over `rect`, less most of those of open ground.
pub fn edited_surface(level: &Level, patch: &Patch, rect: ColumnRect) -> Mesh {
    let open = tin::OpenCells::new(patch, rect, &level.materials, 0.0, None);
    extract::extract(patch, rect, &Palette::new(level), false, |cell| open.contains(cell))
}

/// All that is baked as one closed solid, for pictures whose pixels are `pixel` metres wide.
pub fn solid(level: &Level, pixel: f64) -> Mesh {
    let part = |&Chunk { rect, .. }: &Chunk| {
        let wanted = [(pixel * PIXEL_ERROR, Purpose::Picture)];
        chunk_lods(level, &level.patch(rect), rect, &wanted, Some(level.baked_rect()))
    };
    let parts: Vec<Lod> = level.chunks().par_iter().with_max_len(1).flat_map_iter(part).collect();
    let mut whole = Mesh::default();
    parts.into_iter().for_each(|part| whole.append(&part.mesh));
    whole
}

/// A mesh for each wanted bound, all with the border of the first. They are closed at `rim`, or
/// else as the level says.
fn chunk_lods(
    level: &Level,
    patch: &Patch,
    rect: ColumnRect,
    wanted: &[(f64, Purpose)],
    rim: Option<ColumnRect>,
) -> Vec<Lod> {
    let rim = rim.or(level.mesh.closed.then_some(level.terrain.lattice.rect));
    let palette = Palette::new(level);
    let mut lods: Vec<Lod> = if wanted[0].0 == 0.0 {
        wanted
            .iter()
            .map(|_| Lod {
                mesh: extract::extract(patch, rect, &palette, rim.is_some(), |_| false),
                error: 0.0,
            })
            .collect()
    } else {
        Simplifier::with(level, patch, rect, wanted[0], rim.is_some(), |simplifier| {
            wanted.iter().map(|&(bound, purpose)| simplifier.mesh(bound, purpose)).collect()
        })
    };
    if let Some(rim) = rim {
        for lod in &mut lods {
            lod.mesh =
                close::close(std::mem::take(&mut lod.mesh), &level.terrain, rect, rim, &palette);
        }
    }
    lods
}
