//! Digs the roads, and fits the terrain to the ground that they leave.

use super::structures::surroundings_reach;
use crate::base::memo::Memo;
use crate::base::raster::Rect;
use crate::spec::LevelSpec;
use crate::terrain::field::{ColumnRect, Terrain};
use crate::terrain::roads::{self, Course, TooSteep};
use anyhow::Result;
use glam::Vec3Swizzles;

/// `None` if there are no roads.
pub fn course(spec: &LevelSpec) -> Result<Option<Course>> {
    let level = &spec.draft;
    let Some(ground) = level.terrain.ground.as_ref().filter(|_| !level.roads.is_empty()) else {
        return Ok(None);
    };
    let pixel_size =
        spec.resampling.map_or(ground.pixel_size, |gaps| ground.extent() / gaps.as_dvec2());
    let too_steep = |TooSteep { knots, heights: [top, bottom], allowed }| {
        let [high, low] = knots.map(|(road, knot)| &spec.road_keys[road][knot]);
        let is_fixed =
            knots.iter().all(|&(road, knot)| level.roads[road].knots[knot].height.is_some());
        let rise = top - bottom;
        let (fault, remedy) = match is_fixed {
            true => (format!("is fixed {rise:.2} m above {}", low.path), "change a height"),
            false => (
                format!(
                    "is at {top:.2} m and {} at {bottom:.2} m, as a road's ends meet the ground",
                    low.path
                ),
                "give an end a height as [x, y, z]",
            ),
        };
        high.error(format_args!(
            "{fault}, but the way between them can climb only {allowed:.2} m, since bends and junctions climb less than `max_slope`; raise that, lengthen the road, or {remedy}"
        ))
    };
    let cell = level.terrain.lattice.spacing.max_element();
    roads::course(&level.roads, ground, pixel_size, cell).map(Some).map_err(too_steep)
}

/// The ground is then right within the `window`, and around whatever stands on it.
pub fn dig(mut spec: LevelSpec, window: ColumnRect, memo: &impl Memo) -> Result<LevelSpec> {
    let Some(course) = course(&spec)? else { return Ok(spec) };
    let draft = &mut spec.draft.terrain;
    let Some(mut ground) = draft.ground.take() else { return Ok(spec) };
    if let Some(gaps) = spec.resampling {
        ground = ground.resampled(gaps);
    }
    let [min, max] = draft.lattice.corners(if spec.volume.stands_on_ground() {
        draft.lattice.rect
    } else {
        window
    });
    let places = spec.structures.iter().flat_map(|structure| {
        let reach = structure.radius
            + surroundings_reach(&draft.lattice)
            + 8.0 * draft.lattice.spacing.max_element();
        [-reach, reach].map(|by| structure.position.xz() + by)
    });
    let [min, max] = places.fold([min, max], |[min, max], place| [min.min(place), max.max(place)]);
    let corners = [min - ground.file_pixel_size, max + ground.file_pixel_size];
    let within = Rect::around(corners.map(|at| at / ground.pixel_size), ground.heights.size());
    let dug = memo.run("roads", (course, within), |(course, within)| roads::dig(&course, within));

    let mut splat = std::mem::take(&mut draft.splat);
    splat.0.extend(roads::reshape(&mut ground, &spec.draft.roads, &dug).0);
    let edits = spec.volume.place(Some(&ground));
    let terrain = Terrain::new(Some(ground), edits, spec.cell_size, spec.floor)
        .map_err(|error| spec.recipe_key.error(format_args!("cannot be baked: {error}")))?;
    spec.draft.terrain = Terrain { splat, ..terrain };
    Ok(spec)
}
