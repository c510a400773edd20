//! The stage that makes the meshes, their textures and the maps.

use super::baker::{Baker, Done};
use super::ground_snap::GroundSnap;
use super::joined::{self, Baked};
use super::ledger::Ledger;
use super::maps::Maps;
use super::progress::Stages;
use super::structure::{self, Encoded};
use super::tasks::{Task, Tasks, mesh_key};
use super::{chunk, mesh_files, split};
use crate::base::geometry::{Audit, Summary};
use crate::export::manifest::{ChunkEntry, Extent, LodEntry, Manifest};
use crate::export::paths::{self, MeshVariant, list};
use crate::terrain::level::{Level, each_nearby};
use anyhow::{Result, ensure};
use glam::DVec3;

/// Lists the chunks and structures in the manifest, with their figures. Returns how many chunks were kept.
pub fn bake(
    level: &Level,
    tasks: &Tasks,
    ground_snap: &GroundSnap,
    ledger: &Ledger,
    stages: &Stages,
    manifest: &mut Manifest,
) -> Result<u64> {
    let tilings = &stages.run("write", 1, || mesh_files::tilings(level, ledger.outputs))?;
    // As the root node stores it.
    let origin = DVec3::new(level.origin.x, 0.0, level.origin.y).as_vec3().as_dvec3();
    let mut structures = Vec::new();
    let mut structure_audits = Vec::new();
    for built in level.baked_structures() {
        let Encoded { entry, audit, meshes } = structure::encode(level, built, origin)?;
        manifest.structures.push(entry);
        structure_audits.push(audit);
        structures.push((built.name.as_str(), meshes));
    }
    let (maps, Baked { done, unwritten }) = stages.run("mesh", tasks.all.len(), || {
        let maps = Maps::open(level, tasks, ledger);
        let mesh_key = mesh_key(level);
        let baker =
            Baker { level, stages, ledger, maps: maps.as_ref(), tilings, ground_snap, mesh_key };
        let baked = if level.mesh.split || !level.mesh.written {
            Baked { done: split::bake(&baker, &tasks.all, structures)?, unwritten: None }
        } else {
            joined::bake(&baker, tasks, structures.into_iter().map(|(_, meshes)| meshes).collect())?
        };
        Ok((maps, baked))
    })?;

    let mut done: Vec<_> = tasks
        .all
        .iter()
        .zip(done)
        .filter(|(_, done)| done.measured.summary.triangles > 0)
        .collect();
    done.sort_by_key(|(task, _)| (task.chunk.index.y, task.chunk.index.x));
    ensure!(
        !done.is_empty(),
        "{} has no surface: its solid is thinner than a cell, or all carved away",
        level.name
    );
    manifest.chunks = done.iter().map(|(task, done)| entry(level, task, done, origin)).collect();
    manifest.stats.max_error =
        done.iter().map(|(_, done)| done.measured.lods[0].1).fold(0.0, f64::max);
    manifest.stats.set_mesh(origin, audits(level, &done)?.into_iter().chain(structure_audits));
    stages.run("write", 1, || {
        let (meshes, maps) = rayon::join(
            || unwritten.map_or(Ok(()), |files| files.write(level, ledger, tilings)),
            || maps.map_or(Ok(()), |maps| maps.write(level, ledger)),
        );
        meshes.and(maps)
    })?;
    Ok(done.iter().filter(|(_, done)| done.is_kept).count() as u64)
}

fn entry(level: &Level, task: &Task, Done { measured, .. }: &Done, origin: DVec3) -> ChunkEntry {
    let index = task.chunk.index;
    let lod = |(number, &(triangles, max_error)): (usize, &(u64, f64))| {
        let files =
            list::mesh_files(level, level.mesh.split.then_some(index), MeshVariant::Lod(number));
        LodEntry { file: files[0].path(&level.name), triangles, max_error }
    };
    ChunkEntry {
        name: paths::chunk_node(index),
        x: index.x,
        z: index.y,
        bounds: Extent::of(&measured.summary.audit().bounds.moved(origin)),
        triangles: measured.summary.triangles,
        lods: measured.lods.iter().enumerate().filter(|_| level.mesh.written).map(lod).collect(),
    }
}

/// Only chunks that do not fit together need their edges, to count the faults.
fn audits(level: &Level, done: &[(&Task, Done)]) -> Result<Vec<Audit>> {
    let summaries = done.iter().map(|(_, done)| &done.measured.summary);
    if Summary::fit_together(summaries.clone()) {
        return Ok(summaries.map(Summary::audit).collect());
    }
    each_nearby(
        done,
        |(task, _)| task.chunk,
        |(task, done)| {
            let mut audit = chunk::audit_in_full(level, task.chunk);
            audit.vertices = done.measured.summary.vertices;
            Ok(audit)
        },
    )
}
