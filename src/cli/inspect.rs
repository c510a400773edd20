//! `snowbake inspect`.

use super::args::StatsFormat;
use super::{Exit, heightmap, print, say, stats};
use crate::bake::{Report, inspect_folder, inspect_model};
use crate::export::paths;
use crate::store::is_model;
use crate::write;
use anyhow::Result;
use serde_json::json;
use std::path::{Path, PathBuf};

pub fn run(paths: &[PathBuf], format: Option<StatsFormat>) -> Result<Exit> {
    let mut levels = Vec::new();
    let mut heightmaps = Vec::new();
    for path in paths {
        let failed = |error| Report::failed(&path.to_string_lossy(), &error);
        if path.is_dir() {
            levels.extend(
                level_folders(path)
                    .iter()
                    .map(|folder| inspect_folder(folder).unwrap_or_else(failed)),
            );
        } else if path.ends_with(paths::MANIFEST) {
            levels.push(inspect_folder(&path.with_file_name(".")).unwrap_or_else(failed));
        } else if is_model(path) {
            levels.push(inspect_model(path).unwrap_or_else(failed));
        } else {
            match heightmap::survey(path) {
                Ok(survey) => heightmaps.push(survey),
                Err(error) => levels.push(failed(error)),
            }
        }
    }
    levels.iter().flat_map(Report::problems).for_each(|problem| say(&format!("error: {problem}")));
    let measured = levels.iter().filter(|level| !level.is_broken());
    print(&match format {
        Some(StatsFormat::Json) => {
            write::json(&json!({ "levels": levels, "heightmaps": heightmaps }))?
        }
        _ => measured
            .map(stats::table)
            .chain(heightmaps.iter().map(heightmap::table))
            .collect::<Vec<_>>()
            .join("\n")
            .into_bytes(),
    })?;
    Ok(Exit::of(&levels))
}

/// The folder itself, unless it is an output root with levels in it.
fn level_folders(folder: &Path) -> Vec<PathBuf> {
    let is_level = |folder: &Path| {
        folder.join(paths::MANIFEST).is_file() || folder.join(paths::WORK_FOLDER).is_dir()
    };
    let mut inner: Vec<PathBuf> = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(|path| is_level(path))
        .collect();
    inner.sort();
    if is_level(folder) || inner.is_empty() { vec![folder.into()] } else { inner }
}
