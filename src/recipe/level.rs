//! The top level of a recipe.

use super::ground::heightmap::HeightmapKeys;
use super::ground::raster_file::MapTarget;
use super::ground::roads::{self, RoadKeys, RoadSite};
use super::ground::scope::ReadScope;
use super::ground::{cliffs, colormap, splat};
use super::materials::{self, MaterialKeys, Materials};
use super::model::ModelKeys;
use super::outputs::budgets::Budgets;
use super::outputs::engines::{self, EngineKey};
use super::outputs::maps::MapKeys;
use super::outputs::mesh::MeshKeys;
use super::outputs::play_area::PlayAreaKeys;
use super::outputs::sprites::{self, SpriteKeys};
use super::outputs::views::{self, ViewKeys};
use super::snow::SnowKeys;
use super::structures::{self, StructureKeys};
use super::tracks::{self, TrackKeys};
use super::volume::{self, CheckedVolume, EditKeys, Surroundings};
use super::water::{self, WaterKeys};
use super::{Files, Recipe, scatter};
use crate::base::geometry::MaterialId;
use crate::base::math::Seed;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{BoolOr, Deferred, FileKeys, Integer, ListOr, PathOr};
use crate::export::manifest::VERSION;
use crate::scatter::StepKeys;
use crate::spec::{LevelSpec, Spec, Subject};
use crate::terrain::field::Terrain;
use crate::terrain::level::Level;
use crate::terrain::snow::Snow;
use anyhow::Result;
use glam::{DVec2, DVec3};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Bytes. A larger heightmap is read before the snow map, and not beside it, so that one is held at a time.
const LARGE_FILE: u64 = 64 << 20;

/// A snowbake recipe. A level needs a `heightmap`, a `volume` or a `model`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "snowbake recipe")]
struct RecipeKeys {
    /// Where editors find this schema.
    #[serde(rename = "$schema")]
    _schema: Option<Deferred<String>>,
    /// A recipe whose keys this one starts from. Objects merge key by key; lists and values replace.
    #[serde(rename = "extends")]
    _extends: Option<Deferred<PathOr<FileKeys>>>,
    /// The recipe format: 1.
    #[serde(rename = "version")]
    _version: Option<Deferred<Integer<1, { VERSION as u64 }>>>,
    /// Names the output folder and files. Default: the recipe's file name less `.bake.json`.
    #[serde(rename = "name")]
    _name: Option<Deferred<String>>,
    /// Varies everything random. Default 0.
    seed: Option<Integer<0, { 1 << 53 }>>,
    /// The ground.
    heightmap: Option<PathOr<HeightmapKeys>>,
    /// The snow. Without this key there is none.
    snow: Option<PathOr<SnowKeys>>,
    /// Edits applied in order to the ground, or to empty air; or a file that holds them.
    volume: Option<Deferred<ListOr<Vec<EditKeys>, PathOr<FileKeys>>>>,
    /// Lakes, rivers and the sea, by name.
    water: Option<BTreeMap<String, WaterKeys>>,
    /// Roads, which cut and fill the heightmap before any edit.
    roads: Option<Vec<RoadKeys>>,
    /// Lines of footprints, and the tracks of skis, sledges and tyres. They show only on snow.
    tracks: Option<Vec<TrackKeys>>,
    /// Things that stand on the terrain without being fused into it, by name.
    structures: Option<BTreeMap<String, StructureKeys>>,
    /// A glTF file to draw as sprites and to put snow on, in place of a heightmap and a volume.
    model: Option<PathOr<ModelKeys>>,
    /// Materials by name. `ground`, `rock`, `snow`, `ice` and `water` are built in, and can be changed here.
    materials: Option<BTreeMap<String, MaterialKeys>>,
    /// The glTF meshes. `false` writes none.
    mesh: Option<BoolOr<MeshKeys>>,
    /// The part of the level that is played in. The rest is a coarse backdrop, where nothing collides.
    play_area: Option<PlayAreaKeys>,
    /// Layers of points, by name, each a list of steps. One whose name starts with `_` is not written.
    #[serde(rename = "scatter")]
    _scatter: Option<Deferred<BTreeMap<String, Vec<StepKeys>>>>,
    /// Values that `"$name"` stands for in `volume`, `structures`, `water`, `roads`, `tracks` and `scatter`.
    #[serde(rename = "params")]
    _params: Option<BTreeMap<String, Deferred<Value>>>,
    /// Upper limits, for CI to hold the level to.
    #[serde(rename = "budgets")]
    _budgets: Option<Deferred<Budgets>>,
    /// Pictures from straight above. `false` writes none.
    maps: Option<BoolOr<MapKeys>>,
    /// Sprite sheets and the preview. `false` writes none.
    sprites: Option<BoolOr<SpriteKeys>>,
    /// Perspective pictures, by name.
    views: Option<BTreeMap<String, ViewKeys>>,
    /// Engines to write a scene for.
    engines: Option<Vec<EngineKey>>,
}

impl Recipe {
    /// Checks every key, loads the files and fills the defaults, and then has `build` work on the result.
    ///
    /// A region loads only the tiles around it. If `build` reads a farther tile that cannot be taken by
    /// itself, all of this is done again with every tile.
    pub fn lower<T>(&self, files: &dyn Files, build: impl Fn(Spec) -> Result<T>) -> Result<T> {
        let built = self.lower_within(files, false).and_then(&build);
        if files.check().is_ok() {
            return built;
        }
        let built = self.lower_within(files, true).and_then(build);
        files.check().and(built)
    }

    fn lower_within(&self, files: &dyn Files, is_whole: bool) -> Result<Spec> {
        let at = Cursor::root(&self.root);

        let keys: RecipeKeys = at.decode()?;
        let sprites = BoolOr::unless_off(keys.sprites);
        let seed = Seed::new(keys.seed.map_or(0, |seed| seed.0 as u64));
        if let Some(model) = keys.model {
            let snow = keys.materials.and_then(|mut all| all.remove("snow"));
            return model.keys().lower(self, files, seed, sprites, snow);
        } else if keys.heightmap.is_none() && keys.volume.is_none() {
            return Err(
                at.error("has nothing to bake: give it a `heightmap`, a `volume` or a `model`")
            );
        }
        let mut warnings = Vec::new();
        let mesh = BoolOr::unless_off(keys.mesh);
        let written = mesh.is_some();
        let mesh = mesh.unwrap_or_default();

        let snow = keys.snow.map(PathOr::keys);
        let maps = BoolOr::unless_off(keys.maps).map(MapKeys::lower);
        let roams = ["scatter", "views"].iter().any(|key| at.key(key).node().is_some());
        let scope = ReadScope {
            at: &at,
            mesh: &mesh,
            snow: snow.as_ref(),
            maps: maps.as_ref(),
            has_sprites: sprites.is_some(),
            is_whole: is_whole || roams || mesh.has_floor(),
        };
        let heightmap = || {
            keys.heightmap
                .map(|keys| keys.keys().lower(&at.key("heightmap"), files, &scope, &mut warnings))
        };
        let depths = || snow.as_ref().map_or(Ok(None), |keys| keys.open(&at.key("snow"), files));
        let may_stow = scope.may_stow();
        let is_large =
            at.key("heightmap").file().is_ok_and(|path| files.length(&path) > LARGE_FILE);
        let (heightmap, depths) = if may_stow && is_large {
            (heightmap(), depths())
        } else {
            rayon::join(heightmap, depths)
        };
        let (mut ground, origin, georeference, window) = match heightmap.transpose()? {
            Some(map) => (Some(map.ground), map.origin, map.georeference, map.window),
            None => (None, DVec2::ZERO, None, None),
        };
        let waters = keys.water.unwrap_or_default();
        let Materials { list: mut materials, snow: on_materials, patterns } = materials::lower(
            &at.key("materials"),
            keys.materials.unwrap_or_default(),
            water::needs_material(&at, &waters),
            files,
        )?;
        if let Some(ground) = &mut ground {
            cliffs::lower(&at.key("heightmap").key("cliffs"), ground, seed)?;
            let rock = materials[usize::from(MaterialId::ROCK.0)].tiling.iter_mut();
            rock.zip(&ground.cliffs).for_each(|(tiling, cliffs)| tiling.dip = cliffs.beds.dip);
        }
        for (name, at) in sprites.iter().flat_map(|keys| keys.masked(&at.key("sprites"))) {
            let masked = materials::find(&at, &name, &materials)?;
            materials[usize::from(masked.0)].is_masked = true;
        }
        let (cell_size, floor) = (mesh.cell_size(), mesh.floor());
        let site = RoadSite {
            ground: ground.as_ref(),
            origin,
            cell_size,
            materials: &materials,
            snow: &on_materials,
        };
        let roads =
            roads::lower(&at.key("roads"), keys.roads.unwrap_or_default(), &site, &mut warnings)?;
        let around =
            Surroundings { files, materials: &materials, has_ground: ground.is_some(), seed };
        let offset = DVec3::new(origin.x, 0.0, origin.y);
        let CheckedVolume { volume, thicknesses, .. } =
            volume::lower(&at.key("volume"), &around, offset)?;
        let unbakeable = |error| at.error(format_args!("cannot be baked: {error}"));
        let edits = volume.place(ground.as_ref());
        let mut terrain = Terrain::new(ground, edits, cell_size, floor).map_err(unbakeable)?;
        warnings.extend(thicknesses.warnings(terrain.lattice.cell, "mesh.cell_size"));
        warnings.extend(volume::lost_parts(&terrain.edits, offset));
        let corners = window.map(|rect| terrain.lattice.corners(rect));
        let site =
            MapTarget { terrain: &terrain, georeference: georeference.as_ref(), window: corners };
        let picture = at.key("heightmap").key("colormap");
        let colormap = picture.if_given(|at| colormap::lower(at, files, &site, &mut warnings))?;
        let weights = at.key("heightmap").key("splat");
        let rules = splat::RuleSite { params: at.key("params"), origin, seed };
        let splat = weights
            .if_given(|at| splat::lower(at, files, &site, &rules, &materials, &mut warnings))?;
        if colormap.is_some() && materials[..2].iter().any(|material| material.tiling.is_some()) {
            warnings.push("heightmap.colormap does not show on a material that has a `texture`; remove one of them".into());
        }
        let snow = snow.map(|keys| keys.lower(&at.key("snow"), depths?, &site, &mut warnings));
        // Merged snow keeps off a cleared bed by the rule of its materials.
        let is_plain = on_materials.is_empty() && roads.iter().any(|road| road.is_cleared);
        let on_materials = if is_plain { vec![1.0; materials.len()] } else { on_materials };
        let mut snow = snow.transpose()?.map(|snow| Snow { on_materials, ..snow });
        if may_stow && let Some(Snow { map: Some(map), .. }) = &mut snow {
            map.raster = files.stow(map.raster.clone());
        }
        terrain.splat = splat.unwrap_or_default();
        let cell = terrain.lattice.cell;
        snow.iter().try_for_each(|snow| snow.check_depth(cell)).map_err(unbakeable)?;
        let mut draft = Level {
            name: self.name.clone(),
            origin,
            colormap,
            roads,
            snow,
            mesh: mesh.lower(&at.key("mesh"), written, &terrain, origin)?,
            maps,
            ..Level::plain(terrain, materials, seed, 1)
        };
        let tracks = tracks::lower(&at.key("tracks"), keys.tracks.unwrap_or_default(), &draft)?;
        draft.mesh.play_area =
            keys.play_area.map(|keys| keys.lower(&at, &draft, &mut warnings)).transpose()?;
        if !draft.is_drawn_from_above() {
            draft.mesh.textures = None;
        }
        // Only `textures: false` asks for plain ground without occlusion, which is far quicker to bake.
        draft.mesh.occludes_ground = written
            && (draft.mesh.textures.is_some() || draft.has_tilings() || draft.has_separate_snow());
        let most_snow =
            draft.snow.as_ref().map(|snow| Snow::MAX_CELLS * cell / f64::from(snow.deepest()));
        let moving = sprites::Subject { most_snow, animations: &[] };
        let is_for_godot = engines::lower(&at, &keys.engines.unwrap_or_default(), &mut draft.mesh)?;
        let structures = keys.structures.unwrap_or_default();
        let structures =
            structures::lower(&at.key("structures"), structures, &draft, files, &mut warnings)?;
        let scatter = scatter::lower(&at, &draft, files, georeference.as_ref(), &mut warnings)?;
        let has_colliders = scatter.as_ref().is_some_and(|plan| plan.fits_colliders());
        draft.mesh.collides |=
            has_colliders && written && at.key("mesh").key("collision").node().is_none();
        let has_earthworks = !draft.roads.is_empty()
            || water::has_rivers(&waters)
            || structures.iter().any(|own| own.pad.is_some());
        let ground = draft.terrain.ground.as_ref().filter(|_| has_earthworks);
        let points = |road: Cursor| {
            (road.origin(), road.key("points").items().map(|point| point.origin()).collect())
        };
        let level = LevelSpec {
            is_for_godot,
            structures,
            resampling: ground.and_then(|ground| roads::resampling(ground, cell_size)),
            waters: water::lower(&at, waters, &draft)?,
            tracks,
            views: views::lower(&at.key("views"), keys.views.unwrap_or_default())?,
            scatter,
            window: window.unwrap_or(draft.terrain.lattice.rect),
            draft,
            volume,
            cell_size,
            floor,
            patterns,
            recipe_key: at.origin(),
            snow_key: at.key("snow").origin(),
            road_keys: at.key("roads").items().map(points).collect(),
        };
        let sprites =
            sprites.map(|keys| keys.lower(&at.key("sprites"), files, &moving)).transpose()?;
        Ok(Spec {
            name: self.name.clone(),
            subject: Subject::Terrain(level.into()),
            sprites,
            warnings,
        })
    }
}

/// The keys of volumes, structures, water and roads, as the schema names them.
const TAKE_PARAMS: [&str; 19] = [
    "EditKeys",
    "SphereKeys",
    "BoxKeys",
    "RoundKeys",
    "TorusKeys",
    "TubeKeys",
    "PrismKeys",
    "PlaneKeys",
    "RoughenKeys",
    "RepeatKeys",
    "RoadKeys",
    "ClearedKeys",
    "TrackKeys",
    "StructureKeys",
    "PadKeys",
    "WaterKeys",
    "LakeKeys",
    "SeaKeys",
    "RiverKeys",
];

/// Lets `"$name"` stand for any key or item within a schema.
fn allow_params(schema: &mut Value) {
    let allow = |inner: &mut Value| {
        allow_params(inner);
        let description = inner.as_object_mut().and_then(|keys| keys.shift_remove("description"));
        *inner = json!({ "anyOf": [inner, { "type": "string", "pattern": "^\\$" }] });
        description.into_iter().for_each(|text| inner["description"] = text);
    };
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flatten()
        .for_each(|(_, key)| allow(key));
    schema.get_mut("items").into_iter().for_each(allow);
}

/// The JSON Schema of recipes, in the draft that editors know best.
pub fn schema() -> schemars::Schema {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<RecipeKeys>();
    let definitions =
        schema.get_mut("definitions").and_then(Value::as_object_mut).into_iter().flatten();
    definitions
        .filter(|(name, _)| TAKE_PARAMS.contains(&name.as_str()))
        .for_each(|(_, keys)| allow_params(keys));
    // Any key of a step may hold a parameter instead.
    let definitions =
        schema.get_mut("definitions").and_then(Value::as_object_mut).into_iter().flatten();
    let steps = definitions
        .filter(|(name, _)| name.ends_with("_step"))
        .filter_map(|(_, step)| step.get_mut("properties")?.as_object_mut());
    for (_, key) in steps.flatten() {
        *key = json!({ "description": key["description"], "anyOf": [key, { "type": "string", "pattern": "^(\\$|params\\.)" }] });
    }
    schema
}
