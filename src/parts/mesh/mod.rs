//! Turns the field into triangles, one chunk at a time.

mod bed;
mod borders;
mod budget;
mod closing;
mod decimate;
mod extract;
mod lift;
mod lod;
#[cfg(test)]
mod oracle;
mod palette;
mod sharp;
mod simplified;
mod sounding;
mod source;
#[cfg(test)]
mod suite;
mod tin;

pub use borders::{PRECISION as BORDER_PRECISION, cut as cut_borders};
pub use budget::fit_error;
pub use decimate::{Decimation, Witness};
pub use extract::extract;
pub use lod::Lod;
pub use palette::Palette;
pub use sharp::part_normals;
pub use sounding::{ColumnSurface, sounding};

use crate::base::geometry::Mesh;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::{Chunk, Level, each_nearby};
use crate::terrain::surface::Patch;
use closing::close;
use lod::Purpose;
use simplified::Simplifier;
use source::MeshSource;
use std::convert::Infallible;

/// The error of a mesh for pictures, as a share of their pixels.
const PIXEL_ERROR: f64 = 0.3;

/// The mesh of one chunk at each LOD, from a patch that holds its [`Level::mesh_reach`].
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
        level.mesh.max_error,
        &(0..level.mesh.lods).map(wanted).collect::<Vec<_>>(),
        None,
    )
}

/// A chunk's collision mesh, if the level has one.
pub fn collision(level: &Level, patch: &Patch, chunk: Chunk) -> Option<Mesh> {
    let bound = level.mesh.collision?;
    chunk_lods(level, patch, chunk.rect, bound, &[(bound, Purpose::Collision)], None)
        .pop()
        .map(|lod| lod.mesh)
}

/// The full-detail triangles over `rect`, less most of those of open ground. Their edges are never sharp,
/// since scatter keys its points on them.
pub fn edited_surface(level: &Level, patch: &Patch, rect: ColumnRect) -> Mesh {
    let open = tin::OpenCells::new(patch, rect, &level.materials, 0.0, None);
    extract::extract(patch, rect, &Palette::new(level), false, None, |cell| open.contains(cell))
}

/// All that is baked as one closed solid, for pictures whose pixels are `pixel` metres wide.
pub fn solid(level: &Level, pixel: f64) -> Mesh {
    let chunks: Vec<_> = level.chunks().into_iter().map(|chunk| (chunk, pixel)).collect();
    chunks_as_solid(level, &chunks)
}

/// The same for some chunks, each with the width of a pixel on it.
pub fn chunks_as_solid(level: &Level, chunks: &[(Chunk, f64)]) -> Mesh {
    let finest = chunks.iter().map(|&(_, pixel)| pixel).fold(f64::INFINITY, f64::min);
    let part = |&(Chunk { rect, .. }, pixel): &(Chunk, f64)| {
        let wanted = [(pixel * PIXEL_ERROR, Purpose::Picture)];
        chunk_lods(
            level,
            &level.patch(rect),
            rect,
            finest * PIXEL_ERROR,
            &wanted,
            Some(level.baked_rect()),
        )
    };
    let Ok(parts) = each_nearby(chunks, |&(chunk, _)| chunk, |own| Ok::<_, Infallible>(part(own)));
    let mut whole = Mesh::default();
    for mut part in parts.into_iter().flatten() {
        // The texture from above shows what is under it.
        part.snow.vertices.iter_mut().for_each(|vertex| vertex.open = false);
        part.parts().into_iter().for_each(|(mesh, _)| whole.append(mesh));
    }
    whole
}

/// A mesh for each wanted bound, all with the border that the bound `border` allows. They are closed
/// at `rim`, or else as the level says.
fn chunk_lods(
    level: &Level,
    patch: &Patch,
    rect: ColumnRect,
    border: f64,
    wanted: &[(f64, Purpose)],
    rim: Option<ColumnRect>,
) -> Vec<Lod> {
    let rim = rim.or(level.mesh.closed.then_some(level.terrain.lattice.rect));
    let purpose = wanted[0].1;
    let summer = (purpose != Purpose::Collision).then(|| patch.summer()).flatten();
    let source = MeshSource {
        level,
        patch: summer.as_ref().unwrap_or(patch),
        blanket: summer.as_ref().and_then(|_| patch.blanket(rect)),
        palette: Palette::new(level),
        rect,
    };
    let surfaces: Vec<(Mesh, f64)> = if border == 0.0 {
        let full = source.extract(rim.is_some(), purpose, |_| false);
        vec![(full, 0.0); wanted.len()]
    } else {
        Simplifier::with(&source, (border, purpose), rim.is_some(), |simplifier| {
            wanted.iter().map(|&(bound, purpose)| simplifier.mesh(bound, purpose)).collect()
        })
    };
    let finish = |((mut mesh, error), &(bound, _)): ((Mesh, f64), &(f64, Purpose))| {
        let mut lod = Lod { error, ..Lod::default() };
        if let Some(blanket) = &source.blanket {
            lod.snow = lift::lift(&source, blanket, &mesh, rim);
            mesh.vertices.iter_mut().for_each(|vertex| vertex.snow = 0.0);
        }
        if purpose != Purpose::Collision {
            lod.bed = bed::bed(&source, &mesh, bound);
            let solid = &source.patch.solid;
            let cell = solid.lattice().cell as f32;
            // The full surface gains no vertex for the mere border of an edit's plain material.
            let is_painted = !level.terrain.splat.0.is_empty()
                || level.materials.iter().any(|material| material.tiling.is_some());
            let cells = if bound > 0.0 || is_painted { borders::PRECISION } else { 2.0 };
            borders::cut(
                &mut mesh,
                &source.palette,
                cells * cell,
                source.blanket.is_none(),
                |point| source.material_at(point),
            );
            sharp::part_normals(&mut mesh, cell, |p| solid.sharp_normal(p));
        }
        lod.mesh = match rim {
            Some(rim) => close::close(mesh, &level.terrain, rect, rim, &source.palette),
            None => mesh,
        };
        lod
    };
    surfaces.into_iter().zip(wanted).map(finish).collect()
}
