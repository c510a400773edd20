//! The stage that makes the meshes, their textures and the maps.
//!
//! Chunks are baked in groups that share a set of textures. Under `split` a group is one chunk, and
//! goes to disk as soon as it is made. Each chunk is a task of its own, since one with caves may take
//! twenty times as long as the next.

use super::chunk::{self, Measured};
use super::ground_snap::GroundSnap;
use super::mesh_files::{self, EncodedTile};
use super::needs;
use super::progress::Stages;
use super::structure::{self, Encoded};
use crate::field::ColumnRect;
use crate::formats::gltf::{EncodedChunk, TilingImages, check_size};
use crate::formats::manifest::{ChunkEntry, Extent, Stats, StructureEntry};
use crate::formats::picture::encode_png;
use crate::geometry::Audit;

use crate::level::{Chunk, Level};
use crate::maps::{Overview, Tile};
use crate::paths::{self, Map, Output, list};
use crate::store::Outputs;
use anyhow::{Result, bail, ensure};
use glam::DVec3;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// Levels of more columns than this have their size estimated before they are baked.
const LARGE_COLUMNS: usize = 8_000_000;
/// The estimate bakes about this many chunks.
const SAMPLES: usize = 24;
/// Whenever the one file has grown by this many bytes, there must be room for it to grow on.
const GROWTH: u64 = 128 << 20;

#[derive(Default)]
struct Baked {
    measured: Vec<Measured>,
    /// For each chunk, one of each layer.
    meshes: Vec<Vec<EncodedChunk>>,
    tiles: Vec<EncodedTile>,
}

struct Baker<'a> {
    level: &'a Level,
    stages: &'a Stages<'a>,
    overview: Option<Overview>,
    tilings: TilingImages,
    ground_snap: &'a GroundSnap,
    /// What the one file of LOD 0 has so far.
    bytes: AtomicU64,
}

pub fn bake(
    level: &Level,
    ground_snap: &GroundSnap,
    outputs: &Outputs,
    stages: &Stages,
    stats: &mut Stats,
) -> Result<(Vec<ChunkEntry>, Vec<StructureEntry>)> {
    let chunks = level.chunks();
    let overview = level.maps.as_ref().map(|maps| Overview::new(level, maps));
    let tilings = stages.run("write", 1, || mesh_files::tilings(level, outputs))?;
    let baker = Baker { level, stages, overview, tilings, ground_snap, bytes: AtomicU64::new(0) };
    let Baked { measured, mut meshes, tiles } = stages.run("mesh", chunks.len(), || {
        if level.mesh.split { baker.each_to_disk(&chunks, outputs) } else { baker.all(&chunks) }
    })?;
    // As the root node stores it.
    let origin = DVec3::new(level.origin.x, 0.0, level.origin.y).as_vec3().as_dvec3();
    let (entries, mut audits) = summarise(level, measured, origin, stats)?;
    let mut structures = Vec::new();
    for built in level.baked_structures() {
        let Encoded { entry, audit, meshes: own } = structure::encode(level, built, origin)?;
        if level.mesh.written && level.mesh.split {
            let files = |layer| list::structure_files(level, &built.name, layer);
            mesh_files::write(level, outputs, files, &[own], &[], &baker.tilings)?;
        } else if level.mesh.written {
            meshes.push(own);
        }
        structures.push(entry);
        audits.push(audit);
    }
    stats.set_mesh(origin, audits);
    stages.run("write", 1, || {
        let (meshes, maps) = rayon::join(
            || {
                mesh_files::write(
                    level,
                    outputs,
                    |layer| list::mesh_files(level, None, layer),
                    &meshes,
                    &tiles,
                    &baker.tilings,
                )
            },
            || baker.overview.map_or(Ok(()), |maps| write_maps(level, maps, outputs)),
        );
        meshes.and(maps)
    })?;
    Ok((entries, structures))
}

impl Baker<'_> {
    fn each_to_disk(&self, chunks: &[Chunk], outputs: &Outputs) -> Result<Baked> {
        let bake = |&chunk: &Chunk| {
            let own = Some(chunk.index);
            let mut baked = self.group(0, list::textures(self.level, own, 0, 1), &[chunk])?;
            mesh_files::write(
                self.level,
                outputs,
                |layer| list::mesh_files(self.level, own, layer),
                &baked.meshes,
                &baked.tiles,
                &self.tilings,
            )?;
            Ok(baked.measured.remove(0))
        };
        let measured = chunks.par_iter().with_max_len(1).map(bake).collect::<Result<_>>()?;
        Ok(Baked { measured, ..Baked::default() })
    }

    fn all(&self, chunks: &[Chunk]) -> Result<Baked> {
        let level = self.level;
        self.refuse_what_cannot_fit(chunks)?;
        let textures = level.mesh.textures.as_ref();
        let groups = textures.map_or(vec![level.mesh.chunks], |wanted| Tile::plan(level, wanted));
        let mut all = Baked::default();
        for (number, group) in groups.iter().enumerate() {
            let members: Vec<_> =
                chunks.iter().copied().filter(|chunk| group.contains(chunk.index)).collect();
            let textures = list::textures(level, None, number, groups.len());
            let baked = self.group(number, textures, &members)?;
            all.measured.extend(baked.measured);
            all.meshes.extend(baked.meshes);
            all.tiles.extend(baked.tiles);
        }
        Ok(all)
    }

    /// Bakes a rectangle of chunks that share the textures of tile `number`.
    fn group(
        &self,
        number: usize,
        textures: Vec<Output<'static>>,
        chunks: &[Chunk],
    ) -> Result<Baked> {
        let level = self.level;
        let rect = chunks.iter().map(|chunk| chunk.rect).reduce(ColumnRect::union);
        let tile =
            level.mesh.textures.zip(rect).map(|(wanted, rect)| Tile::new(level, &wanted, rect));
        let bake = |&chunk: &Chunk| {
            let tile = tile.as_ref().map(|tile| (number, tile));
            let (measured, meshes) =
                chunk::bake(level, chunk, tile, self.overview.as_ref(), Some(self.ground_snap))?;
            self.count(meshes.first().map_or(0, EncodedChunk::bytes))?;
            self.stages.step();
            Ok((measured, meshes))
        };
        let (measured, mut meshes): (Vec<_>, Vec<_>) =
            chunks.par_iter().with_max_len(1).map(bake).collect::<Result<_>>()?;
        meshes.retain(|layers| !layers.is_empty());
        let mut tiles = Vec::new();
        if let Some(tile) = tile
            && meshes.iter().flatten().any(EncodedChunk::is_textured)
        {
            tiles.push(EncodedTile::new(&level.name, number, textures, &tile.finish())?);
            self.count(tiles[0].bytes())?;
        }
        Ok(Baked { measured, meshes, tiles })
    }

    fn count(&self, bytes: u64) -> Result<()> {
        let total = self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if self.level.mesh.split {
            return check_size(bytes);
        } else if total / GROWTH != (total - bytes) / GROWTH {
            needs::check_file(2 * GROWTH * list::layers(self.level).count() as u64)?;
        }
        check_size(total)
    }

    /// Refuses a file that a sample of its chunks shows to be too large, before it fills the memory.
    fn refuse_what_cannot_fit(&self, chunks: &[Chunk]) -> Result<()> {
        let level = self.level;
        let columns: usize =
            chunks.iter().map(|chunk| chunk.rect.width() * chunk.rect.height()).sum();
        if !level.mesh.written || columns < LARGE_COLUMNS || chunks.len() < 8 * SAMPLES {
            return Ok(());
        }
        // Chosen at random, so that they do not line up.
        let sample = (0..SAMPLES).into_par_iter().map(|number| {
            let chunk = chunks[level.seed.with(number as i64).bits() as usize % chunks.len()];
            let tile = level.mesh.textures.map(|wanted| Tile::new(level, &wanted, chunk.rect));
            let (_, meshes) =
                chunk::bake(level, chunk, tile.as_ref().map(|tile| (0, tile)), None, None)?;
            Ok(meshes[0].bytes())
        });
        let sample: Vec<u64> = sample.collect::<Result<_>>()?;
        let estimate = sample.iter().sum::<u64>() / sample.len() as u64 * chunks.len() as u64;
        // One that may just fit is tried.
        check_size(estimate - estimate / 4)?;
        needs::check_file(estimate - estimate / 4)
    }
}

/// Notes the greatest error, and returns the index of chunks with their audits.
fn summarise(
    level: &Level,
    mut chunks: Vec<Measured>,
    origin: DVec3,
    stats: &mut Stats,
) -> Result<(Vec<ChunkEntry>, Vec<Audit>)> {
    let mut audits = Vec::new();
    let mut entries = Vec::new();
    chunks.retain(|measured| measured.audit.triangles > 0);
    chunks.sort_by_key(|measured| (measured.chunk.index.y, measured.chunk.index.x));
    for Measured { chunk, audit, error, lods } in chunks {
        let name = paths::chunk_node(chunk.index);
        let bounds = Extent::of(&audit.bounds.moved(origin));
        entries.push(ChunkEntry {
            name,
            x: chunk.index.x,
            z: chunk.index.y,
            bounds,
            triangles: audit.triangles,
            lods,
        });
        stats.max_error = stats.max_error.max(error);
        audits.push(audit);
    }
    ensure!(
        !audits.is_empty(),
        "{} has no surface: its solid is thinner than a cell, or all carved away",
        level.name
    );
    Ok((entries, audits))
}

fn write_maps(level: &Level, maps: Overview, outputs: &Outputs) -> Result<()> {
    let color = maps.color.finish();
    let normal = maps.normal.finish();
    let snow = maps.snow.finish();
    let occlusion = maps.occlusion.finish();
    let encode = |output: Output| match output {
        Output::Map(Map::Color) => encode_png(&color),
        Output::Map(Map::Normal) => encode_png(&normal),
        Output::Map(Map::Snow) => encode_png(&snow),
        Output::Map(Map::Occlusion) => encode_png(&occlusion),
        _ => bail!("{output:?} is no map"),
    };
    list::maps(level).into_par_iter().try_for_each(|output| outputs.put(output, &encode(output)?))
}
