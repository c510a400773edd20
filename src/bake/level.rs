//! One level, from its recipe to its manifest.

use super::make::make;
use super::progress::Stages;
use super::{Mode, Options, Progress, Report, Status, godot, needs, plan};
use crate::recipe::{Files, Input, Recipe};
use crate::store::{Access, CacheFile, Disk, Folder, Outputs};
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
        let digest = || self.in_pool(|| recipe.digest(disk));
        let early_digest = (!recipe.reads_in_part(disk)).then(digest).transpose()?;
        let stages = Stages::new(name, self.progress);
        let folder = || Folder::new(self.options.out.join(name));
        let in_recipe = |error| anyhow!("{}: {error:#}", input.path().display());
        let lower = || {
            let is_forced = self.options.mode == Mode::Force;
            let cache = if is_forced { CacheFile::default() } else { CacheFile::read(&folder()) };
            let job = recipe.lower(disk, &cache)?;
            needs::check(&job).map(|()| (job, cache)).map_err(in_recipe)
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
                let (job, _) = load()?;
                warn(&job.warnings);
                return self.in_pool(|| plan::report(&job)).map_err(in_recipe);
            }
        };
        // Bad input must not leave a folder behind.
        let loaded =
            (early_digest.is_none() || !folder().path().exists()).then(load).transpose()?;
        let digest = early_digest.map_or_else(digest, Ok)?;
        let outputs = Outputs::open(folder(), name, access, || {
            self.progress.begin(name, "waiting for another bake", 1)
        })?;
        let (manifest, kept_chunks, cache) = if let Some(manifest) = outputs.fresh(&digest) {
            warn(&manifest.stats.warnings);
            (manifest.clone(), manifest.stats.chunks, None)
        } else {
            let (job, cache) = loaded.map_or_else(load, Ok)?;
            warn(&job.warnings);
            let made = self.in_pool(|| make(job, digest, &outputs, &stages));
            disk.check()?;
            let (manifest, kept_chunks) = made.map_err(in_recipe)?;
            (manifest, kept_chunks, Some(cache))
        };

        let status = if cache.is_some() { Status::Baked } else { Status::Fresh };
        let mut report =
            Report { kept_chunks, ..Report::new(name, status, manifest.stats.clone()) };
        report.failed_checks = budgets.exceeded(&manifest);
        match cache {
            Some(_) if access == Access::Check => {
                note_changes(&mut report, &outputs.changes(&manifest))
            }
            Some(cache) => stages.run("commit", 1, || {
                cache.write(outputs.folder())?;
                self.in_pool(|| outputs.commit(&manifest))
            })?,
            None => {}
        }
        if access != Access::Check {
            let warnings = godot::prepare_import(outputs.folder(), &manifest)?;
            warn(&warnings);
            report.stats.warnings.extend(warnings);
        }
        Ok(Report { seconds: stages.seconds(), ..report })
    }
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
