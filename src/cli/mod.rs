//! Arguments, progress bars and exit status.

mod args;
mod bake;
mod init;
mod inspect;
mod matte;
mod progress;
mod stats;

use crate::{formats, recipe};
use anyhow::Result;
use args::{Cli, Command};
use clap::Parser;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

/// Bad usage is 2, which clap gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    Failed = 1,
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
