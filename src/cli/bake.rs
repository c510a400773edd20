//! `snowbake bake`.

use super::args::{BakeArgs, StatsFormat};
use super::progress::Console;
use super::{Exit, adjoining, page, print, say, stats};
use crate::bake::{Batch, Memories, Mirror, Outcome, Progress, Report, Status, prune};
use crate::export::paths;
use crate::recipe::Input;
use crate::store::{Found, Stamp, discover, replace_file};
use crate::write::depfile::depfile;
use anyhow::{Result, bail};
use indicatif::HumanBytes;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::Path;
use std::time::Duration;

/// How often `--watch` looks. Polling works alike on every file system, network ones included.
const WATCH_PERIOD: Duration = Duration::from_millis(200);

pub fn run(args: &BakeArgs) -> Result<Exit> {
    let pool = ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, usize::from)).build()?;
    let memories = args.watch.then(Memories::default);
    loop {
        let (mirror, found) = find(args)?;
        let mut outcomes = bake(args, &pool, &found, memories.as_ref());
        let exit = (|| {
            mirror.iter().try_for_each(|mirror| write_mirror(args, mirror, &mut outcomes))?;
            let exit = conclude(args, &outcomes)?;
            if args.prune {
                remove_orphans(args, &pool, &found, mirror.as_ref(), exit)
            } else {
                Ok(exit)
            }
        })();
        if !args.watch {
            return exit;
        }
        exit.err().inspect(|error| say(&format!("error: {error:#}")));
        say("watching for changes; Ctrl-C stops");
        wait_for_change(args, &found.inputs, &outcomes);
    }
}

fn find(args: &BakeArgs) -> Result<(Option<Mirror>, Found)> {
    match (&args.mirror, &args.inputs[..]) {
        (None, inputs) => Ok((None, discover(inputs, &args.out))),
        (Some(folder), [pack]) => {
            Mirror::of(pack, folder, &args.options()).map(|(own, found)| (Some(own), found))
        }
        _ => bail!("--mirror takes one INPUT, the pack's folder; name only that"),
    }
}

fn write_mirror(args: &BakeArgs, mirror: &Mirror, outcomes: &mut [Outcome]) -> Result<()> {
    let was_whole: Vec<_> = outcomes.iter().map(|own| own.report.error.is_none()).collect();
    let mirrored = mirror.write(&args.options(), outcomes)?;
    let failed = outcomes
        .iter()
        .zip(was_whole)
        .filter(|(own, was_whole)| *was_whole && own.report.error.is_some());
    failed.for_each(|(own, _)| Console::new(true).finish(&own.report));
    mirrored.planned.iter().for_each(|file| say(&format!("would mirror {}", file.display())));
    if mirrored.copied > 0 {
        say(&format!(
            "warning: {} of the models are mirrored without snow; set --model-snow, and leave `mesh` on",
            mirrored.copied
        ));
    }
    Ok(())
}

fn bake(
    args: &BakeArgs,
    pool: &ThreadPool,
    found: &Found,
    memories: Option<&Memories>,
) -> Vec<Outcome> {
    let console = Console::new(args.quiet);
    let unfound = found
        .errors
        .iter()
        .map(|(argument, error)| Report::failed(&argument.to_string_lossy(), error));
    let unfound = unfound
        .inspect(|report| console.finish(report))
        .map(|report| Outcome { report, inputs: Default::default() });
    let mut outcomes: Vec<Outcome> = unfound.collect();
    outcomes.extend(
        Batch { options: &args.options(), progress: &console, pool, shard: args.shard, memories }
            .run(&found.inputs),
    );
    // It reads the files again, so levels that were fresh do not count.
    let is_made = |path: &Path| {
        let mut made = outcomes
            .iter()
            .filter(|own| matches!(own.report.status, Status::Baked | Status::Planned));
        made.any(|own| own.inputs.contains_key(path))
    };
    let bare = found.inputs.iter().filter(|input| matches!(input, Input::Heightmap { .. }));
    let bare: Vec<_> = bare.map(Input::path).filter(|path| is_made(path)).collect();
    for advice in pool.install(|| adjoining::advice(bare.into_iter())) {
        say(&format!("warning: {advice}"));
    }
    // One model may lack a name, but if they all do it is a slip.
    let mut models = outcomes
        .iter()
        .map(|own| &own.report.stats)
        .filter(|own| own.chunks == 0 && own.triangles > 0);
    let mut unmatched = models.next().map_or(Vec::new(), |first| first.unmatched.clone());
    models.for_each(|own| unmatched.retain(|name| own.unmatched.contains(name)));
    for name in unmatched.iter().filter(|_| args.shard.is_none()) {
        say(&format!(
            "warning: model.snow.bare has {name:?}, which is no material or node of any model; check its spelling"
        ));
    }
    outcomes
}

/// `exit` is that of the batch.
fn remove_orphans(
    args: &BakeArgs,
    pool: &ThreadPool,
    found: &Found,
    mirror: Option<&Mirror>,
    exit: Exit,
) -> Result<Exit> {
    let options = &args.options();
    let batch = Batch { options, progress: &Console::new(true), pool, shard: None, memories: None };
    let names: Result<Vec<String>> = batch.names(&found.inputs).into_iter().collect();
    let (Ok(names), []) = (names, &found.errors[..]) else {
        say("nothing was pruned, because an input could not be read");
        return Ok(Exit::Failed);
    };
    let mut files = prune(options, &names)?;
    files.extend(mirror.map_or(Ok(Vec::new()), |mirror| mirror.prune(options))?);
    let is_writing = !args.check && !args.dry_run;
    for file in files.iter().filter(|_| !is_writing || !args.quiet) {
        say(&format!("{} {}", if is_writing { "removed" } else { "would remove" }, file.display()));
    }
    Ok(if args.check && exit == Exit::Done && !files.is_empty() { Exit::FailedCheck } else { exit })
}

fn wait_for_change(args: &BakeArgs, inputs: &[Input], outcomes: &[Outcome]) {
    let is_same = || {
        let mut stamps = outcomes.iter().flat_map(|outcome| &outcome.inputs);
        stamps.all(|(path, &stamp)| Stamp::of(path) == stamp)
            && find(args).is_ok_and(|(_, found)| found.inputs == inputs)
    };
    while is_same() {
        std::thread::sleep(WATCH_PERIOD);
    }
    // Lets a save finish.
    std::thread::sleep(WATCH_PERIOD / 2);
}

fn conclude(args: &BakeArgs, outcomes: &[Outcome]) -> Result<Exit> {
    let reports: Vec<Report> = outcomes.iter().map(|outcome| outcome.report.clone()).collect();
    match args.stats {
        Some(format @ StatsFormat::Json) => print(&stats::render(&reports, format)?)?,
        _ if args.dry_run => {
            print(reports.iter().map(|report| plan(report, args)).collect::<String>().as_bytes())?
        }
        Some(format) => print(&stats::render(&reports, format)?)?,
        None => {}
    }
    if reports.len() > 1 && (!args.quiet || Exit::of(&reports) != Exit::Done) {
        say(&stats::tally(&reports));
        for report in &reports {
            report
                .problems()
                .iter()
                .for_each(|problem| say(&format!("  {}: {problem}", report.name.escape_debug())));
        }
    }
    if let Some(path) = &args.report {
        replace_file(path, |file| page::write(file, &reports, &args.out))?;
    }
    if let Some(path) = &args.depfile {
        let rule = |Outcome { report, inputs }: &Outcome| {
            let read =
                inputs.iter().filter(|(_, stamp)| stamp.exists()).map(|(path, _)| path.clone());
            (args.out.join(&report.name).join(paths::MANIFEST), read.collect())
        };
        let rules: Vec<_> = outcomes
            .iter()
            .filter(|outcome| paths::check_name(&outcome.report.name).is_ok())
            .map(rule)
            .collect();
        replace_file(path, |file| Ok(file.write_all(depfile(&rules)?.as_bytes())?))?;
    }
    Ok(Exit::of(&reports))
}

fn plan(report: &Report, args: &BakeArgs) -> String {
    if report.status != Status::Planned {
        return String::new();
    }
    let Report { name, stats, planned_files: files, .. } = report;
    let folder = args.out.join(&report.name);
    let heading = format!(
        "{name}: {} files, {} frames, about {}\n",
        files.len(),
        stats.frames,
        HumanBytes(stats.bytes)
    );
    files.iter().fold(heading, |text, file| text + &format!("  {}\n", folder.join(file).display()))
}
