//! The terrain as one closed solid, for pictures. Each wanted chunk comes with the width of a pixel on it.

use crate::base::geometry::Mesh;
use crate::parts::{Lod, Look, picture_bound, picture_parts, picture_solid};
use crate::scene::Scene;
use crate::terrain::level::{Chunk, Level, each_nearby};
use anyhow::Result;
use std::collections::BTreeMap;
use std::convert::Infallible;

/// Pictures mesh a level again if its own meshes have about this many times the triangles that they need.
const MOST_WASTE: f64 = 4.0;
/// The meshes of a level of over this many cells would take too much memory.
const MOST_CELLS: f64 = 1.1e6;
/// Under this bound, in cells, a mesh gains few triangles.
const FINEST: f64 = 0.05;

/// Whether a bake keeps the level's meshes. Pictures can draw no others. Those at full detail are quicker to
/// make again than to store.
pub fn keeps_meshes(level: &Level) -> bool {
    level.mesh.max_error > 0.0 && level.chunks().iter().map(cells).sum::<f64>() <= MOST_CELLS
}

fn cells(chunk: &Chunk) -> f64 {
    chunk.rect.cells().as_dvec2().element_product()
}

/// The level's own LOD for each wanted chunk, if all of them have one that is fine enough.
pub fn reusable_lods(level: &Level, wanted: &[(Chunk, f64)]) -> Option<Vec<usize>> {
    let Level { terrain, mesh, .. } = level;
    let has_walls = if mesh.closed {
        level.baked_rect() == terrain.lattice.rect
    } else {
        terrain.ground.as_ref().is_none_or(|ground| ground.holes.is_none())
    };
    if !has_walls || !keeps_meshes(level) {
        return None;
    }
    let coarsest = |&(_, pixel): &(Chunk, f64)| {
        (0..mesh.lods).rfind(|&lod| mesh.bound(lod) as f32 <= picture_bound(pixel) as f32)
    };
    let lods: Vec<usize> = wanted.iter().map(coarsest).collect::<Option<_>>()?;
    let triangles =
        |chunk: &Chunk, bound: f64| cells(chunk) / bound.max(FINEST * terrain.lattice.cell);
    let own: f64 =
        wanted.iter().zip(&lods).map(|((chunk, _), &lod)| triangles(chunk, mesh.bound(lod))).sum();
    let needed: f64 =
        wanted.iter().map(|(chunk, pixel)| triangles(chunk, picture_bound(*pixel))).sum();
    (own <= MOST_WASTE * needed).then_some(lods)
}

/// From the scene's own meshes, at these [`reusable_lods`].
pub fn reused_solid(scene: &Scene, wanted: &[(Chunk, f64)], lods: &[usize]) -> Result<Mesh> {
    let indices = wanted.iter().map(|(chunk, _)| chunk.index.to_array());
    let lods: BTreeMap<_, _> = indices.zip(lods).collect();
    let chunks =
        scene.chunks.iter().filter_map(|own| Some((own, **lods.get(&own.chunk.index.to_array())?)));
    let parts = each_nearby(
        &chunks.collect::<Vec<_>>(),
        |(own, _)| own.chunk,
        |&(own, lod)| anyhow::Ok(picture_solid(&scene.level, own.chunk.rect, own.lod(lod)?)),
    );
    parts.map(joined)
}

/// From meshes of its own, each no finer than it need be.
pub fn meshed_solid(level: &Level, wanted: &[(Chunk, f64)]) -> Mesh {
    let border =
        wanted.iter().map(|&(_, pixel)| picture_bound(pixel)).fold(f64::INFINITY, f64::min);
    let Ok(parts) = each_nearby(
        wanted,
        |&(chunk, _)| chunk,
        |&(chunk, pixel)| {
            Ok::<_, Infallible>(picture_parts(level, chunk.rect, border, picture_bound(pixel)))
        },
    );
    joined(parts)
}

fn joined(chunks: Vec<Lod>) -> Mesh {
    let mut whole = Mesh::default();
    for (role, mut mesh) in chunks.into_iter().flat_map(|lod| lod.parts) {
        // The texture from above shows only the ground.
        mesh.vertices.iter_mut().for_each(|vertex| vertex.open &= role.look == Look::Ground);
        whole.append(&mesh);
    }
    whole
}
