//! What the caller asks of a bake.

use crate::recipe::{Files, Input, Recipe, Setting};
use anyhow::Result;
use std::path::PathBuf;

/// How to bake.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) out: PathBuf,
    pub(crate) defaults: Option<PathBuf>,
    pub(crate) settings: Vec<Setting>,
    pub(crate) mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Bake,
    /// Bakes fresh levels too, and replaces files that are in the way.
    Force,
    Check,
    DryRun,
}

impl Options {
    /// Each level will go to a folder of its name under `out`.
    pub fn new(out: impl Into<PathBuf>) -> Self {
        Self { out: out.into(), defaults: None, settings: Vec::new(), mode: Mode::Bake }
    }

    pub(crate) fn recipe(&self, input: &Input, files: &dyn Files) -> Result<Recipe> {
        Recipe::assemble(input, self.defaults.as_deref(), &self.settings, files)
    }

    /// Sets a recipe key, as `--set KEY=VALUE` does: `value` is JSON, or else a string.
    #[must_use]
    pub fn set(mut self, key: &str, value: &str) -> Self {
        self.settings.push(Setting::new(&format!("--set {key}"), key, value));
        self
    }
}
