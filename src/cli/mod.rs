//! Arguments, progress bars and exit status.

mod adjoining;
mod args;
mod atlas;
mod bake;
mod exit;
mod heightmap;
mod init;
mod inspect;
mod matte;
mod page;
mod progress;
mod serve;
mod sounding;
mod stats;
mod terminal;

use crate::{recipe, write};
use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use exit::Exit;
use std::process::ExitCode;
use terminal::{print, say};

/// Runs the `snowbake` command on the process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Bake(args) => bake::run(&args),
        Command::Serve(args) => serve::run(args),
        Command::Atlas(args) => atlas::run(&args),
        Command::Init { dir } => init::run(&dir),
        Command::Matte { black, white, out } => matte::run(&black, &white, &out),
        Command::Schema => {
            write::json(&recipe::schema()).and_then(|json| print(&json)).map(|()| Exit::Done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "snowbake", &mut script);
            print(&script).map(|()| Exit::Done)
        }
        Command::Inspect { paths, stats, at } if at.is_empty() => inspect::run(&paths, stats),
        Command::Inspect { paths, stats, at } => sounding::run(&paths, &at, stats),
    };
    let exit = outcome.unwrap_or_else(|error| {
        say(&format!("error: {error:#}"));
        Exit::Failed
    });
    ExitCode::from(exit as u8)
}
