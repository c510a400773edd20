//! Shares a step's calls among threads, and gathers what they make in order.

use super::budget::Tally;
use super::host::{Host, MAX_PRINTED};
use super::maps::{Fields, Writer};
use super::source::Script;
use super::surroundings::Searched;
use super::worker::{Made, Worker};
use crate::scatter::attributes::Attributes;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::point::Point;
use crate::scatter::probe::reprobe_where;
use crate::scatter::step::{Finished, Located, World};
use crate::scatter::variable::Variable;
use anyhow::{Result, anyhow};
use glam::{I64Vec2, Vec3Swizzles};
use parking_lot::Mutex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most calls that a thread takes at a time.
const BATCH: usize = 128;
/// Values are copied and dropped by recursion. This holds the deepest that fits in a call's memory.
const STACK_BYTES: usize = 96 << 20;

/// Calls `point` on each.
pub fn on_points(script: &Arc<Script>, points: Vec<Point>, world: &World) -> Result<Vec<Point>> {
    let made = Run::new(script, &points, world)
        .all(points.len(), |worker, index, made| worker.on_point(&points[index], made))?;
    drop(points);
    Ok(gather(made, script, world))
}

/// Calls `generate` on each square of `side` metres from the first to the last, and adds to the points so far.
pub fn on_cells(
    script: &Arc<Script>,
    [first, last]: [I64Vec2; 2],
    side: f64,
    mut points: Vec<Point>,
    world: &World,
) -> Result<Vec<Point>> {
    let size = last - first + 1;
    let made = Run::new(script, &points, world).all(
        size.element_product() as usize,
        |worker, index, made| {
            worker.on_cell(
                first + I64Vec2::new(index as i64 % size.x, index as i64 / size.x),
                side,
                made,
            )
        },
    )?;
    let (min, max) = world.level.terrain.footprint();
    let is_over_level = |point: &Point| {
        let place = point.position.xz() - world.level.origin;
        point.is_grounded || place.clamp(min, max) == place
    };
    points.extend(gather(made, script, world).into_iter().filter(is_over_level));
    Ok(points)
}

fn gather(batches: Vec<Made>, script: &Script, world: &World) -> Vec<Point> {
    world.printed.lock().extend(first_lines(script, batches.iter().flat_map(|own| &own.printed)));
    let moved: Vec<bool> = batches.iter().flat_map(|own| &own.moved).copied().collect();
    let mut points = Vec::with_capacity(moved.len());
    batches.into_iter().for_each(|mut own| points.append(&mut own.points));
    reprobe_where(world.level, points, |index| moved[index])
}

fn first_lines<'a>(script: &Script, mut lines: impl Iterator<Item = &'a String>) -> Vec<String> {
    let file = &script.source.file;
    let mut shown: Vec<_> =
        lines.by_ref().take(MAX_PRINTED).map(|line| format!("{file}: {line}")).collect();
    shown.extend(lines.next().map(|_| format!("{file} printed more, which is not shown")));
    shown
}

/// What the threads of one step share.
struct Run<'a> {
    script: &'a Arc<Script>,
    world: &'a World<'a>,
    before: Attributes,
    /// The named attributes that come with the points. The layer's others belong to later steps.
    given: BTreeSet<String>,
    layers: BTreeMap<String, Arc<Searched>>,
    next_turn: AtomicUsize,
    tally: Mutex<Tally>,
    /// The error of the earliest turn that has failed.
    fault: Mutex<Option<(usize, String)>>,
}

impl<'a> Run<'a> {
    fn new(script: &'a Arc<Script>, points: &[Point], world: &'a World<'a>) -> Self {
        let before = world.attributes.lock().clone();
        let is_given = |name: &&str| {
            let variable = Variable::named(name);
            script.given.contains(*name) || points.iter().any(|point| variable.is_set(point))
        };
        let given = before.named().map(|own| own.0).filter(is_given).map(String::from).collect();
        let layer = |(name, &index): (&String, &Option<usize>)| {
            let own = || Finished { points: points.into(), attributes: before.clone() };
            let Finished { points, attributes } =
                index.map_or_else(own, |index| world.layers[index].clone());
            (name.clone(), Searched { neighbours: Neighbours::new(points, 0.0), attributes }.into())
        };
        let layers = script.layers.iter().map(layer).collect();
        let (next_turn, tally, fault) = Default::default();
        Self { script, world, before, given, layers, next_turn, tally, fault }
    }

    /// What each batch of `count` calls makes. The threads are its own, for the sake of their stacks and meters.
    fn all(
        self,
        count: usize,
        call: impl Fn(&mut Worker, usize, &mut Made) -> Result<Tally, String> + Sync,
    ) -> Result<Vec<Made>> {
        let threads = rayon::current_num_threads().min(count);
        let mut batches = std::thread::scope(|scope| {
            let start = |_| {
                std::thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, || self.work(count, &call))
            };
            let started: Vec<_> = (0..threads).map(start).collect();
            let mut batches = Vec::new();
            for thread in started {
                let thread = thread.map_err(|error| {
                    anyhow!("cannot start a thread for its script: {error}; lower -j")
                })?;
                batches.extend(
                    thread
                        .join()
                        .map_err(|_| anyhow!("broke off in {}", self.script.source.file))?,
                );
            }
            anyhow::Ok(batches)
        })?;
        if let Some((_, fault)) = self.fault.into_inner() {
            return Err(Located(fault).into());
        }
        batches.sort_unstable_by_key(|own| own.0);
        Ok(batches.into_iter().map(|own| own.1).collect())
    }

    /// Notes an error, with what the script printed just before.
    fn fail(&self, turn: usize, message: String, printed: &[String]) {
        let printed =
            first_lines(self.script, printed.iter()).into_iter().map(|line| format!("\n  {line}"));
        let message = format!(
            "{message}, in the scatter layer {:?}{}",
            self.script.layer,
            printed.collect::<String>()
        );
        let mut fault = self.fault.lock();
        *fault = fault.take().into_iter().chain([(turn, message)]).min();
    }

    /// Takes batches until there are none, and returns each with its number. They are taken in the order of their
    /// numbers' bits reversed, so that the first few are spread over the level.
    fn work(
        &self,
        count: usize,
        call: &impl Fn(&mut Worker, usize, &mut Made) -> Result<Tally, String>,
    ) -> Vec<(usize, Made)> {
        let host = Host::new(self.script, self.world.level, &self.before, &self.layers);
        let fields = Fields::new(&self.before, |name, variable| {
            let is_given = !matches!(variable, Variable::Named(_)) || self.given.contains(name);
            is_given && self.script.source.needs(name)
        });
        let mut batches = Vec::new();
        let mut worker = match Worker::new(
            self.script,
            host,
            fields,
            Writer::new(&self.world.attributes, &self.before),
        ) {
            Ok(worker) => worker,
            Err(fault) => {
                self.fail(0, fault, &[]);
                return batches;
            }
        };
        let preamble = worker.host.printed.take();
        let size = (count / 1024).clamp(1, BATCH);
        let turns = count.div_ceil(size).next_power_of_two();
        let take_turn =
            || Some(self.next_turn.fetch_add(1, Ordering::Relaxed)).filter(|&turn| turn < turns);
        while let Some(turn) = take_turn().filter(|&turn| !self.has_failed_before(turn)) {
            let number = turn.reverse_bits().rotate_left(turns.ilog2());
            if number == 0 {
                worker.host.printed.replace(preamble.clone());
            }
            let calls = (number * size).min(count)..(number * size + size).min(count);
            let mut made = Made { points: Vec::with_capacity(calls.len()), ..Made::default() };
            let mut tally = Tally::default();
            for index in calls.clone() {
                let spent = call(&mut worker, index, &mut made).and_then(|spent| {
                    tally.add(spent);
                    let is_due = tally.is_large() || index + 1 == calls.end;
                    if is_due { self.spend(std::mem::take(&mut tally), count) } else { Ok(()) }
                });
                if let Err(fault) = spent {
                    self.fail(turn, fault, &worker.host.printed.take());
                    return batches;
                }
            }
            made.printed = worker.host.printed.take();
            batches.push((number, made));
        }
        self.world.attributes.lock().texts.extend(worker.writer.texts);
        batches
    }

    fn has_failed_before(&self, turn: usize) -> bool {
        self.fault.lock().as_ref().is_some_and(|fault| fault.0 < turn)
    }

    fn spend(&self, spent: Tally, count: usize) -> Result<(), String> {
        let mut tally = self.tally.lock();
        tally.add(spent);
        let source = &self.script.source;
        tally.fault(count).map_or(Ok(()), |fault| Err(source.at(source.start, fault)))
    }
}
