//! The stages that see far: they shape the ground, raise the structures and run the weather.
//!
//! Each answers its question once, for the whole level. A chunk is then given its share of the answer.

mod dressing;
mod lakes;
mod patterns;
mod roads;
mod structures;
mod views;

use crate::base::memo::Memo;
use crate::base::raster::memory::ensure_room;
use crate::scatter::ScatterPlan;
use crate::spec::{LevelSpec, Spec, Subject, View};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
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
            dressing::add_materials(&mut spec, 1, memo)?;
            spec.scatter.iter_mut().for_each(|plan| plan.lay_snow(memo));
            // The far bank of a lake may be a road's, so even a region has all of them dug.
            let whole = spec.draft.terrain.lattice.rect;
            let spec = shape(*spec, whole, memo, &mut warnings)?;
            if let Some(snow) = &spec.draft.snow {
                let deepest = Snow { factor: most_snow, ..snow.clone() };
                let checked = deepest.check_depth(spec.draft.terrain.lattice.cell);
                checked.map_err(|error| {
                    spec.recipe_key.error(format_args!("cannot be baked: {error}"))
                })?;
            }
            Subject::Terrain(finish(spec, &mut warnings)?.into())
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
    Ok(shape(spec, window, memo, &mut Vec::new())?.draft)
}

/// Builds nothing, for a dry run. Only the grades of the roads are checked, and patterns get swatches.
pub fn sketch(mut spec: LevelSpec, memo: &impl Memo, warnings: &mut Vec<String>) -> Result<World> {
    roads::course(&spec)?;
    patterns::draw(&mut spec.draft.materials, &spec.patterns, Some(patterns::SWATCH), memo);
    dressing::add_materials(&mut spec, 32, memo)?;
    // Whether a view is buried cannot be told from ground that is still to change.
    let is_final = spec.draft.roads.is_empty() && spec.structures.is_empty() && !has_weather(&spec);
    let mut own = Vec::new();
    let world = finish(spec, &mut own)?;
    warnings.extend(own.into_iter().filter(|_| is_final));
    Ok(world)
}

fn has_weather(spec: &LevelSpec) -> bool {
    spec.draft.snow.as_ref().is_some_and(|snow| snow.weather != Weather::default())
}

/// Makes the draft right within its window, with the roads `dug` on at least those columns. Structures stand
/// on what the roads leave, and in the weather's way.
fn shape(
    mut spec: LevelSpec,
    dug: ColumnRect,
    memo: &(impl Memo + Sync),
    warnings: &mut Vec<String>,
) -> Result<LevelSpec> {
    let window = spec.window;
    structures::keep_near(&mut spec.structures, &spec.draft.terrain.lattice, window);
    let mut spec = roads::dig(spec, dug, memo)?;
    dressing::open_banks(&mut spec.draft);
    structures::raise(std::mem::take(&mut spec.structures), &mut spec.draft, memo, warnings)?;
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

fn finish(spec: LevelSpec, warnings: &mut Vec<String>) -> Result<World> {
    let LevelSpec { draft: mut level, views, scatter, is_for_godot, .. } = spec;
    level.lakes = lakes::find(&level, spec.window);
    let views = views.into_iter().map(|view| views::place(view, &level, warnings));
    Ok(World { views: views.collect::<Result<_>>()?, level, scatter, is_for_godot })
}
