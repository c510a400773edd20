//! The stages that see far: they lay the water, shape the ground, raise the structures and run the weather.
//!
//! Each answers its question once, for the whole level. A chunk is then given its share of the answer.

mod dressing;

mod patterns;
mod roads;
mod structures;
mod trails;
mod views;
mod water;

use crate::base::geometry::MaterialId;
use crate::base::memo::Memo;
use crate::base::raster::memory::ensure_room;
use crate::scatter::ScatterPlan;
use crate::spec::{LevelSpec, Spec, Subject, View, WaterKind};
use crate::terrain::field::{ColumnRect, Ground, Terrain};
use crate::terrain::level::Level;
use crate::terrain::roads::Course;
use crate::terrain::snow::weather::{self, WORKING_BYTES, weathered};
use crate::terrain::snow::{Snow, Weather};
use crate::terrain::surface::Patch;
use anyhow::Result;
use glam::IVec2;

pub struct World {
    pub level: Level,
    pub views: Vec<View>,
    pub scatter: Option<ScatterPlan>,
    pub is_for_godot: bool,
}

/// Builds all that a bake needs.
pub fn build(spec: Spec, memo: &(impl Memo + Sync)) -> Result<Spec<World>> {
    let Spec { name, subject, sprites, mut warnings } = spec;
    let states = sprites.iter().flat_map(|own| &own.clips).flat_map(|clip| &clip.states);
    let most_snow = states.map(|state| state.snow as f32).fold(1.0, f32::max);
    let subject = match subject {
        Subject::Model(model) => Subject::Model(model),
        Subject::Terrain(mut spec) => {
            patterns::draw(&mut spec.draft.materials, &spec.patterns, None, memo);
            let course = lay_out(&mut spec, true, memo, &mut warnings)?;
            dressing::add_materials(&mut spec, 1, memo)?;
            let snow = MaterialId::SNOW.of(&spec.draft.materials).on_models();
            spec.scatter.iter_mut().for_each(|plan| plan.lay_snow(&snow, memo));
            // Water is meshed a little beyond its chunks, so even a region has all its roads dug.
            let whole = spec.draft.terrain.lattice.rect;
            let spec = shape(*spec, course, whole, memo, &mut warnings)?;
            if let Some(snow) = &spec.draft.snow {
                let deepest = Snow { factor: most_snow, ..snow.clone() };
                let checked = deepest.check_depth(spec.draft.terrain.lattice.cell);
                checked.map_err(|error| {
                    spec.recipe_key.error(format_args!("cannot be baked: {error}"))
                })?;
            }
            Subject::Terrain(finish(spec, memo, &mut warnings)?.into())
        }
    };
    Ok(Spec { name, subject, sprites, warnings })
}

/// Builds just what decides one column.
pub fn around(mut spec: LevelSpec, column: IVec2, memo: &(impl Memo + Sync)) -> Result<Level> {
    let Level { snow, terrain, .. } = &spec.draft;
    let reach = snow.as_ref().map_or(0, |snow| weather::reach(&snow.weather, &terrain.lattice));
    let window = Patch::reads(ColumnRect::around(column, reach)).clipped(terrain.lattice.rect);
    spec.window = window;
    let course = lay_out(&mut spec, true, memo, &mut Vec::new())?;
    Ok(shape(spec, course, window, memo, &mut Vec::new())?.draft)
}

/// Builds little, for a dry run. Water and roads find their places, but nothing stands, and patterns get swatches.
pub fn sketch(mut spec: LevelSpec, memo: &impl Memo, warnings: &mut Vec<String>) -> Result<World> {
    lay_out(&mut spec, false, memo, warnings)?;
    patterns::draw(&mut spec.draft.materials, &spec.patterns, Some(patterns::SWATCH), memo);
    dressing::add_materials(&mut spec, 32, memo)?;
    // Whether a view is buried cannot be told from ground that is still to change.
    let is_final = spec.draft.roads.is_empty() && spec.structures.is_empty() && !has_weather(&spec);
    let mut own = Vec::new();
    let world = finish(spec, memo, &mut own)?;
    warnings.extend(own.into_iter().filter(|_| is_final));
    Ok(world)
}

fn has_weather(spec: &LevelSpec) -> bool {
    spec.draft.snow.as_ref().is_some_and(|snow| snow.weather != Weather::default())
}

/// Finds where the water and the roads lie, and all that follows their lines. Returns the roads, if there are any.
/// Rivers are cut into a heightmap that is resampled first, if it is to be fine.
fn lay_out(
    spec: &mut LevelSpec,
    is_fine: bool,
    memo: &impl Memo,
    warnings: &mut Vec<String>,
) -> Result<Option<Course>> {
    let (standing, rivers) = spec
        .waters
        .split_at(spec.waters.partition_point(|own| !matches!(own.kind, WaterKind::River(_))));
    let level = &mut spec.draft;
    water::lay(standing, level, warnings)?;
    let uncut = level.terrain.ground.clone().filter(|_| !level.roads.is_empty());
    if let Some(gaps) = spec.resampling.filter(|_| is_fine) {
        level.terrain.ground = level.terrain.ground.take().map(|ground| ground.resampled(gaps));
    }
    water::lay(rivers, level, warnings)?;
    let waters = level.terrain.ground.iter().flat_map(|ground| ground.waters.clone()).collect();
    let course =
        uncut.map(|uncut| roads::plan(spec, &Ground { waters, ..uncut }, memo)).transpose()?;
    structures::face_roads(&mut spec.structures, &spec.draft.roads)?;
    trails::lay(spec)?;
    Ok(course)
}

/// Fits the lattice and the edits to ground that has been reshaped.
fn refit(spec: &mut LevelSpec) -> Result<()> {
    let terrain = &mut spec.draft.terrain;
    let Some(ground) =
        terrain.ground.take_if(|ground| ground.earthworks.is_some() || spec.resampling.is_some())
    else {
        return Ok(());
    };
    let edits = spec.volume.place(Some(&ground));
    let fitted = Terrain::new(Some(ground), edits, spec.cell_size, spec.floor)
        .map_err(|error| spec.recipe_key.error(format_args!("cannot be baked: {error}")))?;
    *terrain = Terrain { splat: std::mem::take(&mut terrain.splat), ..fitted };
    Ok(())
}

/// Makes the draft right within its window, with the roads `dug` on at least those columns. Structures stand
/// on what the roads and their pads leave, and in the weather's way.
fn shape(
    mut spec: LevelSpec,
    course: Option<Course>,
    dug: ColumnRect,
    memo: &(impl Memo + Sync),
    warnings: &mut Vec<String>,
) -> Result<LevelSpec> {
    let window = spec.window;
    structures::keep_near(&mut spec.structures, &spec.draft.terrain.lattice, window);
    course.into_iter().for_each(|course| roads::dig(&mut spec, course, dug, memo));
    let bodies = structures::mesh(&spec.structures, &spec.draft, memo)?;
    structures::settle(&mut spec.structures, &bodies, &mut spec.draft.terrain);
    refit(&mut spec)?;
    structures::raise(
        &std::mem::take(&mut spec.structures),
        bodies,
        &mut spec.draft,
        memo,
        warnings,
    )?;
    let bytes = window.width() * window.height() * WORKING_BYTES;
    if has_weather(&spec) && ensure_room(bytes).is_err() {
        return Err(spec.snow_key.error(format_args!(
            "needs {} MB for its weather, which is more than is free; raise mesh.cell_size, or bake a mesh.region at a time",
            bytes.div_ceil(1_000_000)
        )));
    }
    let Level { snow, terrain, .. } = &mut spec.draft;
    *snow = snow.take().map(|snow| weathered(snow, terrain, window, memo));
    Ok(spec)
}

fn finish(spec: LevelSpec, memo: &impl Memo, warnings: &mut Vec<String>) -> Result<World> {
    let LevelSpec { draft: level, views, scatter, is_for_godot, structures, .. } = spec;
    let sights = views::Sights { level: &level, unbuilt: &structures, scatter: scatter.as_ref() };
    let views =
        views.into_iter().map(|view| sights.place(view, memo, warnings)).collect::<Result<_>>()?;
    Ok(World { views, level, scatter, is_for_godot })
}
