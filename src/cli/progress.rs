//! A bar for each level under way on a terminal, and plain lines elsewhere.

use super::say;
use crate::bake::{Progress, Report, Status};
use indicatif::{HumanBytes, HumanCount, MultiProgress, ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use std::collections::BTreeMap;

pub struct Console {
    screen: MultiProgress,
    bars: Mutex<BTreeMap<String, ProgressBar>>,
    quiet: bool,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { screen: MultiProgress::new(), bars: Mutex::default(), quiet }
    }

    fn line(&self, line: &str) {
        self.screen.suspend(|| say(line));
    }
}

impl Progress for Console {
    fn begin(&self, level: &str, stage: &str, steps: usize) {
        let message = format!("{level}: {stage}");
        if self.quiet {
        } else if self.screen.is_hidden() {
            say(&message);
        } else {
            let style = ProgressStyle::with_template("{msg:32!} {wide_bar} {pos}/{len} {elapsed}");
            let new = || {
                self.screen.add(
                    ProgressBar::new(0)
                        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
                )
            };
            let bar = self.bars.lock().entry(level.into()).or_insert_with(new).clone();
            bar.set_position(0);
            bar.set_length(steps as u64);
            bar.set_message(message);
        }
    }

    fn step(&self, level: &str) {
        self.bars.lock().get(level).inspect(|bar| bar.inc(1));
    }

    fn warn(&self, level: &str, warning: &str) {
        self.line(&format!("warning: {level}: {warning}"));
    }

    fn print(&self, line: &str) {
        self.line(line);
    }

    fn finish(&self, report: &Report) {
        let Report { name, stats, status, .. } = report;
        self.bars.lock().remove(name).inspect(|bar| bar.finish_and_clear());
        match status {
            _ if self.quiet => {}
            Status::Baked => {
                let triangles = HumanCount(stats.triangles);
                let bytes = HumanBytes(stats.bytes);
                let seconds: f64 = report.seconds.values().sum();
                self.line(&format!(
                    "{name}: baked {triangles} triangles and {} frames, {bytes}, in {seconds:.2} s",
                    stats.frames
                ));
            }
            Status::Fresh => self.line(&format!("{name}: fresh")),
            Status::Failed | Status::Planned => {}
        }
        // The error of a broken level already starts with its file.
        let subject = if report.is_broken() { String::new() } else { format!("{name}: ") };
        report
            .problems()
            .iter()
            .for_each(|problem| self.line(&format!("error: {subject}{problem}")));
    }
}
