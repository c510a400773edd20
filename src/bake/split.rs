//! Chunks that have files of their own, or none. Each goes to disk as soon as it is made.

use super::baker::{Baker, Done};
use super::mesh_files::{self, EncodedTile};
use super::tasks::Task;
use crate::export::paths::{self, MeshVariant, list};
use crate::terrain::level::each_nearby;
use crate::write::gltf::{EncodedChunk, Written, check_size};
use anyhow::Result;

/// `structures` have their names, and a mesh for each layer.
pub fn bake(
    baker: &Baker,
    tasks: &[Task],
    structures: Vec<(&str, Vec<EncodedChunk>)>,
) -> Result<Vec<Done>> {
    let Baker { level, ledger, tilings, .. } = baker;
    let done = each_nearby(tasks, |task| task.chunk, |task| chunk(baker, task))?;
    for (name, meshes) in structures.into_iter().filter(|_| level.mesh.written) {
        let files = |layer| list::structure_files(level, name, layer);
        mesh_files::write(level, ledger.outputs, files, &[meshes], &[], tilings)?;
    }
    Ok(done)
}

fn chunk(baker: &Baker, task: &Task) -> Result<Done> {
    let Baker { level, ledger, tilings, .. } = baker;
    let index = task.chunk.index;
    let name = paths::chunk_node(index);
    let key = baker.key(task);
    let files = |layer| list::mesh_files(level, Some(index), layer);
    if let Some(earlier) = ledger.recall(&name, key) {
        let done = baker.keep(task, ledger.keep(earlier));
        if level.mesh.written && done.measured.summary.triangles > 0 {
            baker.ground_snap.settle(task.chunk, || {
                let folder = ledger.outputs.folder();
                let path = files(MeshVariant::Lod(0))[0].path(&level.name);
                let beside = |name: &str| folder.read(&paths::beside(&path, name));
                Written::open(&folder.read(&path)?, &beside)?.floors(index)
            })?;
        }
        return Ok(done);
    }
    let tile = baker.blank_tile(task);
    let (done, meshes) = baker.bake(task, tile.as_ref())?;
    let textures = list::textures(level, Some(index), 0, 1);
    if let Some(first) = meshes.first() {
        let tile = baker.encode(tile, 0, textures.clone(), meshes.iter())?;
        check_size(first.bytes() + tile.as_ref().map_or(0, EncodedTile::bytes))?;
        mesh_files::write(level, ledger.outputs, files, &[meshes], tile.as_slice(), tilings)?;
    }
    let written = list::layers(level).flat_map(files).chain(textures);
    ledger.record(&name, key, written.map(|file| file.path(&level.name)), &done.measured)?;
    Ok(done)
}
