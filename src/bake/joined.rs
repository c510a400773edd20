//! Chunks that share one file for each layer. Those whose keys stand are copied from the last bake's files.

use super::baker::{Baker, Done};
use super::chunk::{self, Measured};
use super::ledger::Ledger;
use super::mesh_files::{self, EncodedTile};
use super::needs;
use super::tasks::{Task, Tasks};
use crate::base::math::Key;
use crate::export::paths::{self, MeshVariant, Output, Texture, list};
use crate::parts::maps::TextureTile;
use crate::store::Folder;
use crate::terrain::level::{Level, each_nearby};
use crate::write::gltf::{EncodedChunk, MaterialKey, TilingImages, Written, check_size};
use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

const RECORD: &str = "meshes";
/// Levels of more columns than this have their size estimated before they are baked.
const LARGE_COLUMNS: usize = 8_000_000;
/// The estimate bakes about this many chunks.
const SAMPLES: usize = 24;
/// Whenever the one file has grown by this many bytes, there must be room for it to grow on.
const GROWTH: u64 = 128 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Record {
    structures: Vec<Key>,
    chunks: BTreeMap<Key, ChunkRecord>,
}

#[derive(Serialize, Deserialize)]
struct ChunkRecord {
    measured: Measured,
    /// Of each primitive of each layer.
    materials: Vec<Vec<Option<MaterialKey>>>,
}

/// What the last bake wrote.
struct Earlier<'a> {
    level: &'a Level,
    folder: &'a Folder,
    chunks: &'a BTreeMap<Key, ChunkRecord>,
    /// In the order of the layers. Empty if no chunk stands.
    files: Vec<Option<Written<'a>>>,
}

/// The meshes and textures of the files to be.
#[derive(Default)]
struct Contents {
    done: Vec<Done>,
    /// For each chunk, one of each layer.
    meshes: Vec<Vec<EncodedChunk>>,
    tiles: Vec<EncodedTile>,
    /// What the file of LOD 0 has so far.
    bytes: AtomicU64,
}

/// `structures` have a mesh for each layer.
pub fn bake(baker: &Baker, tasks: &Tasks, structures: Vec<Vec<EncodedChunk>>) -> Result<Baked> {
    let Baker { level, ledger, .. } = baker;
    let keys: Vec<Key> = tasks.all.iter().map(|task| baker.key(task)).collect();
    let recalled = ledger.recall::<Record>(RECORD, baker.mesh_key);
    let none = Record::default();
    let record = recalled.as_ref().map_or(&none, |recalled| &recalled.figures);
    let standing = keys.iter().filter(|key| record.chunks.contains_key(key)).count();
    let is_same = recalled.is_some()
        && [keys.len(), record.chunks.len()] == [standing; 2]
        && record.structures == tasks.structures;

    let folder = ledger.outputs.folder();
    let wanted = if is_same {
        usize::from(!baker.ground_snap.is_empty())
    } else {
        if standing > 0 { usize::MAX } else { 0 }
    };
    let read = |layer| folder.read(&list::mesh_files(level, None, layer)[0].path(&level.name)).ok();
    let bytes: Vec<_> = list::layers(level).take(wanted).map(read).collect();
    let files = bytes
        .par_iter()
        .map(|bytes| Written::open(bytes.as_ref()?, &|path| folder.read(path)).ok())
        .collect();
    let earlier = Earlier { level, folder, chunks: &record.chunks, files };
    if is_same {
        let keep = |task: &Task| earlier.keep(baker, task, &record.chunks[&baker.key(task)]);
        let done = each_nearby(&tasks.all, |task| task.chunk, keep)?;
        drop(earlier);
        recalled.into_iter().for_each(|recalled| drop(ledger.keep(recalled)));
        return Ok(Baked { done, unwritten: None });
    } else if standing == 0 {
        refuse_what_cannot_fit(level)?;
    }

    let mut contents = Contents::default();
    let count = level.mesh.textures.map_or(1, |wanted| TextureTile::plan(level, &wanted).len());
    let mut textures = Vec::new();
    for group in tasks.all.chunk_by(|a, b| a.tile == b.tile) {
        let own = list::textures(level, None, group[0].tile.0, count);
        contents.add_tile(baker, &earlier, group, own.clone())?;
        textures.extend(own);
    }
    let Contents { done, mut meshes, tiles, .. } = contents;
    let chunks = done.iter().zip(&meshes).map(|(done, layers)| ChunkRecord {
        measured: done.measured.clone(),
        materials: layers.iter().map(EncodedChunk::materials).collect(),
    });
    let record = Record {
        structures: tasks.structures.clone(),
        chunks: keys.into_iter().zip(chunks).collect(),
    };
    meshes.extend(structures);
    Ok(Baked {
        done,
        unwritten: Some(Unwritten { key: baker.mesh_key, record, meshes, tiles, textures }),
    })
}

pub struct Baked {
    pub done: Vec<Done>,
    /// `None` if the files are kept as they are.
    pub unwritten: Option<Unwritten>,
}

pub struct Unwritten {
    key: Key,
    record: Record,
    meshes: Vec<Vec<EncodedChunk>>,
    tiles: Vec<EncodedTile>,
    textures: Vec<Output<'static>>,
}

impl Unwritten {
    pub fn write(self, level: &Level, ledger: &Ledger, tilings: &TilingImages) -> Result<()> {
        let files = |layer| list::mesh_files(level, None, layer);
        mesh_files::write(level, ledger.outputs, files, &self.meshes, &self.tiles, tilings)?;
        let written = list::layers(level).flat_map(files).chain(self.textures);
        ledger.record(RECORD, self.key, written.map(|file| file.path(&level.name)), &self.record)
    }
}

impl Contents {
    /// Adds the chunks that share one tile's `textures`.
    fn add_tile(
        &mut self,
        baker: &Baker,
        earlier: &Earlier,
        group: &[Task],
        textures: Vec<Output<'static>>,
    ) -> Result<()> {
        let level = baker.level;
        let number = group[0].tile.0;
        let standing =
            group.iter().filter(|task| earlier.chunks.contains_key(&baker.key(task))).count();
        let old = (standing > 0).then(|| earlier.tile(number, textures.clone())).flatten();
        // The tile that new chunks paint, and whether it has the paint of the others.
        let is_whole = standing == group.len() && old.is_some();
        let resumed = || baker.blank_tile(&group[0])?.resume(old.as_ref()?.decoded()?);
        let (tile, has_others) = if is_whole || textures.is_empty() {
            (None, true)
        } else {
            old.as_ref()
                .and_then(|_| resumed())
                .map_or_else(|| (baker.blank_tile(&group[0]), false), |tile| (Some(tile), true))
        };
        let chunk = |task: &Task| {
            let (done, meshes) = match earlier.chunks.get(&baker.key(task)).filter(|_| has_others) {
                Some(record) => (earlier.keep(baker, task, record)?, earlier.meshes(task, record)?),
                None => baker.bake(task, tile.as_ref())?,
            };
            self.count(level, meshes[0].bytes())?;
            anyhow::Ok((done, meshes))
        };
        let (done, meshes): (Vec<_>, Vec<_>) =
            each_nearby(group, |task| task.chunk, chunk)?.into_iter().unzip();
        let encoded = match tile {
            Some(_) => baker.encode(tile, number, textures, meshes.iter().flatten())?,
            None => old,
        };
        self.count(level, encoded.as_ref().map_or(0, EncodedTile::bytes))?;
        self.done.extend(done);
        self.meshes.extend(meshes);
        self.tiles.extend(encoded);
        Ok(())
    }

    fn count(&self, level: &Level, bytes: u64) -> Result<()> {
        let total = self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes;
        if total / GROWTH != (total - bytes) / GROWTH {
            needs::check_file(2 * GROWTH * list::layers(level).count() as u64)?;
        }
        check_size(total)
    }
}

const UNREADABLE: &str = "the last bake's mesh changed while it was read; bake again";

impl Earlier<'_> {
    fn file(&self, layer: usize) -> Option<&Written<'_>> {
        self.files.get(layer)?.as_ref()
    }

    fn keep(&self, baker: &Baker, task: &Task, record: &ChunkRecord) -> Result<Done> {
        baker
            .ground_snap
            .settle(task.chunk, || self.file(0).context(UNREADABLE)?.floors(task.chunk.index))?;
        Ok(baker.keep(task, record.measured.clone()))
    }

    fn meshes(&self, task: &Task, record: &ChunkRecord) -> Result<Vec<EncodedChunk>> {
        let index = task.chunk.index;
        let mesh = |(number, (layer, materials)): (usize, (MeshVariant, &Vec<_>))| {
            let name = paths::chunk_node(index);
            let name =
                if layer == MeshVariant::Collision { paths::collider_of(&name) } else { name };
            if materials.is_empty() {
                Some(EncodedChunk::default())
            } else {
                self.file(number)?.chunk(name, index, materials)
            }
        };
        list::layers(self.level)
            .zip(&record.materials)
            .enumerate()
            .map(mesh)
            .collect::<Option<_>>()
            .context(UNREADABLE)
    }

    /// `None` if it had no textures.
    fn tile(&self, number: usize, textures: Vec<Output<'static>>) -> Option<EncodedTile> {
        let file = |path: &str, texture, _| {
            let lod = if let Texture::Normal { lod } = texture { lod } else { 0 };
            self.file(lod)
                .and_then(|file| file.image(path, &|path| self.folder.read(path)))
                .context(UNREADABLE)
        };
        (!textures.is_empty())
            .then(|| EncodedTile::of_files(&self.level.name, number, textures, file).ok())?
    }
}

/// Refuses a file that a sample of its chunks shows to be too large, before it fills the memory.
fn refuse_what_cannot_fit(level: &Level) -> Result<()> {
    let chunks = level.chunks();
    let columns: usize = chunks.iter().map(|chunk| chunk.rect.width() * chunk.rect.height()).sum();
    if columns < LARGE_COLUMNS || chunks.len() < 8 * SAMPLES {
        return Ok(());
    }
    // Chosen at random, so that they do not line up.
    let sample = (0..SAMPLES).into_par_iter().map(|number| {
        let chunk = chunks[level.seed.with(number as i64).bits() as usize % chunks.len()];
        let tile = level.mesh.textures.map(|wanted| TextureTile::new(level, &wanted, chunk.rect));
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
