//! The stage that samples each chunk once, for its mesh and its share of the maps.

use super::progress::Stages;
use crate::field::Patch;
use crate::formats::gltf::{EncodedChunk, terrain_file};
use crate::formats::manifest::{ChunkEntry, Extent, LodEntry, Stats};
use crate::formats::picture::encode_png;
use crate::geometry::Audit;
use crate::level::{Chunk, Level};
use crate::maps::{self, Layout};
use crate::raster::Raster;
use crate::store::Outputs;
use crate::{mesh, paths};
use anyhow::{Context, Result, ensure};
use glam::DVec3;
use rayon::prelude::*;

pub fn bake(
    level: &Level,
    outputs: &Outputs,
    stages: &Stages,
    stats: &mut Stats,
) -> Result<Vec<ChunkEntry>> {
    let (chunks, lattice) = (level.chunks(), &level.terrain.lattice);
    let maps = level.maps.as_ref().map(|maps| (Layout::new(lattice, maps.size, 4096), maps.green));
    let bake_chunk = |&chunk: &Chunk| {
        let patch = Patch::new(&level.terrain, chunk.span);
        let mut encoded = EncodedChunk::new(
            paths::chunk_node(chunk.index),
            mesh::details(level, &patch, chunk).remove(0).mesh,
            &level.materials,
        );
        encoded.1.holes.extend(patch.holes(chunk.span));
        let piece =
            maps.map(|(layout, green)| maps::normal_piece(&patch, chunk.span, &layout, green));
        stages.step();
        (encoded, piece)
    };
    let (meshes, pieces): (Vec<_>, Vec<_>) =
        stages.run("mesh", chunks.len(), || Ok(chunks.par_iter().map(bake_chunk).unzip()))?;

    let (file, origin) =
        (paths::mesh(&level.name), DVec3::new(level.origin.x, 0.0, level.origin.y));
    let (mut whole, mut encoded, mut entries) = (Audit::default(), Vec::new(), Vec::new());
    for (chunk, (bytes, audit)) in
        chunks.iter().zip(meshes).filter(|(_, (_, audit))| audit.triangles > 0)
    {
        let lods = level.mesh.written.then(|| LodEntry {
            file: file.clone(),
            triangles: audit.triangles,
            max_error: 0.0,
        });
        let (name, bounds) =
            (paths::chunk_node(chunk.index), Extent::of(&audit.bounds.moved(origin)));
        entries.push(ChunkEntry {
            name,
            x: chunk.index.x,
            z: chunk.index.y,
            bounds,
            lods: lods.into_iter().collect(),
        });
        encoded.push(bytes);
        whole.join(audit);
    }
    ensure!(
        whole.triangles > 0,
        "{} has no surface: its solid is thinner than a cell, or all carved away",
        level.name
    );
    let faults = whole.edge_faults();
    (stats.triangles, stats.vertices, stats.chunks) =
        (whole.triangles, whole.vertices, entries.len() as u64);
    (stats.cracks, stats.non_manifold_edges, stats.degenerate_triangles) =
        (faults.cracks, faults.non_manifold, whole.degenerate_triangles);
    (stats.bounds, stats.snow_coverage) =
        (Extent::of(&whole.bounds.moved(origin)), whole.snow_coverage());

    stages.run("write", 1, || {
        if level.mesh.written {
            outputs.put_pieces(
                &file,
                &terrain_file(level, &encoded).with_context(|| format!("cannot write {file}"))?,
            )?;
        }
        let Some((layout, _)) = maps else { return Ok(()) };
        let rect = layout.rect(lattice.span);
        let mut normals = Raster::filled(rect.width, rect.height, [0; 3]);
        pieces
            .iter()
            .flatten()
            .for_each(|piece| normals.paste(&piece.pixels, piece.rect.x, piece.rect.y));
        outputs.put(&paths::normal_map_of(&paths::color_map(&level.name)), &encode_png(&normals)?)
    })?;
    Ok(entries)
}
