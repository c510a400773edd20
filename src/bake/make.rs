//! Runs each stage of a job, or keeps what the last bake made of it.

use super::ground_snap::GroundSnap;
use super::ledger::Ledger;
use super::progress::Stages;
use super::tasks::Tasks;
use super::{chunks, godot, heightfield, model, needs, props, sprites, views};
use crate::base::math::{Key, KeyHasher};
use crate::export::manifest::{Manifest, Stats, VERSION};
use crate::export::paths::list;
use crate::parts::mesh;
use crate::scatter::{ScatterPlan, Scattered};
use crate::spec::{Spec, Subject};
use crate::store::Outputs;
use crate::terrain::field::Lattice;
use crate::terrain::level::Level;
use anyhow::Result;

/// What the stages of a terrain leave for its pictures.
#[derive(Default)]
struct Made {
    scattered: Scattered,
    kept_chunks: u64,
    /// Of a terrain.
    tasks: Option<Tasks>,
}

/// Returns the manifest, and how many chunks were kept.
pub fn make(
    mut job: Spec,
    digest: String,
    outputs: &Outputs,
    stages: &Stages,
) -> Result<(Manifest, u64)> {
    let stats = Stats { warnings: job.warnings.clone(), ..Stats::default() };
    let mut manifest =
        Manifest { version: VERSION, name: job.name.clone(), digest, stats, ..Manifest::default() };
    let ledger = Ledger::new(outputs);
    let made = match &mut job.subject {
        Subject::Terrain(level) => {
            terrain(level, job.scatter.as_ref(), job.is_for_godot, &ledger, stages, &mut manifest)?
        }
        Subject::Model(authored) => {
            model::bake(authored, outputs, stages, &mut manifest.stats).map(|()| Made::default())?
        }
    };
    let bounds = manifest.stats.bounds;
    let mut draw = |name: &str, settings: Key, work: &dyn Fn() -> Result<Option<String>>| {
        let warning = match (&job.subject, &made.tasks) {
            (Subject::Terrain(level), Some(tasks)) => {
                let scene = (tasks.scene_key(level), props_key(level, &made.scattered, outputs));
                ledger.stage(name, Key::of((scene, bounds, settings)), work)?
            }
            _ => work()?,
        };
        manifest.stats.warnings.extend(warning.inspect(|warning| stages.warn(warning)));
        anyhow::Ok(())
    };
    if let Some(settings) = &job.sprites {
        draw("sprites", Key::of(settings), &|| {
            sprites::bake(&job, settings, &made.scattered, &bounds, outputs, stages)
        })?;
    }
    if let (Subject::Terrain(level), false) = (&job.subject, job.views.is_empty()) {
        draw("views", Key::of(&job.views), &|| {
            views::bake(level, &job, &made.scattered, outputs, stages)
        })?;
    }
    manifest.stats.frames =
        job.sprites.as_ref().map_or(0, |settings| settings.frame_count() as u64);
    manifest.files = outputs.files();
    manifest.stats.bytes = manifest.bytes();
    manifest.keys = ledger.into_records();
    Ok((manifest, made.kept_chunks))
}

fn terrain(
    level: &mut Level,
    scatter: Option<&ScatterPlan>,
    is_for_godot: bool,
    ledger: &Ledger,
    stages: &Stages,
    manifest: &mut Manifest,
) -> Result<Made> {
    let outputs = ledger.outputs;
    let tasks = stages.run("keys", 1, || Tasks::of(level))?;
    if let Some(most) = level.mesh.max_triangles {
        let key = Key::of((tasks.surface, &tasks.structures, &level.mesh));
        let fit = || stages.run("fit", 1, || mesh::fit_error(level, most, needs::check_vertices));
        level.mesh.max_error = ledger.stage("fit", key, fit)?;
    }
    manifest.stats.error_bound = level.mesh.max_error;
    let mut scattered = Scattered::default();
    if let Some(plan) = scatter {
        scattered = stages.run("scatter", 1, || plan.run(level))?;
        manifest.stats.instances = props::count(&scattered);
        needs::check_points(props::estimate(&scattered))?;
    }
    let ground_snap = GroundSnap::new(level, &scattered);
    let kept_chunks = chunks::bake(level, &tasks, &ground_snap, ledger, stages, manifest)?;
    let unkept = unkept_bound(level, &manifest.stats);
    manifest.stats.warnings.extend(unkept.inspect(|warning| stages.warn(warning)));
    let drops = ground_snap.drops();
    if scatter.is_some() {
        stages.run("write", 1, || props::write(level, &scattered, &drops, outputs))?;
    }
    if let Some(settings) =
        level.maps.as_ref().filter(|maps| maps.heights.is_some() || maps.weights)
    {
        let key = Key::of((tasks.surface, settings, level.baked_rect(), level.origin, &level.name));
        let work = || stages.run("heights", 1, || heightfield::bake(level, settings, outputs));
        manifest.heights = ledger.stage("heights", key, work)?;
        let names = level.materials.iter().map(|material| material.name.clone());
        manifest.weights = names.filter(|_| settings.weights).collect();
    }
    if is_for_godot {
        manifest.files = outputs.files();
        stages.run("write", 1, || godot::bake(level, manifest, &scattered, &drops, outputs))?;
    }
    Ok(Made { scattered, kept_chunks, tasks: Some(tasks) })
}

/// The files that a scatter wrote hold nearly all of it.
fn props_key(level: &Level, scattered: &Scattered, outputs: &Outputs) -> Key {
    let files =
        list::scatter(scattered).into_iter().map(|file| outputs.file(&file.path(&level.name)));
    let points = scattered.layers.iter().flat_map(|layer| &layer.instances);
    let mut hasher = KeyHasher::new();
    hasher.settings(files.collect::<Vec<_>>());
    hasher.data(&points.map(|point| point.is_grounded).collect::<Vec<_>>()).finish()
}

/// Says why the mesh is farther from the full surface than was asked, if it is.
fn unkept_bound(level: &Level, stats: &Stats) -> Option<String> {
    let lattice = &level.terrain.lattice;
    let margin = lattice.edge_margin();
    let cause = if margin > Lattice::LEAST_MARGIN {
        "the level reaches so far from its origin that 32-bit positions are too coarse; set heightmap.base to `min`, move the solid nearer, or raise mesh.max_error".into()
    } else {
        format!(
            "vertices beside edits keep {margin} of a cell from lattice points; raise mesh.max_error, or lower mesh.cell_size"
        )
    };
    (stats.max_error > stats.error_bound).then(|| {
        format!("the mesh is up to {:.3e} m from the full surface, over the bound of {:.3e} m, because {cause}", stats.max_error, stats.error_bound)
    })
}
