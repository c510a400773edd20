//! Lakes and the sea.

use super::Flood;
use super::drainage::{STEPS, check_size, is_outlet, pixel_near, place_of, way_down};
use crate::base::raster::Sparse;
use crate::terrain::field::{ColumnRect, Ground};
use anyhow::{Result, bail, ensure};
use glam::{DVec2, DVec3, IVec2};

/// On its way down, water passes over any hollow that is fewer pixels across than this.
const PUDDLE: usize = 3;

/// The hollow that a place drains into, filled to a `level` or else to where it spills.
pub fn lake(ground: &Ground, place: DVec2, level: Option<f32>) -> Result<Flood> {
    let start = pixel_near(ground, place);
    let (seed, level) = match level {
        Some(level) if ground.height_of(start) < level => (start, level),
        _ => bed(ground, start, level)?,
    };
    let mut flood = fill(ground, vec![seed], level)?;
    if wet(&flood.surfaces).any(|at| is_outlet(ground, at)) {
        flood.doubt = Some(format!(
            "has a `level` of {level} m, at which it spills, and floods all the lower ground as far as the rim; remove that to fill just the hollow"
        ));
    }
    Ok(flood)
}

/// A pixel of the lake that one drains into, and that lake's level.
fn bed(ground: &Ground, start: IVec2, level: Option<f32>) -> Result<(IVec2, f32)> {
    let way = way_down(ground, start, |_| false)?;
    let hollow = first_hollow(ground, &way);
    let around = || {
        ColumnRect::around(start, 1)
            .clipped(ground.pixels())
            .columns()
            .map(|at| ground.height_of(at))
    };
    let own = ground.height_of(start);
    let is_summit = around().all(|height| height <= own) && around().any(|height| height < own);
    ensure!(
        !is_summit || hollow.is_some_and(|(first, _)| first == start),
        "is on a summit, {own:.2} m high, which drains every way; move its `at` into a hollow"
    );
    let Some(level) = level else {
        let Some(hollow) = hollow else {
            bail!(
                "is on ground that drains off the level, with no hollow on the way; move its `at` into one, or give it a `level`"
            )
        };
        return Ok(hollow);
    };
    let bed = match hollow {
        Some((first, spill)) => wet(&fill(ground, vec![first], spill)?.surfaces).collect(),
        None => way,
    };
    let lowest = bed.into_iter().map(|at| ground.height_of(at)).fold(f32::MAX, f32::min);
    let spill =
        hollow.map_or(String::new(), |(_, spill)| format!(", and which spills at {spill:.2} m"));
    ensure!(
        lowest < level,
        "has a `level` of {level} m, which is under its own bed, whose lowest point is at {lowest:.2} m{spill}; raise that `level`, or remove it"
    );
    Ok((way_down(ground, start, |at| ground.height_of(at) < level)?.pop().unwrap_or(start), level))
}

/// The first pixel of a way that is lower than a later one, and the height of the highest of those.
fn first_hollow(ground: &Ground, way: &[IVec2]) -> Option<(IVec2, f32)> {
    let mut spills: Vec<f32> = way.iter().map(|&at| ground.height_of(at)).collect();
    (1..way.len()).rev().for_each(|index| spills[index - 1] = spills[index - 1].max(spills[index]));
    let is_under =
        |index: usize| way.get(index).is_some_and(|&at| ground.height_of(at) < spills[index]);
    let first = (0..way.len())
        .find(|&index| (index..index + if index == 0 { 1 } else { PUDDLE }).all(is_under))?;
    Some((way[first], spills[first]))
}

/// All ground under a level that is joined to the rim.
pub fn sea(ground: &Ground, level: f32) -> Result<Flood> {
    let all @ ColumnRect { min, max } = ground.pixels();
    let sides = [
        ColumnRect { max: max.with_x(0), ..all },
        ColumnRect { max: max.with_y(0), ..all },
        ColumnRect { min: min.with_x(max.x), ..all },
        ColumnRect { min: min.with_y(max.y), ..all },
    ];
    let rim = || sides.into_iter().flat_map(ColumnRect::columns);
    let seeds: Vec<_> = rim().filter(|&at| is_under(ground, at, level)).collect();
    ensure!(
        !seeds.is_empty(),
        "has a `level` of {level} m, which is under its own bed: the lowest ground on the rim is at {:.2} m; raise that `level`, or make it a `lake`",
        rim().map(|at| ground.height_of(at)).fold(f32::MAX, f32::min)
    );
    fill(ground, seeds, level)
}

#[inline]
fn is_under(ground: &Ground, at: IVec2, level: f32) -> bool {
    ground.height_of(at) < level || ground.is_hole_at(place_of(ground, at))
}

fn wet(surfaces: &Sparse<f32>) -> impl Iterator<Item = IVec2> {
    surfaces.pixels().filter(|(_, surface)| !surface.is_nan()).map(|(at, _)| at)
}

/// Floods the ground under a level that is joined to some pixels.
fn fill(ground: &Ground, mut pending: Vec<IVec2>, level: f32) -> Result<Flood> {
    let all = ground.pixels();
    let mut surfaces = Sparse::new(f32::NAN);
    pending.iter().for_each(|&at| *surfaces.get_mut(at) = level);
    while let Some(at) = pending.pop() {
        for next in STEPS.map(|step| at + step) {
            if all.contains(next)
                && is_under(ground, next, level)
                && std::mem::replace(surfaces.get_mut(next), level).is_nan()
            {
                pending.push(next);
            }
        }
        check_size(&surfaces)?;
    }
    // Half of a pixel on the rim lies beyond it.
    let share = |at: IVec2| {
        DVec2::select(at.cmpeq(all.min) | at.cmpeq(all.max), DVec2::splat(0.5), DVec2::ONE)
            .element_product()
    };
    let sum: DVec3 = wet(&surfaces).map(|at| place_of(ground, at).extend(1.0) * share(at)).sum();
    let middle = DVec3::new(sum.x / sum.z, level.into(), sum.y / sum.z);
    let area = sum.z * ground.pixel_size.element_product();
    Ok(Flood { level: Some(level), surfaces, area, middle, doubt: None })
}
