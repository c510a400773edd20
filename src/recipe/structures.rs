//! The `structures` section.

use super::placing::{self, FaceKey, PadKeys};
use super::volume::{self, CheckedVolume, Surroundings};
use super::{Files, materials, read_prop};
use crate::base::geometry::MaterialId;
use crate::base::math::{Bounds, rotation};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{
    BoolOr, Deferred, Edits, FileKeys, Number, PathOr, Positive, Vector, vector,
};
use crate::export::paths::check_structure_names;
use crate::spec::{StructureForm, StructureSpec};
use crate::terrain::field::{Lattice, Placement, Terrain, solid_bounds};
use crate::terrain::level::Level;
use crate::terrain::snow::cap::{CapKeys, CapValue};
use anyhow::Result;
use glam::{DQuat, DVec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

/// The most cells that the surface of a structure's bounds may have.
const MAX_SURFACE_CELLS: f64 = 1e7;
/// By default the longest side has at least this many cells, so that round shapes are round.
const FEWEST_CELLS: f64 = 48.0;
/// Metres. No structure is smaller.
const SMALLEST: f64 = 1e-3;
/// Cells along the side of the blocks that are meshed at a time.
const BLOCK: i32 = 96;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StructureKeys {
    /// Edits that start from air, or a file that holds them.
    volume: Option<Edits>,
    /// In place of `volume`: a glTF file, kept as authored.
    model: Option<PathOr<FileKeys>>,
    /// Where its origin goes: `[x, y, z]`, or `[x, z]` to stand on the ground.
    #[schemars(length(min = 2, max = 3))]
    at: Option<Vec<Number>>,
    /// Turns its +Z towards an azimuth, a compass point, an `[x, z]`, or the structure or road of that name.
    face: Option<FaceKey>,
    /// Levels the ground under its base. Default: if it is on the ground, and its base would hang in the air.
    pad: Option<BoolOr<PadKeys>>,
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

pub fn lower(
    at: &Cursor,
    given: BTreeMap<String, StructureKeys>,
    level: &Level,
    files: &dyn Files,
    warnings: &mut Vec<String>,
) -> Result<Vec<StructureSpec>> {
    check_structure_names(given.keys())
        .map_err(|(name, error)| at.key(name).error(format_args!("{error}; rename it")))?;
    let faces: Vec<_> = given.values().map(|keys| keys.face.clone()).collect();
    let lower = |(name, keys): (String, StructureKeys)| {
        let at = at.key(&name);
        let (position, on_ground) =
            placing::position(&at, keys.at.as_deref(), keys.on_ground, level)?;
        let (form, bounds) = keys.form(&at, &name, level, files, warnings)?;
        let snow = keys.snow.as_ref().and_then(CapKeys::of);
        let bare = snow.unwrap_or_default().check(&at.key("snow"))?;
        let turn = rotation(keys.rotate.map_or(DVec3::ZERO, vector));
        let farthest = bounds.min.abs().max(bounds.max.abs());
        let spec = StructureSpec {
            name,
            form,
            rotation: DQuat::from_mat3(&turn).as_quat().normalize(),
            position: position - level.offset(),
            on_ground,
            faces_road: None,
            pad: placing::pad(&at.key("pad"), keys.pad, on_ground, level)?,
            radius: farthest.length(),
            spread: if turn.y_axis == DVec3::Y {
                farthest.xz().length()
            } else {
                farthest.length()
            },
            snow: keys.snow.clone(),
            bare,
            key: at.origin(),
            snow_key: at.key("snow").origin(),
        };
        check_place(&spec, bounds.size().max_element(), level, warnings)?;
        Ok(spec)
    };
    let mut structures = given.into_iter().map(lower).collect::<Result<Vec<_>>>()?;
    for (number, key) in faces.into_iter().enumerate() {
        let at = at.key(&structures[number].name).key("face");
        key.map_or(Ok(()), |key| placing::face(&at, key, number, &mut structures, level))?;
    }
    Ok(structures)
}

/// Refuses a structure whose faces 32-bit positions cannot hold, and warns of one that is off the level.
fn check_place(
    spec: &StructureSpec,
    longest: f64,
    level: &Level,
    warnings: &mut Vec<String>,
) -> Result<()> {
    let lattice = &level.terrain.lattice;
    let farthest = spec.position.abs().max_element();
    let steps = f64::from(Lattice::MAX_INDEX);
    if farthest > steps * lattice.cell {
        return Err(spec.key.error(format_args!(
            "stands {farthest:.0} m from the level's origin, too far for 32-bit positions with cells of {} m; check its `at`",
            lattice.cell as f32
        )));
    } else if longest < SMALLEST.max(farthest / steps) {
        return Err(spec.key.error(format_args!("is {longest:.1e} m across, too small for 32-bit positions where it stands; check its `scale`")));
    }
    let [min, max] = lattice.corners(lattice.rect);
    let place = spec.position.xz();
    if let Err(fault) = level.column_at(level.origin + place)
        && level.terrain.ground.is_some()
        && place.distance(place.clamp(min, max)) > spec.radius
    {
        warnings.push(format!("{} {fault}. Nothing is under it there", spec.key.path));
    }
    Ok(())
}

impl StructureKeys {
    /// What it is, and its bounds in its own frame.
    fn form(
        &self,
        at: &Cursor,
        name: &str,
        level: &Level,
        files: &dyn Files,
        warnings: &mut Vec<String>,
    ) -> Result<(StructureForm, Bounds)> {
        let scale = self.scale.map_or(1.0, |scale| scale.0);
        let Level { materials, seed, .. } = level;
        let material = self.material.as_ref();
        let material = material
            .map(|name| materials::find(&at.key("material"), name, materials))
            .transpose()?;
        match (&self.volume, &self.model) {
            (Some(_), None) => {
                let around = Surroundings { files, materials, has_ground: false, seed: *seed };
                let placement = Placement { scale, ..Placement::IDENTITY };
                let material = material.unwrap_or(MaterialId::ROCK);
                let mut checked =
                    volume::lower_in(&at.key("volume"), &around, placement, material)?;
                let cell = self.cell(at, &checked)?;
                checked.volume.placement.position = StructureForm::SHIFT * cell.unwrap_or(0.0);
                let own = own_level(at, &checked, cell, level, warnings)?;
                let bounds = own.terrain.bounds;
                Ok((StructureForm::Volume(own.into()), bounds))
            }
            (None, Some(_)) if self.cell_size.is_some() => Err(at
                .key("cell_size")
                .error("meshes a `volume`, and a `model` is kept as it is; remove it")),
            (None, Some(_)) => {
                let file = at.key("model");
                let prop = read_prop(&file, files, name.into(), scale)?;
                let at_rest = prop.model.pose(None).mesh;
                let bounds = at_rest.bounds();
                if !(1e-6..1e9).contains(&bounds.size().max_element()) {
                    return Err(file.error(
                        "leaves nothing to draw, or something over 1e9 across; check `scale`",
                    ));
                }
                let repainted = material.map(|id| StructureForm::Repainted(at_rest, id));
                Ok((repainted.unwrap_or_else(|| StructureForm::Authored(prop.into())), bounds))
            }
            _ => Err(at.error("must have exactly one of `volume` and `model`")),
        }
    }

    /// `None` for a volume that is empty or has no end.
    fn cell(&self, at: &Cursor, checked: &CheckedVolume) -> Result<Option<f64>> {
        let bounds = solid_bounds(&checked.volume.place(None), Bounds::EMPTY, &Bounds::EVERYTHING);
        let is_sound = !bounds.is_empty() && bounds.size().is_finite();
        let cell = self.cell_size.map(|cell| cell.0).or(is_sound.then(|| {
            let by_parts =
                (checked.thicknesses.least() / 3.0).min(bounds.size().max_element() / FEWEST_CELLS);
            // Each riser of a stair needs a cell, though its steps may be thick.
            (checked.least_step / 1.5).clamp(by_parts / 3.0, by_parts)
        }));
        let key = at.key("cell_size");
        if let Some(cell) =
            cell.filter(|&cell| is_sound && surface_cells(&bounds, cell) > MAX_SURFACE_CELLS)
        {
            let DVec3 { x, y, z } = bounds.size();
            let enough = cell * (surface_cells(&bounds, cell) / MAX_SURFACE_CELLS).sqrt();
            return Err(at.error(format_args!(
                "is {x:.1} x {y:.1} x {z:.1} m, too large for cells of {} m; set {} to {:.3} or more, or divide it into several structures",
                cell as f32, key.path(), enough * 1.01 + 0.0005
            )));
        }
        Ok(cell)
    }
}

/// About how many cells of this size the surface of a solid within `bounds` has.
fn surface_cells(bounds: &Bounds, cell: f64) -> f64 {
    let size = bounds.size() / cell;
    2.0 * size.dot(size.yzx())
}

/// A level that holds just a structure's volume.
fn own_level(
    at: &Cursor,
    checked: &CheckedVolume,
    cell: Option<f64>,
    level: &Level,
    warnings: &mut Vec<String>,
) -> Result<Level> {
    let key = at.key("cell_size");
    let terrain = Terrain::new(None, checked.volume.place(None), cell, None).map_err(|error| {
        at.error(format_args!(
            "cannot be meshed: {}",
            error.to_string().replace("mesh.cell_size", key.path())
        ))
    })?;
    warnings.extend(checked.thicknesses.warnings(terrain.lattice.cell, key.path()));
    warnings.extend(volume::lost_parts(&terrain.edits, DVec3::ZERO));
    let mut own = Level::plain(terrain, Vec::new(), level.seed, BLOCK);
    own.mesh.sharp = level.mesh.sharp;
    Ok(own)
}
