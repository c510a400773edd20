//! One level, from its recipe to its manifest.

use super::ground_snap::GroundSnap;
use super::progress::Stages;
use super::{
    Mode, Options, Progress, Report, Status, chunks, godot, heightfield, model, needs, plan, props,
    sprites, views,
};
use crate::field::Lattice;
use crate::formats::manifest::{Manifest, Stats, VERSION};
use crate::job::{Job, Subject};
use crate::level::Level;

use crate::mesh;
use crate::recipe::{Input, Recipe};
use crate::scatter::Scattered;
use crate::store::{Access, Disk, Folder, Outputs};
use anyhow::{Result, anyhow};
use rayon::ThreadPool;

/// A failed check names this many files.
const NAMED_CHANGES: usize = 5;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
    /// Where the work is done. Locks are waited for outside it, so that no level holds up another.
    pub pool: Option<&'a ThreadPool>,
}

impl Run<'_> {
    pub fn recipe(&self, input: &Input, disk: &Disk) -> Result<Recipe> {
        Recipe::assemble(input, self.options.defaults.as_deref(), &self.options.settings, disk)
    }

    fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    pub fn level(&self, input: &Input, disk: &Disk) -> Result<Report> {
        let recipe = self.recipe(input, disk)?;
        let name = recipe.name.as_str();
        let budgets = recipe.budgets()?;
        let digest = recipe.digest(disk)?;
        let stages = Stages::new(name, self.progress);
        let folder = Folder::new(self.options.out.join(name));
        let in_recipe = |error| anyhow!("{}: {error:#}", input.path().display());
        let lower = || {
            let job = recipe.lower(disk)?;
            needs::check(&job).map(|()| job).map_err(in_recipe)
        };
        let load = || stages.run("load", 1, || self.in_pool(lower));
        let warn = |warnings: &[String]| {
            warnings.iter().for_each(|warning| self.progress.warn(name, warning))
        };
        let access = match self.options.mode {
            Mode::Bake => Access::Write,
            Mode::Force => Access::Force,
            Mode::Check => Access::Check,
            Mode::DryRun => {
                let job = load()?;
                warn(&job.warnings);
                return self.in_pool(|| plan::report(&job)).map_err(in_recipe);
            }
        };
        // Bad input must not leave a folder behind.
        let loaded = if folder.path().exists() { None } else { Some(load()?) };
        let outputs = Outputs::open(folder, name, access, || {
            self.progress.begin(name, "waiting for another bake", 1)
        })?;
        let (status, manifest) = if let Some(manifest) = outputs.fresh(&digest) {
            warn(&manifest.stats.warnings);
            (Status::Fresh, manifest.clone())
        } else {
            let job = loaded.map_or_else(load, Ok)?;
            warn(&job.warnings);
            (
                Status::Baked,
                self.in_pool(|| make(job, digest, &outputs, &stages)).map_err(in_recipe)?,
            )
        };

        let mut report = Report::new(name, status, manifest.stats.clone());
        report.failed_checks = budgets.exceeded(&manifest);
        if status == Status::Baked && access == Access::Check {
            note_changes(&mut report, &outputs.changes(&manifest));
        } else if status == Status::Baked {
            stages.run("commit", 1, || self.in_pool(|| outputs.commit(&manifest)))?;
        }
        if access != Access::Check {
            let warnings = godot::prepare_import(outputs.folder(), &manifest)?;
            warn(&warnings);
            report.stats.warnings.extend(warnings);
        }
        Ok(Report { seconds: stages.seconds(), ..report })
    }
}

fn make(mut job: Job, digest: String, outputs: &Outputs, stages: &Stages) -> Result<Manifest> {
    let mut stats = Stats { warnings: job.warnings.clone(), ..Stats::default() };
    let mut manifest =
        Manifest { version: VERSION, name: job.name.clone(), digest, ..Manifest::default() };
    let mut scattered = Scattered::default();
    if let Subject::Terrain(level) = &mut job.subject {
        if let Some(most) = level.mesh.max_triangles {
            level.mesh.max_error =
                stages.run("fit", 1, || mesh::fit_error(level, most, needs::check_vertices))?;
        }
        stats.error_bound = level.mesh.max_error;
        if let Some(plan) = &job.scatter {
            scattered = stages.run("scatter", 1, || plan.run(level))?;
            stats.instances = props::count(&scattered);
            needs::check_points(props::estimate(&scattered))?;
        }
        let ground_snap = GroundSnap::new(level, &scattered);
        (manifest.chunks, manifest.structures) =
            chunks::bake(level, &ground_snap, outputs, stages, &mut stats)?;
        stats.warnings.extend(unkept_bound(level, &stats).inspect(|warning| stages.warn(warning)));
        let drops = ground_snap.drops();
        if job.scatter.is_some() {
            stages.run("write", 1, || props::write(level, &scattered, &drops, outputs))?;
        }
        if heightfield::is_wanted(level) {
            stages.run("heights", 1, || heightfield::bake(level, outputs, &mut manifest))?;
        }
        if job.is_for_godot {
            manifest.files = outputs.files();
            stages
                .run("write", 1, || godot::bake(level, &manifest, &scattered, &drops, outputs))?;
        }
    }
    if let Subject::Model(authored) = &job.subject {
        model::bake(authored, outputs, stages, &mut stats)?;
    }
    sprites::bake(&job, &scattered, outputs, stages, &mut stats)?;
    views::bake(&job, &scattered, outputs, stages, &mut stats)?;
    manifest.files = outputs.files();
    manifest.stats = stats;
    manifest.stats.bytes = manifest.bytes();
    Ok(manifest)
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

fn note_changes(report: &mut Report, changes: &[String]) {
    if changes.is_empty() {
        report.status = Status::Fresh;
        return;
    }
    let (named, more) = changes.split_at(changes.len().min(NAMED_CHANGES));
    let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
    let message = format!("a bake would change {}{more}; run it without --check", named.join(", "));
    report.failed_checks.push(message.clone());
    report.status = Status::Failed;
    report.error = Some(message);
}
