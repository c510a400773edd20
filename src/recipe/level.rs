//! The top level of a recipe.

use super::heightmap::HeightmapKeys;
use super::maps::MapKeys;
use super::mesh::MeshKeys;
use super::snow::SnowKeys;
use super::sprites::SpriteKeys;
use super::syntax::Cursor;
use super::values::{BoolOr, FileKeys, Later, ListOr, PathOr, Whole};
use super::volume::{self, EditKeys};
use super::{Files, Recipe};
use crate::field::Terrain;
use crate::formats::manifest::VERSION;
use crate::level::{Level, built_in_materials};
use crate::math::Key;
use anyhow::Result;
use glam::DVec2;
use schemars::JsonSchema;
use serde::Deserialize;

/// A snowbake recipe. A level needs a `heightmap` or a `volume`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RecipeKeys {
    /// The recipe format: 1.
    #[serde(rename = "version")]
    _version: Option<Later<Whole<1, { VERSION as u64 }>>>,
    /// Names the output folder and files. Default: the recipe's file name less `.bake.json`.
    #[serde(rename = "name")]
    _name: Option<Later<String>>,
    /// Varies everything random. Default 0.
    seed: Option<Whole<0, { 1 << 53 }>>,
    /// The ground.
    heightmap: Option<PathOr<HeightmapKeys>>,
    /// The snow. Without this key there is none.
    snow: Option<PathOr<SnowKeys>>,
    /// Edits applied in order to the ground, or to empty air; or a file that holds them.
    volume: Option<Later<ListOr<Vec<EditKeys>, PathOr<FileKeys>>>>,
    /// The glTF meshes. `false` writes none.
    mesh: Option<BoolOr<MeshKeys>>,
    /// Pictures from straight above. `false` writes none.
    maps: Option<BoolOr<MapKeys>>,
    /// Sprite sheets and the preview. `false` writes none.
    sprites: Option<BoolOr<SpriteKeys>>,
}

impl Recipe {
    /// Checks every key, loads the files and fills the defaults.
    pub fn lower(&self, files: &dyn Files) -> Result<Level> {
        let at = Cursor::root(&self.root);
        check_version(&at.key("version"))?;
        let keys: RecipeKeys = at.decode()?;
        if keys.heightmap.is_none() && keys.volume.is_none() {
            return Err(at.error("has nothing to bake: give it a `heightmap` or a `volume`"));
        }
        let mut warnings = Vec::new();
        let seed = Key::new(keys.seed.map_or(0, |seed| seed.0 as u64));
        let mesh = BoolOr::unless_off(keys.mesh);
        let (written, mesh) = (mesh.is_some(), mesh.unwrap_or_default());

        let heightmap = keys
            .heightmap
            .map(|keys| keys.keys().lower(&at.key("heightmap"), files, &mut warnings));
        let (ground, origin) = heightmap.transpose()?.unzip();
        let origin = origin.unwrap_or(DVec2::ZERO);
        let edits = volume::lower(&at.key("volume"), origin)?;
        let unbakeable = |error| at.error(format_args!("cannot be baked: {error}"));
        let mut terrain =
            Terrain::new(ground, edits, mesh.cell_size(), mesh.floor()).map_err(unbakeable)?;
        if let Some(snow) = keys.snow {
            let snow = snow.keys().lower(&at.key("snow"), files, &terrain)?;
            terrain = terrain.with_snow(snow).map_err(unbakeable)?;
        }
        Ok(Level {
            name: self.name.clone(),
            origin,
            seed,
            materials: built_in_materials(),
            mesh: mesh.lower(&at.key("mesh"), written)?,
            maps: BoolOr::unless_off(keys.maps).map(MapKeys::lower),
            sprites: BoolOr::unless_off(keys.sprites)
                .map(|keys| keys.lower(&at.key("sprites")))
                .transpose()?,
            terrain,
            warnings,
        })
    }
}

/// Comes before the other keys, which a newer format may have changed.
fn check_version(at: &Cursor) -> Result<()> {
    match at.node().map(|_| at.decode::<Whole<1, { u32::MAX as u64 }>>()).transpose()? {
        Some(Whole(version)) if version > VERSION as usize => Err(at.error(format_args!(
            "is {version}, but this snowbake reads recipes up to version {VERSION}; upgrade it"
        ))),
        _ => Ok(()),
    }
}
