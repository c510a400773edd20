//! Samples one chunk once, for its meshes and its regions of the textures and maps.

use super::ground_snap::GroundSnap;
use super::needs;
use crate::field::ColumnRect;
use crate::formats::gltf::EncodedChunk;
use crate::formats::manifest::LodEntry;
use crate::geometry::{Audit, Mesh};
use crate::level::{Chunk, Level};
use crate::maps::{ColumnSamples, Overview, Tile};
use crate::paths::{Layer, list};
use crate::{mesh, paths};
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
    let sampled = texture_region.iter().chain(&map_region).map(|region| region.columns);
    let sampled = sampled
        .reduce(ColumnRect::union)
        .map(|rect| rect.grown(1).clipped(level.terrain.lattice.rect));
    let wanted = sampled.map_or(chunk.rect, |rect| ColumnSamples::reach(rect).union(chunk.rect));
    let patch = level.patch(wanted);
    needs::check_vertices(level, &patch, chunk.rect)?;
    let lods = mesh::lods(level, &patch, chunk);

    if let Some(samples) = sampled.map(|rect| ColumnSamples::new(level, &patch, rect, true)) {
        if let Some(((_, tile), region)) = tile.zip(texture_region) {
            let meshes = || lods.iter().map(|lod| &lod.mesh);
            region
                .strips()
                .par_iter()
                .for_each(|strip| tile.paint(chunk, strip, &samples, meshes()));
        }
        if let Some((overview, region)) = overview.zip(map_region) {
            region.strips().par_iter().for_each(|strip| overview.paint(strip, &samples));
        }
    }

    let mut audit = audit(&lods[0].mesh);
    audit.holes.extend(patch.solid.holes(chunk.rect));
    let mut meshes = Vec::new();
    let mut entries = Vec::new();
    if level.mesh.written {
        if let Some(ground_snap) = ground_snap {
            ground_snap.settle(chunk, &lods[0].mesh);
        }
        let tile = tile.map(|(number, tile)| (number, tile.unwrapping()));
        let mut keep = |name: String, mut mesh: EncodedChunk| {
            mesh.name = name;
            mesh.holes = audit.holes.clone();
            meshes.push(mesh);
        };
        for (number, lod) in lods.iter().enumerate() {
            keep(paths::chunk_node(chunk.index), EncodedChunk::visible(level, &lod.mesh, tile)?);
            entries.push(LodEntry {
                file: list::mesh_files(level, own_files(level, chunk), Layer::Lod(number))[0]
                    .path(&level.name),
                triangles: lod.mesh.triangles.len() as u64,
                max_error: lod.error,
            });
        }
        if let Some(mesh) = mesh::collision(level, &patch, chunk) {
            keep(paths::collider_node(chunk.index), EncodedChunk::collider(level, &mesh)?);
        }
        audit.vertices = meshes[0].vertices();
    }
    Ok((Measured { chunk, audit, error: lods[0].error, lods: entries }, meshes))
}

fn audit(mesh: &Mesh) -> Audit {
    let (positions, snow): (Vec<_>, Vec<_>) =
        mesh.vertices.iter().map(|vertex| (vertex.position, vertex.snow)).unzip();
    Audit::of(&positions, &mesh.triangles, &snow)
}
