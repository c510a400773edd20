//! One level, from its recipe to its manifest.

use super::progress::Timer;
use super::turns::Turn;
use super::{Mode, Options, Progress, Report, Status, needs, plan, stages};
use crate::base::memo::Memory;
use crate::recipe::{Files, Input, Recipe};
use crate::spec::{Spec, Subject};
use crate::store::{Access, Disk, Folder, Outputs, cache};
use crate::world::{self, World};
use anyhow::{Result, anyhow};
use rayon::ThreadPool;

#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
    /// Where the work is done. Locks are waited for outside it, so that no level holds up another.
    pub pool: Option<&'a ThreadPool>,
    /// `None` outside a batch.
    pub turn: Option<Turn<'a>>,
    /// Whether there are other levels.
    pub is_in_batch: bool,
}

impl Run<'_> {
    pub fn recipe(&self, input: &Input, disk: &Disk) -> Result<Recipe> {
        Ok(Recipe { is_in_batch: self.is_in_batch, ..self.options.recipe(input, disk)? })
    }

    fn in_pool<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }

    /// `memory` has what earlier bakes of this level in this process kept.
    pub fn level(&self, input: &Input, disk: &Disk, memory: &mut Memory) -> Result<Report> {
        let recipe = self.recipe(input, disk)?;
        let name = recipe.name.as_str();
        let budgets = recipe.budgets()?;
        let digest = || self.in_pool(|| recipe.digest(disk));
        let early_digest = (!recipe.reads_in_part(disk)).then(digest).transpose()?;
        let timer = Timer::new(name, self.progress);
        let folder = || Folder::new(self.options.out.join(name));
        let in_recipe = |error: anyhow::Error| anyhow!("{}: {error:#}", input.path().display());
        let warn = |warnings: &[String]| {
            warnings.iter().for_each(|warning| self.progress.warn(name, warning))
        };
        let access = match self.options.mode {
            Mode::Bake => Access::Write,
            Mode::Force => Access::Force,
            Mode::Check => Access::Check,
            Mode::DryRun => {
                let plan = |spec: Spec| {
                    needs::check(&spec)
                        .map_err(in_recipe)
                        .and_then(|_| plan::report(spec, &in_recipe))
                };
                let report = self.in_pool(|| recipe.lower(disk, plan))?;
                warn(&report.stats.warnings);
                return Ok(report);
            }
        };
        match access {
            Access::Force => *memory = Memory::default(),
            _ => cache::open(folder(), memory),
        }
        let build = |spec: Spec| -> Result<Spec<World>> {
            let bytes = needs::check(&spec).map_err(in_recipe)?;
            self.turn.map_or(Ok(()), |turn| turn.claim(bytes))?;
            let built = world::build(spec, memory)?;
            if let Subject::Terrain(world) = &built.subject {
                needs::check_views(&world.level, &world.views).map_err(in_recipe)?;
            }
            Ok(built)
        };
        let load = || timer.run("load", 1, || self.in_pool(|| recipe.lower(disk, build)));
        // Bad input must not leave a folder behind.
        let loaded =
            (early_digest.is_none() || !folder().path().exists()).then(load).transpose()?;
        let digest = early_digest.map_or_else(digest, Ok)?;
        let outputs = Outputs::open(folder(), name, access, || {
            self.progress.begin(name, "waiting for another bake", 1)
        })?;
        let (manifest, kept_chunks, status) = if let Some(manifest) = outputs.fresh(&digest) {
            warn(&manifest.stats.warnings);
            (manifest.clone(), manifest.stats.chunks, Status::Fresh)
        } else {
            let built = loaded.map_or_else(load, Ok)?;
            warn(&built.warnings);
            let made = self.in_pool(|| stages::run(built, digest, &outputs, memory, &timer));
            disk.check()?;
            let (manifest, kept_chunks) = made.map_err(in_recipe)?;
            (manifest, kept_chunks, Status::Baked)
        };

        let mut report =
            Report { kept_chunks, ..Report::new(name, status, manifest.stats.clone()) };
        report.failed_checks = budgets.exceeded(&manifest);
        match status {
            Status::Baked if access == Access::Check => {
                report.note_changes(&outputs.changes(&manifest))
            }
            Status::Baked => timer.run("commit", 1, || {
                cache::write(outputs.folder(), memory)?;
                self.in_pool(|| outputs.commit(&manifest))
            })?,
            _ => {}
        }
        if status == Status::Baked {
            memory.end();
        }
        if access != Access::Check {
            let warnings = stages::godot::prepare_import(outputs.folder(), &manifest)?;
            warn(&warnings);
            report.stats.warnings.extend(warnings);
        }
        Ok(Report { seconds: timer.seconds(), ..report })
    }
}
