//! `snowbake bake`.

use super::args::BakeArgs;
use super::progress::Console;
use super::{Exit, print, stats};
use crate::bake::{Options, Report, Status, bake_input};
use crate::store::find_inputs;
use anyhow::Result;

pub fn run(args: &BakeArgs) -> Result<Exit> {
    let mut options = Options::new(&args.out);
    options.settings = args.settings();
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, usize::from)).build()?;
    let console = Console::new(args.quiet);
    let mut reports = Vec::new();
    for input in find_inputs(&args.inputs)? {
        let report = pool.install(|| bake_input(&input, &options, &console));
        let report = report.unwrap_or_else(|error| Report::failed(input.default_name(), &error));
        console.finish(&report);
        reports.push(report);
    }
    if let Some(format) = args.stats {
        print(&stats::render(&reports, format)?)?;
    }
    Ok(if reports.iter().any(|report| report.status == Status::Failed) {
        Exit::Failed
    } else {
        Exit::Done
    })
}
