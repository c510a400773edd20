//! The stages that write the meshes: one for each set of pieces that share their files.

mod file_set;
mod images;

use super::writer::Ledger;
use crate::base::geometry::{Audit, Summary};
use crate::base::memo::Keyed;
use crate::export::manifest::{ChunkEntry, Extent, LodEntry, Manifest, StructureEntry, WaterEntry};
use crate::export::paths::{self, MeshVariant, Output, list};
use crate::parts::{Fixture, Measured};
use crate::scene::{Scene, SceneChunk};
use crate::terrain::level::{Level, WaterFacts, each_nearby};
use anyhow::{Result, ensure};
use file_set::{FileSet, Format};
use rayon::prelude::*;
use std::slice::from_ref;

/// Lists the chunks, structures and water in the manifest, with their figures. Returns how many chunks were kept.
pub fn bake(scene: &Scene, ledger: &Ledger, manifest: &mut Manifest) -> Result<u64> {
    let level = &*scene.level;
    let tilings = ledger.timer.run("write", 1, || images::tilings(level, ledger.outputs))?;
    let format = &Keyed::from(Format { level: level.file_settings(), tilings });
    let bake = |name: &str, set: FileSet| {
        let records = ledger.run(name, set, FileSet::write)?;
        set.find_gaps(&records, ledger.outputs.folder())?;
        set.chunks.par_iter().filter(|own| !own.was_baked()).for_each(|own| {
            own.known();
            ledger.timer.step();
        });
        anyhow::Ok(records)
    };
    let sets = ledger.timer.run("mesh", scene.chunks.len(), || {
        if !level.mesh.split && level.mesh.written {
            return Ok(vec![bake("meshes", FileSet::new(format, &scene.chunks, &scene.fixtures))?]);
        }
        let mut sets = each_nearby(
            &scene.chunks,
            |own| own.chunk,
            |own| {
                bake(&paths::chunk_node(own.chunk.index), FileSet::new(format, from_ref(own), &[]))
            },
        )?;
        for own in &scene.fixtures {
            sets.push(bake(
                &format!("fixture {}", list::node_of(own)),
                FileSet::new(format, &[], from_ref(own)),
            )?);
        }
        Ok(sets)
    })?;
    let records = sets.iter().flat_map(|set| set.iter());
    describe(scene, &records.map(|record| &record.measured).collect::<Vec<_>>(), manifest)
}

/// `measured` holds the chunks' figures, and then the fixtures'.
fn describe(scene: &Scene, measured: &[&Measured], manifest: &mut Manifest) -> Result<u64> {
    let level = &*scene.level;
    let (chunks, fixtures) = measured.split_at(scene.chunks.len());
    let mut chunks: Vec<_> = scene.chunks.iter().zip(chunks.iter().copied()).collect();
    chunks.retain(|(_, measured)| measured.summary.triangles > 0);
    chunks.sort_by_key(|(own, _)| (own.chunk.index.y, own.chunk.index.x));
    ensure!(
        !chunks.is_empty(),
        "{} has no surface: its solid is thinner than a cell, or all carved away",
        level.name
    );
    let kept = chunks.iter().filter(|(own, _)| !own.was_meshed()).count() as u64;

    // As the root node stores it.
    let origin = level.offset().as_vec3().as_dvec3();
    let bounds = |measured: &Measured| Extent::of(&measured.summary.audit().bounds.moved(origin));
    let entry = |&(own, measured): &(&SceneChunk, &Measured)| {
        let index = own.chunk.index;
        let files = |variant| list::mesh_files(level, level.mesh.split.then_some(index), variant);
        ChunkEntry {
            name: paths::chunk_node(index),
            x: index.x,
            z: index.y,
            bounds: bounds(measured),
            triangles: measured.summary.triangles,
            lods: lod_entries(level, measured, files),
        }
    };
    manifest.chunks = chunks.iter().map(entry).collect();
    let mut audits = audits(&chunks)?;
    for (fixture, measured) in scene.fixtures.iter().zip(fixtures) {
        let node = list::node_of(fixture);
        let lods =
            lod_entries(level, measured, |variant| list::fixture_files(level, &node, variant));
        match fixture {
            Fixture::Structure(_) => manifest.structures.push(StructureEntry {
                name: node,
                bounds: bounds(measured),
                triangles: measured.summary.triangles,
                lods,
            }),
            Fixture::Water(water) => {
                let WaterFacts { name, level, area, .. } = water.facts.clone();
                manifest.water.push(WaterEntry { name, level: level.map(f64::from), area, lods });
            }
            Fixture::Walls(_) => continue,
        }
        let mut audit = fixture.piece(level).audit();
        (audit.is_structure, audit.vertices) = (true, measured.summary.vertices);
        audits.push(audit);
    }
    manifest.stats.error_bound = level.mesh.max_error;
    let leeway = |own: &SceneChunk| {
        level
            .mesh
            .play_area
            .map_or(0.0, |area| area.most_leeway(level.terrain.lattice.corners(own.chunk.rect)))
    };
    manifest.stats.max_error =
        chunks.iter().map(|(own, measured)| measured.lods[0].1 - leeway(own)).fold(0.0, f64::max);
    manifest.stats.set_mesh(origin, audits);
    Ok(kept)
}

fn lod_entries<'a>(
    level: &Level,
    measured: &Measured,
    files: impl Fn(MeshVariant) -> Vec<Output<'a>>,
) -> Vec<LodEntry> {
    let entry = |(lod, &(triangles, max_error)): (usize, &(u64, f64))| LodEntry {
        file: files(MeshVariant::Lod(lod))[0].path(&level.name),
        triangles,
        max_error,
    };
    measured.lods.iter().enumerate().filter(|_| level.mesh.written).map(entry).collect()
}

/// Only chunks that do not fit together are meshed again, for the edges that show their faults.
fn audits(chunks: &[(&SceneChunk, &Measured)]) -> Result<Vec<Audit>> {
    let summaries = chunks.iter().map(|(_, measured)| &measured.summary);
    if Summary::fit_together(summaries.clone()) {
        return Ok(summaries.map(Summary::audit).collect());
    }
    each_nearby(
        chunks,
        |(own, _)| own.chunk,
        |(own, measured)| {
            let mut audit = own.bake()?.piece.audit();
            audit.vertices = measured.summary.vertices;
            Ok(audit)
        },
    )
}
