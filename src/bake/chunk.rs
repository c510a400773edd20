//! Samples one chunk once, for its meshes and its regions of the textures and maps.

use super::ground_snap::GroundSnap;
use super::needs;
use crate::field::ColumnRect;
use crate::formats::gltf::EncodedChunk;
use crate::formats::manifest::LodEntry;
use crate::geometry::Audit;
use crate::level::{Chunk, Level};
use crate::maps::{ColumnSamples, Overview, Tile};
use crate::mesh::{self, Lod};
use crate::paths;
use crate::paths::{Layer, list};
use anyhow::Result;
use glam::IVec2;
use rayon::prelude::*;

/// What the manifest and the stats keep of a chunk.
pub struct Measured {
    pub chunk: Chunk,
    /// Of LOD 0.
    pub audit: Audit,
    pub error: f64,
    /// Empty if no mesh is written.
    pub lods: Vec<LodEntry>,
}

/// A chunk's index, if it has files of its own.
pub fn own_files(level: &Level, chunk: Chunk) -> Option<IVec2> {
    level.mesh.split.then_some(chunk.index)
}

/// Returns the chunk's figures and, if they are written, its meshes: one for each layer.
pub fn bake(
    level: &Level,
    chunk: Chunk,
    tile: Option<(usize, &Tile)>,
    overview: Option<&Overview>,
    ground_snap: Option<&GroundSnap>,
) -> Result<(Measured, Vec<EncodedChunk>)> {
    let texture_region = tile.and_then(|(_, tile)| tile.region(chunk.rect));
    let map_region = overview.and_then(|overview| overview.region(chunk.rect));
    // Without textures, only the keys that ask for a close look give open ground its occlusion.
    let is_close_up = level.is_for_close_up();
    let is_occluded = level.mesh.written && (level.mesh.textures.is_some() || is_close_up);
    let sampled = texture_region.iter().chain(&map_region).map(|region| region.columns);
    let sampled = sampled
        .chain(is_occluded.then_some(chunk.rect))
        .reduce(ColumnRect::union)
        .map(|rect| rect.grown(1).clipped(level.terrain.lattice.rect));
    let meshed = level.mesh_reach(chunk.rect);
    let patch =
        level.patch(sampled.map_or(meshed, |rect| ColumnSamples::reach(rect).union(meshed)));
    needs::check_vertices(level, &patch, chunk.rect)?;
    let mut lods = mesh::lods(level, &patch, chunk);

    if let Some(samples) = sampled.map(|rect| ColumnSamples::new(level, &patch, rect, true)) {
        if let Some((overview, region)) = overview.zip(map_region) {
            region.strips().par_iter().for_each(|strip| overview.paint(strip, &samples));
        }
        // Plain ground is all textured, and its vertices' colours are not written.
        let is_all_textured =
            patch.solid.is_plain() && level.terrain.splat.0.is_empty() && !is_close_up;
        for lod in lods.iter_mut().filter(|_| is_occluded && !is_all_textured) {
            samples.occlude(&mut lod.mesh);
            samples.occlude(&mut lod.snow);
        }
        if let Some(((_, tile), region)) = tile.zip(texture_region) {
            let summer = patch.summer();
            let mut samples = match &summer {
                Some(summer) => samples.on(summer),
                None => samples,
            };
            samples.hand_over_occlusion();
            let meshes = || lods.iter().map(|lod| &lod.mesh);
            region
                .strips()
                .par_iter()
                .for_each(|strip| tile.paint(chunk, strip, &samples, meshes()));
        }
    }

    let mut audit = audit(&lods[0]);
    audit.holes.extend(patch.solid.holes(chunk.rect));
    let mut meshes = Vec::new();
    let mut entries = Vec::new();
    if level.mesh.written {
        if let Some(ground_snap) = ground_snap {
            ground_snap.settle(chunk, &lods[0]);
        }
        let tile = tile.map(|(number, tile)| (number, tile.unwrapping()));
        let mut keep = |name: String, mut mesh: EncodedChunk| {
            mesh.name = name;
            mesh.snow_name = paths::snow_node(chunk.index);
            mesh.holes = audit.holes.clone();
            meshes.push(mesh);
        };
        for (number, lod) in lods.iter().enumerate() {
            keep(paths::chunk_node(chunk.index), EncodedChunk::visible(level, &lod.parts(), tile)?);
            entries.push(LodEntry {
                file: list::mesh_files(level, own_files(level, chunk), Layer::Lod(number))[0]
                    .path(&level.name),
                triangles: lod.triangle_count() as u64,
                max_error: lod.error,
            });
        }
        if let Some(mesh) = mesh::collision(level, &patch, chunk) {
            keep(
                paths::collider_of(&paths::chunk_node(chunk.index)),
                EncodedChunk::collider(level, &mesh)?,
            );
        }
        audit.vertices = meshes[0].vertices();
    }
    Ok((Measured { chunk, audit, error: lods[0].error, lods: entries }, meshes))
}

fn audit(lod: &Lod) -> Audit {
    let mut whole = Audit::default();
    for (mesh, sheet) in lod.parts().into_iter().filter(|(mesh, _)| !mesh.triangles.is_empty()) {
        let (positions, snow): (Vec<_>, Vec<_>) =
            mesh.vertices.iter().map(|vertex| (vertex.position, vertex.snow)).unzip();
        whole.join(Audit::of(&positions, &mesh.triangles, &snow, sheet));
    }
    whole
}
