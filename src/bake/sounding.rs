//! What a recipe's level has at one place, for `inspect --at`.

use crate::base::geometry::MaterialId;
use crate::base::memo::Memory;
use crate::parts::mesh;
use crate::recipe::{Input, Recipe};
use crate::spec::Subject;
use crate::store::Disk;
use crate::terrain::level::{Level, StructureBody};
use crate::world;
use anyhow::{Result, anyhow, bail};
use glam::{DVec2, IVec2};
use serde::Serialize;

/// On a steep roof, a column passes through at most this many times the snow's depth.
const STEEPEST_SNOW: f64 = 3.0;

#[derive(Serialize)]
pub struct Sounding {
    pub name: String,
    /// World X and Z of the lattice column that is nearest to the place asked about.
    pub at: [f64; 2],
    /// The floors and ceilings there, from the highest down.
    pub surfaces: Vec<SoundedSurface>,
}

#[derive(Serialize)]
pub struct SoundedSurface {
    /// `floor`, `ceiling`, or `water` for a surface that is not frozen.
    pub kind: &'static str,
    /// The height of the bare solid, under any snow, in metres.
    pub height: f64,
    pub material: String,
    pub snow: f64,
}

pub fn sound(input: &Input, place: DVec2) -> Result<Sounding> {
    let disk = Disk::default();
    let mut recipe = Recipe::assemble(input, None, &[], &disk)?;
    // This is how a view's eye is found, so a wrong one must not be in the way. The rest change no surface.
    for key in ["views", "scatter", "sprites"] {
        recipe.root.remove(key);
    }
    let (level, column) = recipe.lower(&disk, |spec| {
        let path = input.path().display();
        let Subject::Terrain(spec) = spec.subject else {
            bail!("{path} is a model, which has no columns; name a level's recipe")
        };
        let column =
            spec.draft.column_at(place).map_err(|error| anyhow!("{path}: --at {error}"))?;
        Ok((world::around(*spec, column, &Memory::default())?, column))
    })?;
    Ok(sound_column(&level, column))
}

pub fn sound_column(level: &Level, column: IVec2) -> Sounding {
    let millimetres = |metres: f64| (metres * 1e3).round() / 1e3;
    let kind = |is_floor: bool| if is_floor { "floor" } else { "ceiling" };
    let surface = |layer: mesh::ColumnSurface| SoundedSurface {
        kind: kind(layer.is_floor),
        height: millimetres(layer.height),
        material: layer.material.of(&level.materials).name.clone(),
        snow: millimetres(layer.snow.into()),
    };
    let place = level.terrain.lattice.place(column);
    let mut surfaces: Vec<_> = mesh::sounding(level, column).into_iter().map(surface).collect();
    if let Some((ground, (number, height))) =
        level.terrain.ground.as_ref().and_then(|ground| Some((ground, ground.flood_at(place)?)))
    {
        let water = &ground.waters[number];
        let material = water.material.of(&level.materials).name.clone();
        let kind = if water.is_frozen { "floor" } else { "water" };
        surfaces.push(SoundedSurface {
            kind,
            height: millimetres(height.into()),
            material,
            snow: 0.0,
        });
    }
    for structure in &level.structures {
        // Snow belongs to a floor that lies right under it, and not to what its lip hangs over.
        let mut snow_top = None;
        for found in structure.surfaces(place) {
            let height = f64::from(found.position.y);
            if found.material == MaterialId::SNOW && found.snow > 0.0 {
                snow_top = (found.normal.y > 0.0).then(|| snow_top.unwrap_or((height, found.snow)));
                continue;
            }
            let snow = snow_top.take().filter(|&(top, depth)| {
                found.normal.y > 0.0 && top - height < STEEPEST_SNOW * f64::from(depth)
            });
            let is_authored = matches!(structure.body, StructureBody::Authored(_));
            surfaces.push(SoundedSurface {
                kind: kind(found.normal.y > 0.0),
                height: millimetres(height),
                material: if is_authored {
                    &structure.name
                } else {
                    &found.material.of(&level.materials).name
                }
                .clone(),
                snow: snow.map_or(0.0, |(top, _)| millimetres(top - height)),
            });
        }
    }
    surfaces.sort_by(|a, b| b.height.total_cmp(&a.height));
    Sounding {
        name: level.name.clone(),
        at: (level.origin + place).to_array().map(millimetres),
        surfaces,
    }
}
