use crate::formats::manifest::Stats;
use serde::Serialize;
use std::collections::BTreeMap;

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
    /// Wall time of each stage.
    pub seconds: BTreeMap<String, f64>,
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
    /// It could not be baked.
    Failed,
}

impl Report {
    pub(crate) fn failed(name: String, error: &anyhow::Error) -> Self {
        let error = Some(format!("{error:#}"));
        Self {
            name,
            status: Status::Failed,
            stats: Stats::default(),
            seconds: BTreeMap::new(),
            error,
        }
    }
}
