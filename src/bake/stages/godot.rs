//! The stage that writes a scene for Godot, and readies the folder for its importer.

use crate::export::manifest::Manifest;
use crate::export::paths::{Output, list};
use crate::scene::Scene;
use crate::spec::View;
use crate::store::{Folder, Outputs};
use crate::write::gltf::models_document;
use crate::write::godot::{self, import};
use anyhow::Result;
use std::collections::BTreeSet;

const PROJECT_FILE: &str = "project.godot";

/// `manifest` lists the meshes.
pub fn write(scene: &Scene, views: &[View], manifest: &Manifest, outputs: &Outputs) -> Result<()> {
    for output in list::godot(&scene.scattered) {
        let earlier = || outputs.folder().read(&output.path(&manifest.name)).unwrap_or_default();
        match output {
            Output::Scene => {
                outputs.put_pieces(output, &[godot::scene(scene, manifest, &earlier())?])
            }
            Output::WalkScene => {
                outputs.put_pieces(output, &[godot::walk_scene(scene, views, &earlier())])
            }
            Output::WalkerScript => outputs.put_pieces(output, &[godot::WALKER]),
            Output::SceneScript => outputs.put_pieces(output, &[godot::SCRIPT]),
            _ => outputs.put_pieces(output, &models_document(&scene.scattered)?.into_glb()?),
        }?;
    }
    Ok(())
}

/// If the level has a scene, gives import settings to each file that has none. The warnings depend on
/// where the folder is, so they stay out of the manifest.
pub fn prepare_import(folder: &Folder, manifest: &Manifest) -> Result<Vec<String>> {
    let scene = Output::Scene.path(&manifest.name);
    if manifest.files.iter().all(|file| file.path != scene) {
        return Ok(Vec::new());
    }
    let lods = manifest.chunks.iter().flat_map(|chunk| &chunk.lods);
    let with_chunks: BTreeSet<&String> = lods.map(|lod| &lod.file).collect();
    let mut cracking = Vec::new();
    for file in &manifest.files {
        let Some(settings) = import::settings(&manifest.name, &file.path) else { continue };
        let path = import::path_of(&file.path);
        folder.offer(&path, settings.as_bytes())?;
        let found = || folder.read(&path).unwrap_or_default();
        if with_chunks.contains(&file.path)
            && import::opens_cracks(&String::from_utf8_lossy(&found()))
        {
            cracking.push(path);
        }
    }
    let cracks = cracking.first().map(|first| {
        format!(
            "{} of its import settings, such as {first}, let Godot simplify or compress chunks, which opens cracks; delete those files and bake again",
            cracking.len()
        )
    });
    let astray = (!folder.lies_under(PROJECT_FILE)).then(|| {
        format!(
            "{} is in no Godot project; bake with -o into a folder under your {PROJECT_FILE}, or copy this one there with its .import files",
            folder.path().display()
        )
    });
    Ok(cracks.into_iter().chain(astray).collect())
}
