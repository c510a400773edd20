//! The exit status.

use crate::bake::Report;

/// Bad usage is 2, which clap gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    FailedCheck = 3,
}

impl Exit {
    pub fn of(reports: &[Report]) -> Self {
        if reports.iter().any(Report::is_broken) {
            Self::Failed
        } else if reports.iter().any(|report| !report.failed_checks.is_empty()) {
            Self::FailedCheck
        } else {
            Self::Done
        }
    }
}
