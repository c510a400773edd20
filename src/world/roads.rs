//! Finds the ways of the roads and their heights, and digs them.

use super::structures::surroundings_reach;
use crate::base::memo::Memo;
use crate::base::raster::Rect;
use crate::spec::LevelSpec;
use crate::terrain::field::{ColumnRect, Ground};
use crate::terrain::roads::{self, Course, NoWay, Obstacle, TooSteep};
use anyhow::{Error, Result};
use glam::Vec3Swizzles;

/// The `ground` has its water, but not the channels of its rivers, so that roads keep their heights across those.
pub fn plan(spec: &mut LevelSpec, ground: &Ground, memo: &impl Memo) -> Result<Course> {
    let pixel_size =
        spec.resampling.map_or(ground.pixel_size, |gaps| ground.extent() / gaps.as_dvec2());
    let cell = spec.draft.terrain.lattice.spacing.max_element();
    let obstacles: Vec<_> = spec
        .structures
        .iter()
        .map(|own| Obstacle { middle: own.position.xz(), radius: own.spread })
        .collect();
    for (road, (_, keys)) in
        spec.draft.roads.iter_mut().zip(&mut spec.road_keys).filter(|own| own.0.is_routed)
    {
        let no_way = |NoWay { knot, heights: [from, to] }| {
            keys[knot].error(format_args!(
                "is at {from:.2} m and {} at {to:.2} m, and no `route` between them keeps within `max_slope` and off cliffs, lakes and structures; raise that, move a point, or add one between",
                keys[(knot + 1) % road.knots.len()].path
            ))
        };
        let way =
            roads::route(road, ground, &obstacles, (pixel_size, cell), memo).map_err(no_way)?;
        (road.knots, *keys) =
            way.into_iter().map(|(knot, given)| (knot, keys[given].clone())).unzip();
    }
    roads::course(&spec.draft.roads, ground, pixel_size, cell)
        .map_err(|fault| too_steep(spec, fault))
}

fn too_steep(
    spec: &LevelSpec,
    TooSteep { knots, heights: [top, bottom], allowed }: TooSteep,
) -> Error {
    let roads = &spec.draft.roads;
    let [high, low] = knots.map(|(road, knot)| &spec.road_keys[road].1[knot]);
    let is_fixed = knots.iter().all(|&(road, knot)| roads[road].knots[knot].height.is_some());
    let (fault, remedy) = match is_fixed {
        true => (format!("is fixed {:.2} m above {}", top - bottom, low.path), "change a height"),
        false => (
            format!(
                "is at {top:.2} m and {} at {bottom:.2} m, as a road's ends meet the ground",
                low.path
            ),
            "give an end a height as [x, y, z]",
        ),
    };
    let offer = if knots.iter().all(|&(road, _)| roads[road].is_routed) {
        ""
    } else {
        "set `\"route\": true` to have a way found, "
    };
    high.error(format_args!(
        "{fault}, but the way between them can climb only {allowed:.2} m, since bends and junctions climb less than `max_slope`; {offer}raise `max_slope`, lengthen the road, or {remedy}"
    ))
}

/// The ground is then right within the `window`, and around whatever stands on it.
pub fn dig(spec: &mut LevelSpec, course: Course, window: ColumnRect, memo: &impl Memo) {
    let terrain = &mut spec.draft.terrain;
    let Some(ground) = &mut terrain.ground else { return };
    let lattice = &terrain.lattice;
    let [min, max] =
        lattice.corners(if spec.volume.stands_on_ground() { lattice.rect } else { window });
    let places = spec.structures.iter().flat_map(|structure| {
        let reach =
            structure.reach() + surroundings_reach(lattice) + 8.0 * lattice.spacing.max_element();
        [-reach, reach].map(|by| structure.position.xz() + by)
    });
    let [min, max] = places.fold([min, max], |[min, max], place| [min.min(place), max.max(place)]);
    let corners = [min - ground.file_pixel_size, max + ground.file_pixel_size];
    let within = Rect::around(corners.map(|at| at / ground.pixel_size), ground.heights.size());
    let dug = memo.run("roads", (course, within), |(course, within)| roads::dig(&course, within));
    terrain.splat.0.extend(roads::reshape(ground, &spec.draft.roads, &dug).0);
}
