use crate::export::manifest::Stats;
use serde::Serialize;
use std::collections::BTreeMap;
use std::fmt;

/// A failed check names this many files.
const NAMED_CHANGES: usize = 5;

/// How one level's bake went. It serialises as an entry of `--stats=json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The level's name.
    pub name: String,
    /// What became of it.
    pub status: Status,
    /// What its outputs hold.
    #[serde(flatten)]
    pub stats: Stats,
    /// The chunks whose meshes were kept from the last bake.
    pub kept_chunks: u64,
    /// Wall time of each stage.
    pub seconds: BTreeMap<String, f64>,
    /// Budgets that it passes, and what a check found.
    pub failed_checks: Vec<String>,
    /// The files that a dry run would write.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) planned_files: Vec<String>,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What became of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Every output is on disk.
    Baked,
    /// Its outputs were already what its inputs make.
    Fresh,
    /// It could not be baked, or a check found it out of date.
    Failed,
    /// A dry run found its inputs good.
    Planned,
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

impl Report {
    pub(crate) fn new(name: &str, status: Status, stats: Stats) -> Self {
        Self {
            name: name.into(),
            status,
            stats,
            kept_chunks: 0,
            seconds: BTreeMap::new(),
            failed_checks: Vec::new(),
            planned_files: Vec::new(),
            error: None,
        }
    }

    pub(crate) fn failed(name: &str, error: &anyhow::Error) -> Self {
        Self {
            error: Some(format!("{error:#}")),
            ..Self::new(name, Status::Failed, Stats::default())
        }
    }

    /// Ends a check that found these files out of date.
    pub(crate) fn note_changes(&mut self, changes: &[String]) {
        if changes.is_empty() {
            self.status = Status::Fresh;
            return;
        }
        let (named, more) = changes.split_at(changes.len().min(NAMED_CHANGES));
        let more =
            if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        let message =
            format!("a bake would change {}{more}; run it without --check", named.join(", "));
        self.failed_checks.push(message.clone());
        self.status = Status::Failed;
        self.error = Some(message);
    }

    /// Whether its input was bad or its bake broke off, as against failing a check.
    pub(crate) fn is_broken(&self) -> bool {
        self.error.is_some() && self.failed_checks.is_empty()
    }

    /// All that is wrong with it.
    pub(crate) fn problems(&self) -> &[String] {
        if self.is_broken() { self.error.as_slice() } else { &self.failed_checks }
    }
}
