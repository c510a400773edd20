//! Measures what a bake wrote, from the files alone.

use super::{Report, Status};
use crate::export::manifest::Stats;
use crate::export::paths::{self, Output, Pattern};
use crate::read::gltf::Asset;
use crate::recipe::Files;
use crate::store::{Disk, Folder};
use crate::write::points;
use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

/// `max_error`, `error_bound` and `warnings` are quoted from the manifest, and so is any figure whose
/// files the recipe turned off.
pub fn inspect_folder(path: &Path) -> Result<Report> {
    let folder = Folder::new(path);
    let manifest = folder.manifest()?.with_context(|| {
        format!("{} has no whole {}; name a baked level's folder", path.display(), paths::MANIFEST)
    })?;
    let mut stats = manifest.stats.clone();
    let mut faults = folder.faults(&manifest).collect::<Vec<_>>();

    let meshes: BTreeSet<&str> =
        manifest.pieces().filter_map(|(_, lods)| Some(lods.first()?.file.as_str())).collect();
    let measure = |&file: &&str| {
        let beside = |name: &str| folder.read(&paths::beside(file, name));
        Asset::open(&folder.read(file)?, &beside)
            .and_then(|asset| asset.measure())
            .map_err(|error| anyhow!("{} {error:#}", file.escape_debug()))
    };
    match meshes.par_iter().map(measure).collect::<Result<Vec<_>>>() {
        Ok(parts) if parts.is_empty() => {}
        Ok(parts) => stats.set_mesh(parts[0].0, parts.into_iter().flat_map(|(_, audits)| audits)),
        Err(error) => faults.push(format!("{error:#}")),
    }
    if stats.snow_coverage == 0.0 {
        // `mesh.snow_attribute` may be off.
        stats.snow_coverage = manifest.stats.snow_coverage;
    }
    let points = Output::Points.path(&manifest.name);
    if manifest.files.iter().any(|file| file.path == points) {
        match folder.read(&points).and_then(|bytes| points::count(&bytes)) {
            Ok(count) => stats.instances = count,
            Err(error) => faults.push(format!("{}: {error:#}", points.escape_debug())),
        }
    }
    let json =
        |path: &str| serde_json::from_slice::<serde_json::Value>(&folder.read(path).ok()?).ok();
    let is = |pattern: Pattern, path: &str| pattern.suffix(&manifest.name, path).is_some();
    let sheets = manifest.files.iter().filter(|file| {
        is(Pattern::TEXTURE_PACKER, &file.path) && !is(Pattern::ASEPRITE, &file.path)
    });
    stats.frames = sheets
        .filter_map(|file| Some(json(&file.path)?["frames"].as_object()?.len() as u64))
        .reduce(|a, b| a + b)
        .unwrap_or(stats.frames);
    let size =
        |path: &str| folder.locate(path).ok()?.symlink_metadata().ok().map(|found| found.len());
    stats.bytes = manifest.files.iter().filter_map(|file| size(&file.path)).sum();
    Ok(judged(&manifest.name.escape_debug().to_string(), stats, faults))
}

pub fn inspect_model(path: &Path) -> Result<Report> {
    let disk = Disk::default();
    let measure = || -> Result<Stats> {
        let bytes = disk.read(path)?;
        let beside = |name: &str| disk.read(&path.with_file_name(name)).map(Arc::unwrap_or_clone);
        let (origin, audits) = Asset::open(&bytes, &beside)?.measure()?;
        let mut stats = Stats { bytes: bytes.len() as u64, ..Stats::default() };
        stats.set_mesh(origin, audits);
        Ok(stats)
    };
    let stats = measure().map_err(|error| anyhow!("{} {error:#}", path.display()))?;
    Ok(judged(&path.file_stem().unwrap_or_default().to_string_lossy(), stats, Vec::new()))
}

fn judged(name: &str, stats: Stats, mut failed_checks: Vec<String>) -> Report {
    failed_checks
        .extend((stats.cracks > 0).then(|| format!("the mesh has {} cracks", stats.cracks)));
    let error = (!failed_checks.is_empty()).then(|| failed_checks.join("; "));
    let status = if error.is_some() { Status::Failed } else { Status::Baked };
    Report { failed_checks, error, ..Report::new(name, status, stats) }
}
