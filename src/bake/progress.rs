//! Tells a watcher how far a bake has come, and times its stages.

use super::Report;
use anyhow::Result;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::time::Instant;

/// Hears from any thread.
pub trait Progress: Sync {
    fn begin(&self, level: &str, stage: &str, steps: usize);
    fn step(&self, level: &str);
    fn warn(&self, level: &str, warning: &str);
    /// A line that a script printed.
    fn print(&self, line: &str);
    fn finish(&self, report: &Report);
}

pub struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: &str, _: usize) {}
    fn step(&self, _: &str) {}
    fn warn(&self, _: &str, _: &str) {}
    fn print(&self, _: &str) {}
    fn finish(&self, _: &Report) {}
}

/// Times the stages of one level, and passes on their progress.
pub struct Timer<'a> {
    level: &'a str,
    progress: &'a dyn Progress,
    seconds: Mutex<BTreeMap<String, f64>>,
}

impl<'a> Timer<'a> {
    pub fn new(level: &'a str, progress: &'a dyn Progress) -> Self {
        Self { level, progress, seconds: Mutex::default() }
    }

    /// Times `work`, which may call [`Self::step`] up to `steps` times.
    pub fn run<T>(&self, stage: &str, steps: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.progress.begin(self.level, stage, steps);
        let start = Instant::now();
        let result = work();
        *self.seconds.lock().entry(stage.into()).or_default() += start.elapsed().as_secs_f64();
        result
    }

    pub fn step(&self) {
        self.progress.step(self.level);
    }

    pub fn warn(&self, warning: &str) {
        self.progress.warn(self.level, warning);
    }

    pub fn print(&self, line: &str) {
        self.progress.print(line);
    }

    pub fn seconds(self) -> BTreeMap<String, f64> {
        self.seconds.into_inner()
    }
}
