//! Many levels at once.

use super::level::Run;
use super::turns::Turns;
use super::{Options, Progress, Report};
use crate::base::memo::Memory;
use crate::recipe::Input;
use crate::store::{Disk, Stamp};
use anyhow::{Result, anyhow};
use parking_lot::Mutex;
use rayon::ThreadPool;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Part `index` of `count`, from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

pub struct Outcome {
    pub report: Report,
    /// The files that the level read or looked for.
    pub inputs: BTreeMap<PathBuf, Stamp>,
}

/// What each level has kept in memory, by its name.
pub type Memories = Mutex<BTreeMap<String, Memory>>;

pub struct Batch<'a> {
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
    pub pool: &'a ThreadPool,
    pub shard: Option<Shard>,
    /// Only for a process that will bake the levels again.
    pub memories: Option<&'a Memories>,
}

impl Batch<'_> {
    /// The name of every input's level, whatever its shard.
    pub fn names(&self, inputs: &[Input]) -> Vec<Result<String>> {
        inputs.iter().map(|input| Ok(self.options.recipe(input, &Disk::default())?.name)).collect()
    }

    /// An outcome for each level of the shard, in the order of `inputs`.
    ///
    /// As many levels are under way as there are threads, and they share the pool: one large level
    /// uses every core, and so do many small ones. Those that memory cannot hold together take turns.
    pub fn run(&self, inputs: &[Input]) -> Vec<Outcome> {
        let run = Run {
            options: self.options,
            progress: self.progress,
            pool: Some(self.pool),
            turn: None,
            is_in_batch: inputs.len() > 1,
        };
        let named = self.names(inputs).into_iter().zip(inputs);
        let names: Vec<String> =
            named.map(|(name, input)| name.unwrap_or_else(|_| input.default_name())).collect();
        // Folders whose names differ only in case are one on some systems.
        let mut by_name = BTreeMap::<String, Vec<usize>>::new();
        names
            .iter()
            .enumerate()
            .for_each(|(index, name)| by_name.entry(name.to_lowercase()).or_default().push(index));
        // Dealing out sorted names divides a batch alike on any machine, in any order of arguments.
        let Shard { index: first, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        let mut own: Vec<usize> =
            by_name.values().skip(first).step_by(count).flatten().copied().collect();
        own.sort_unstable();

        let turns = Turns::default();
        let bake = |index: usize, disk: &Disk| -> Result<Report> {
            let Some(&twin) =
                by_name[&names[index].to_lowercase()].iter().find(|&&other| other != index)
            else {
                let kept = self.memories.and_then(|all| all.lock().remove(&names[index]));
                let mut memory = kept.unwrap_or_default();
                let report = turns.take(index, self.pool, own.len() == 1, |turn, pool| {
                    Run { pool: Some(pool), turn: Some(turn), ..run }.level(
                        &inputs[index],
                        disk,
                        &mut memory,
                    )
                });
                self.memories.map(|all| all.lock().insert(names[index].clone(), memory));
                return report;
            };
            run.recipe(&inputs[index], disk)?;
            let [this, that] = [index, twin].map(|index| inputs[index].path().display());
            Err(anyhow!(
                "{this} and {that} are both the level {:?}; give one another `name`",
                names[index]
            ))
        };
        let next = AtomicUsize::new(0);
        let outcomes = Mutex::new(BTreeMap::new());
        let work = || {
            while let Some(&index) = own.get(next.fetch_add(1, Ordering::Relaxed)) {
                let disk = Disk::default();
                let report = bake(index, &disk)
                    .unwrap_or_else(|error| Report::failed(&names[index], &error));
                self.progress.finish(&report);
                outcomes.lock().insert(index, Outcome { report, inputs: disk.stamps() });
            }
        };
        std::thread::scope(|scope| {
            (0..self.pool.current_num_threads().min(own.len()))
                .for_each(|_| drop(scope.spawn(work)))
        });
        outcomes.into_inner().into_values().collect()
    }
}
