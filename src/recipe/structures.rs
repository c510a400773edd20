//! The `structures` section.

use super::volume::{self, Surroundings};
use super::{Cache, Files, cache, materials, read_model, read_model_files};
use crate::base::geometry::{MaterialId, Mesh};
use crate::base::math::{Bounds, Key, rotation};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Deferred, Edits, FileKeys, PathOr, Positive, Vector, vector};
use crate::export::paths::check_structure_names;
use crate::terrain::field::{Terrain, solid_bounds};
use crate::terrain::level::{Body, Level, MeshSettings, Structure};
use crate::terrain::snow::cap::{CapKeys, CapSettings, CapValue};
use crate::terrain::snow::fallen_at;
use crate::world::structures;
use anyhow::Result;
use glam::{DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most cells that the surface of a structure's bounds may have.
const MAX_SURFACE_CELLS: f64 = 1e7;
/// By default the longest side has at least this many cells, so that round shapes are round.
const FEWEST_CELLS: f64 = 48.0;
/// Cells along the side of the blocks that are meshed at a time.
const BLOCK: i32 = 96;
/// The level's snow is put on a structure up to this share of its longest side, and down to this one.
const SNOW_SHARES: [f64; 2] = [0.002, 0.25];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StructureKeys {
    /// Edits that start from air, or a file that holds them.
    volume: Option<Edits>,
    /// In place of `volume`: a glTF file, kept as authored.
    model: Option<PathOr<FileKeys>>,
    /// Where its origin goes.
    at: Option<Vector>,
    /// Degrees about X, then Y, then Z.
    rotate: Option<Vector>,
    /// One factor, applied first. Default 1.
    scale: Option<Positive>,
    /// Count Y from the heightmap under its origin. Default `false`.
    on_ground: Option<bool>,
    /// That of a volume's edits that name none, `rock` by default. It replaces a model's own.
    material: Option<String>,
    /// For a volume: its lattice spacing in metres. Default: a third of its thinnest part.
    cell_size: Option<Positive>,
    /// As on a model, in metres. Default: the depth of the level's snow there.
    snow: Option<CapValue>,
    /// Values for `"$name"` in its volume, over the recipe's own.
    #[serde(rename = "params")]
    _params: Option<BTreeMap<String, Deferred<Value>>>,
}

/// A structure that is checked, and has yet to be meshed.
enum Plan {
    Volume(Box<Level>),
    Ready(Body, Mesh),
}

/// Meshes the structures, and shelters the level's ground.
pub fn lower(
    at: &Cursor,
    given: BTreeMap<String, StructureKeys>,
    level: &mut Level,
    files: &dyn Files,
    cache: &dyn Cache,
    warnings: &mut Vec<String>,
) -> Result<()> {
    check_structure_names(given.keys())
        .map_err(|(name, error)| at.key(name).error(format_args!("{error}; rename it")))?;
    // All are checked before any is meshed.
    let plans =
        given.iter().map(|(name, keys)| keys.plan(&at.key(name), name, level, files, warnings));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    let build = |((name, keys), plan): ((&String, &StructureKeys), Plan)| {
        let mut warnings = Vec::new();
        let structure = keys.build(&at.key(name), name, plan, level, cache, &mut warnings)?;
        Ok((structures::shelter(&structure, &level.terrain), structure, warnings))
    };
    let planned: Vec<_> = given.iter().zip(plans).collect();
    for (shelter, structure, own) in planned
        .into_par_iter()
        .map(build)
        .collect::<Vec<Result<_>>>()
        .into_iter()
        .collect::<Result<Vec<_>>>()?
    {
        level.terrain.shelters.extend(shelter);
        level.structures.push(Arc::new(structure));
        warnings.extend(own);
    }
    Ok(())
}

impl StructureKeys {
    fn plan(
        &self,
        at: &Cursor,
        name: &str,
        level: &Level,
        files: &dyn Files,
        warnings: &mut Vec<String>,
    ) -> Result<Plan> {
        let scale = self.scale.map_or(1.0, |scale| scale.0);
        let material = self
            .material
            .as_ref()
            .map(|name| materials::find(&at.key("material"), name, &level.materials))
            .transpose()?;
        if self.on_ground == Some(true) && level.terrain.ground.is_none() {
            return Err(at
                .key("on_ground")
                .error("needs a heightmap, and the level has none; remove it"));
        }
        match (&self.volume, &self.model) {
            (Some(_), None) => {
                let around = Surroundings {
                    files,
                    materials: &level.materials,
                    ground: None,
                    origin: DVec2::ZERO,
                    seed: level.seed,
                };
                let material = material.unwrap_or(MaterialId::ROCK);
                let placed = |shift| {
                    volume::lower_structure(&at.key("volume"), &around, scale, shift, material)
                };
                let cell = self.cell(at, &placed(DVec3::ZERO)?)?;
                let volume = placed(structures::SHIFT * cell.unwrap_or(0.0))?;
                Ok(Plan::Volume(own_level(at, volume, cell, level, warnings)?.into()))
            }
            (None, Some(_)) if self.cell_size.is_some() => Err(at
                .key("cell_size")
                .error("meshes a `volume`, and a `model` is kept as it is; remove it")),
            (None, Some(_)) => {
                let file = at.key("model");
                let mut model =
                    read_model(&file, files, |asset, beside| asset.model(Some(beside)))?;
                if scale != 1.0 {
                    model.scale(name, scale as f32);
                }
                let bare = structures::flattened(&model);
                if !(1e-6..1e9).contains(&bare.bounds().size().max_element()) {
                    return Err(file.error(
                        "leaves nothing to draw, or something over 1e9 across; check `scale`",
                    ));
                }
                Ok(match material {
                    Some(id) => {
                        let bare = structures::repainted(bare, id, &level.materials);
                        Plan::Ready(
                            Body::Meshed {
                                lods: vec![(bare.clone(), 0.0); level.mesh.lods],
                                is_solid: false,
                            },
                            bare,
                        )
                    }
                    None => Plan::Ready(
                        Body::Authored {
                            model: model.into(),
                            source: read_model_files(&file, files)?.into(),
                        },
                        bare,
                    ),
                })
            }
            _ => Err(at.error("must have exactly one of `volume` and `model`")),
        }
    }

    /// `None` for a volume that is empty or has no end.
    fn cell(&self, at: &Cursor, volume: &volume::Volume) -> Result<Option<f64>> {
        let bounds = solid_bounds(&volume.edits, Bounds::EMPTY, &Bounds::EVERYTHING);
        let is_sound = !bounds.is_empty() && bounds.size().is_finite();
        let cell = self.cell_size.map(|cell| cell.0).or(is_sound.then(|| {
            let by_parts =
                (volume.thicknesses.least() / 3.0).min(bounds.size().max_element() / FEWEST_CELLS);
            // Each riser of a stair needs a cell, though its steps may be thick.
            (volume.least_step / 1.5).clamp(by_parts / 3.0, by_parts)
        }));
        let key = at.key("cell_size");
        if let Some(cell) = cell.filter(|&cell| {
            is_sound && structures::surface_cells(&bounds, cell) > MAX_SURFACE_CELLS
        }) {
            let DVec3 { x, y, z } = bounds.size();
            let enough =
                cell * (structures::surface_cells(&bounds, cell) / MAX_SURFACE_CELLS).sqrt();
            return Err(at.error(format_args!(
                "is {x:.1} x {y:.1} x {z:.1} m, too large for cells of {} m; set {} to {:.3} or more, or divide it into several structures",
                cell as f32, key.path(), enough * 1.01 + 0.0005
            )));
        }
        Ok(cell)
    }

    fn build(
        &self,
        at: &Cursor,
        name: &str,
        plan: Plan,
        level: &Level,
        cache: &dyn Cache,
        warnings: &mut Vec<String>,
    ) -> Result<Structure> {
        let (body, bare) = match plan {
            Plan::Ready(body, bare) => (body, bare),
            Plan::Volume(own) => {
                let solid = (own.surface_key(), own.key_of(own.terrain.lattice.rect));
                let key = Key::of((solid, own.mesh.sharp, level.mesh.lods));
                let lods = cache::meshes(cache, key, || structures::solid(&own, level.mesh.lods));
                let bare = lods[0].0.clone();
                (Body::Meshed { lods, is_solid: true }, bare)
            }
        };
        if bare.triangles.is_empty() {
            return Err(at.error("has no surface: its solid is thinner than a cell, or all carved away; lower its `cell_size`"));
        }
        let turn = DQuat::from_mat3(&rotation(self.rotate.map_or(DVec3::ZERO, vector)))
            .as_quat()
            .normalize();
        let mut position =
            self.at.map_or(DVec3::ZERO, vector) - DVec3::new(level.origin.x, 0.0, level.origin.y);
        if let (Some(true), Some(ground)) = (self.on_ground, &level.terrain.ground) {
            position.y += f64::from(ground.height_at(position.xz()));
        }
        let middle = position + (turn * bare.bounds().center().as_vec3()).as_dvec3();
        let snow = self.snow_settings(at, &bare, middle, level, warnings)?.map(|settings| {
            // Snow falls in the level's frame. A turn about Y must change nothing, not even by rounding.
            let sky = turn.inverse() * settings.sky;
            let sky = if sky.abs_diff_eq(Vec3::Y, 1e-5) { Vec3::Y } else { sky };
            let settings = CapSettings { sky, ..settings };
            let key = Key::of((
                bare.packed().key(),
                settings,
                MaterialId::SNOW.of(&level.materials).color,
            ));
            let make = || vec![(structures::snow_on(&bare, &settings, &level.materials), 0.0)];
            cache::meshes(cache, key, make).remove(0).0
        });
        Ok(Structure::new(
            name.into(),
            turn,
            position.as_vec3(),
            body,
            [bare, snow.unwrap_or_default()],
        ))
    }

    fn snow_settings(
        &self,
        at: &Cursor,
        bare: &Mesh,
        middle: DVec3,
        level: &Level,
        warnings: &mut Vec<String>,
    ) -> Result<Option<CapSettings>> {
        let [least, most] = SNOW_SHARES.map(|share| share * bare.bounds().size().max_element());
        // Its roofs are taken for open level ground.
        let fallen = level.snow.as_ref().map(|snow| {
            let melted = snow.weather.melt.map_or(0.0, |melt| melt.amount);
            f64::from(fallen_at(snow, middle.xz(), middle.y as f32) - melted)
        });
        let depth = fallen.filter(|&depth| depth > least).map(|depth| depth.min(most));
        let keys = match self.snow {
            Some(own) => CapKeys::of(own),
            None => depth.map(|_| CapKeys::default()),
        };
        let Some(keys) = keys.map(|keys| depth.map_or(keys, |depth| keys.or_depth(depth))) else {
            return Ok(None);
        };
        let faces: Vec<_> = bare.triangles.iter().map(|&corners| bare.corners(corners)).collect();
        keys.lower_for(&at.key("snow"), bare, &faces, level.seed, warnings).map(Some)
    }
}

/// A level that holds just a structure's volume.
fn own_level(
    at: &Cursor,
    volume: volume::Volume,
    cell: Option<f64>,
    level: &Level,
    warnings: &mut Vec<String>,
) -> Result<Level> {
    let key = at.key("cell_size");
    let terrain = Terrain::new(None, volume.edits, cell, None).map_err(|error| {
        at.error(format_args!(
            "cannot be meshed: {}",
            error.to_string().replace("mesh.cell_size", key.path())
        ))
    })?;
    warnings.extend(volume.thicknesses.warnings(terrain.lattice.cell, key.path()));
    warnings.extend(volume::lost_parts(&terrain.edits, DVec2::ZERO));
    Ok(Level {
        name: String::new(),
        origin: DVec2::ZERO,
        seed: level.seed,
        mesh: MeshSettings {
            sharp: level.mesh.sharp,
            ..MeshSettings::full(terrain.lattice.rect, BLOCK)
        },
        terrain,
        snow: None,
        materials: level.materials.clone(),
        colormap: None,
        roads: Vec::new(),
        structures: Vec::new(),
        maps: None,
    })
}
