//! Arguments, progress bars and exit status.

mod args;
mod bake;
mod heightmap;
mod init;
mod inspect;
mod matte;
mod page;
mod progress;
mod stats;

use crate::bake::Report;
use crate::{formats, recipe};
use anyhow::Result;
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// Bad usage is 2, which clap gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    Failed = 1,
    FailedCheck = 3,
}

impl Exit {
    fn of(reports: &[Report]) -> Self {
        if reports.iter().any(Report::is_broken) {
            Self::Failed
        } else if reports.iter().any(|report| !report.failed_checks.is_empty()) {
            Self::FailedCheck
        } else {
            Self::Done
        }
    }
}

/// Runs the `snowbake` command on the process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Bake(args) => bake::run(&args),
        Command::Init { dir } => init::run(&dir),
        Command::Matte { black, white, out } => matte::run(&black, &white, &out),
        Command::Schema => {
            formats::json(&recipe::schema()).and_then(|json| print(&json)).map(|()| Exit::Done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "snowbake", &mut script);
            print(&script).map(|()| Exit::Done)
        }
        Command::Inspect { paths, stats } => inspect::run(&paths, stats),
    };
    let exit = outcome.unwrap_or_else(|error| {
        say(&format!("error: {error:#}"));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}

/// Writes a line to standard error. With that closed, there is nobody left to tell.
fn say(line: &str) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Writes to standard output. A reader that has had enough, such as `head`, is no failure.
fn print(bytes: &[u8]) -> Result<()> {
    match std::io::stdout().write_all(bytes) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
