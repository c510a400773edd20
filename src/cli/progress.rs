//! A bar on a terminal, and plain lines elsewhere.

use super::say;
use crate::bake::{Progress, Report};
use indicatif::{HumanBytes, HumanCount, ProgressBar, ProgressStyle};

pub struct Console {
    bar: ProgressBar,
    quiet: bool,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(0) };
        let style = ProgressStyle::with_template("{msg:24!} {wide_bar} {pos}/{len} {elapsed}");
        Self { bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())), quiet }
    }

    fn line(&self, line: &str) {
        self.bar.suspend(|| say(line));
    }

    pub fn finish(&self, report: &Report) {
        let Report { name, stats, .. } = report;
        if let Some(error) = &report.error {
            self.line(&format!("error: {error}"));
        } else if !self.quiet {
            let (triangles, bytes) = (HumanCount(stats.triangles), HumanBytes(stats.bytes));
            let seconds: f64 = report.seconds.values().sum();
            self.line(&format!(
                "{name}: baked {triangles} triangles and {} frames, {bytes}, in {seconds:.2} s",
                stats.frames
            ));
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

impl Progress for Console {
    fn begin(&self, level: &str, stage: &str, steps: usize) {
        if self.bar.is_hidden() && !self.quiet {
            say(&format!("{level}: {stage}"));
        }
        self.bar.set_message(format!("{level}: {stage}"));
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
    }

    fn step(&self, _: &str) {
        self.bar.inc(1);
    }

    fn warn(&self, level: &str, warning: &str) {
        self.line(&format!("warning: {level}: {warning}"));
    }
}
