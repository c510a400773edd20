//! What several steps share.

use crate::base::math::Seed;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Deferred, Either, ListOr, Number, StepObject, Vector, vector};
use crate::scatter::point::Point;
use crate::scatter::probe::reprobe;
use crate::scatter::scope::Scope;
use crate::scatter::variable::Variable;
use crate::scatter::{MAX_POINTS, Step};
use crate::terrain::field::{Edit, Operation, Region, Solid, Volume};
use crate::terrain::level::Level;
use anyhow::Result;
use glam::DVec3;
use rayon::prelude::*;

/// A list of steps, which is checked later.
pub type Steps = Deferred<Vec<StepObject>>;

/// A step that adds points.
pub fn source(make: impl Fn(&Level) -> Vec<Point> + Send + Sync + 'static) -> Result<Step> {
    Ok(Box::new(move |mut points, world| {
        let made = make(world.level);
        if points.is_empty() {
            return Ok(made);
        }
        points.extend(made);
        Ok(points)
    }))
}

/// Points that have yet to learn what is under them. If `is_draped`, they land on it from the sky.
pub fn settled(level: &Level, mut points: Vec<Point>, is_draped: bool) -> Vec<Point> {
    points.iter_mut().for_each(|point| point.is_grounded = is_draped);
    reprobe(level, points)
}

pub fn kept(mut points: Vec<Point>, verdicts: Vec<bool>) -> Vec<Point> {
    let mut verdicts = verdicts.into_iter();
    points.retain(|_| verdicts.next() == Some(true));
    points
}

/// A step that keeps some points.
pub fn keeping(keep: impl Fn(&Point) -> bool + Send + Sync + 'static) -> Result<Step> {
    Ok(Box::new(move |points, _| {
        let verdicts = points.par_iter().map(&keep).collect();
        Ok(kept(points, verdicts))
    }))
}

/// A step that changes each point, and may move it.
pub fn changing(moves: bool, change: impl Fn(&mut Point) + Send + Sync + 'static) -> Result<Step> {
    Ok(Box::new(move |mut points, world| {
        points.par_iter_mut().for_each(&change);
        Ok(if moves { reprobe(world.level, points) } else { points })
    }))
}

/// A step that changes one attribute of each point.
pub fn adjusting(
    target: Variable,
    adjust: impl Fn(&Point, DVec3) -> DVec3 + Send + Sync + 'static,
) -> Result<Step> {
    changing(target.moves(), move |point| target.set(point, adjust(point, target.get(point))))
}

/// The most parts that one point may be cut into.
pub const MAX_PARTS: u64 = 1_000_000;

/// A step that replaces each point with parts. `plan` says how many, and how to make each.
pub fn dividing<Make: Fn(&Point, usize) -> Point>(
    plan: impl Fn(&Point) -> (f64, Make) + Send + Sync + 'static,
) -> Result<Step> {
    Ok(Box::new(move |points, world| {
        // Expressions may have changed the bounds that the estimate went by.
        let total: f64 = points.iter().map(|point| plan(point).0).sum();
        anyhow::ensure!(
            total <= MAX_POINTS,
            "would be cut into {total:.0} points, and the limit is {MAX_POINTS}; use longer parts"
        );
        let parts = points.par_iter().flat_map_iter(|point| {
            let (count, make) = plan(point);
            (0..count as usize).map(move |n| make(point, n))
        });
        Ok(reprobe(world.level, parts.collect()))
    }))
}

/// A random place in the unit cube.
pub fn random_place(seed: Seed) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| seed.with(axis).between(0.0, 1.0)))
}

/// One number for all three axes, or one for each.
pub type Triple = ListOr<Vector, Number>;

pub fn triple(value: Triple) -> DVec3 {
    match value {
        Either::First(parts) => vector(parts),
        Either::Second(all) => DVec3::splat(all.0),
    }
}

enum RegionSource {
    Own(Volume),
    Named(String),
}

/// The solid of a step's `edits`, or of all the level's edits that have the name `edit`. Where it lies may
/// depend on the ground, which roads have yet to shape.
pub fn region(
    at: &Cursor,
    edit: Option<String>,
    scope: &mut Scope,
) -> Result<impl Fn(&Level) -> Region + Send + Sync + use<>> {
    let list = at.key("edits");
    let source = match (list.node(), edit) {
        (Some(_), None) => RegionSource::Own(scope.volume(&list)?),
        (None, Some(name)) if named(&scope.level.terrain.edits, &name).is_empty() => {
            let fault = format_args!("is {name:?}, but no edit in `volume` has that `name`");
            return Err(at.key("edit").error(fault));
        }
        (None, Some(name)) => RegionSource::Named(name),
        _ => return Err(at.error("needs exactly one of `edits` and `edit`")),
    };
    Ok(move |level: &Level| {
        let edits = match &source {
            RegionSource::Own(volume) => volume.place(level.terrain.ground.as_ref()),
            RegionSource::Named(name) => named(&level.terrain.edits, name),
        };
        Region::new(edits, level.terrain.lattice.cell, level.offset())
    })
}

/// The edits of a name, in groups too, as plain additions.
fn named(edits: &[Edit], name: &str) -> Vec<Edit> {
    let of_edit = |edit: &Edit| match &edit.solid {
        _ if edit.name.as_deref() == Some(name) => {
            let mut added = edit.clone();
            (added.operation, added.blend) = (Operation::Add, 0.0);
            vec![added]
        }
        Solid::Group(inner) => named(inner, name),
        Solid::Shape(..) => Vec::new(),
    };
    edits.iter().flat_map(of_edit).collect()
}
