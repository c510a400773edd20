//! The top-level `model`.

use super::materials::{self, MaterialKeys};
use super::outputs::sprites::{self, SpriteKeys};
use super::{Files, Recipe, read_model, read_model_files};
use crate::base::geometry::MaterialId;
use crate::base::geometry::model::Model;
use crate::base::math::Seed;
use crate::base::syntax::values::{FilePath, Positive};
use crate::base::syntax::{Cursor, Value};
use crate::spec::{Authored, Spec, Subject};
use crate::terrain::snow::cap::{self, CapKeys, CapValue};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::{Arc, OnceLock};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModelKeys {
    /// A glTF file, relative to the file that names it.
    #[serde(rename = "path")]
    _path: Option<FilePath>,
    /// Names of nodes to leave out, with their children.
    hide: Option<Vec<String>>,
    /// One factor, applied first. Default 1.
    scale: Option<Positive>,
    /// Snow on the model: `true`, a depth, or its keys. The model is then also written with its snow.
    snow: Option<CapValue>,
}

impl ModelKeys {
    pub fn lower(
        self,
        recipe: &Recipe,
        files: &dyn Files,
        seed: Seed,
        sprites: Option<SpriteKeys>,
        snow_keys: Option<MaterialKeys>,
    ) -> Result<Spec> {
        let (name, at) = (recipe.name.as_str(), &Cursor::root(&recipe.root));
        let has = |key: &Cursor| key.node().is_some();
        if let Some(terrain) =
            [at.key("heightmap").key("path"), at.key("volume")].into_iter().find(has)
        {
            return Err(terrain.error(
                "cannot go with `model`; to put a model in a level, use it as a shape in `volume`",
            ));
        }
        let own = at.key("model");
        let snow = self.snow.as_ref().and_then(CapKeys::of);
        let mesh = at.key("mesh").node().map(|node| &node.value);
        let is_written = snow.is_some() && !matches!(mesh, Some(Value::Bool(false)));
        if sprites.is_none() && !is_written {
            return Err(at.key("sprites").error("is off, and a `model` has no other output but its mesh with `model.snow`; remove this key"));
        }
        // Shared defaults may hold these for the levels in the same batch.
        let is_mesh_used = snow.is_some() && matches!(mesh, Some(Value::Bool(_)));
        let unused = [
            "heightmap",
            "snow",
            "materials",
            "mesh",
            "maps",
            "scatter",
            "views",
            "water",
            "play_area",
            "roads",
            "tracks",
            "structures",
            "engines",
        ]
        .into_iter();
        let is_used = |key| {
            (key == "mesh" && is_mesh_used)
                || (key == "materials" && snow.is_some() && snow_keys.is_some())
        };
        let unused = unused.filter(|&key| has(&at.key(key)) && !is_used(key));
        let warning = |key| match key {
            "snow" => "`snow` does nothing to a `model`; to put snow on it, set model.snow".into(),
            _ => format!(
                "`{key}` does nothing to a `model`, which is drawn as it is; for that, use it as a shape in `volume`"
            ),
        };
        let mut warnings: Vec<String> = unused.map(warning).collect();

        let mut bare = read_model(&own, files, |asset, beside| asset.model(Some(beside)))?;
        bare.take_colliders();
        hide(&mut bare, &self.hide.unwrap_or_default(), &own.key("hide"))?;
        if let Some(Positive(factor)) = self.scale.filter(|factor| factor.0 != 1.0) {
            bare.scale(name, factor as f32);
        }
        if !(1e-9..1e9).contains(&bare.pose(None).mesh.bounds().size().max_element()) {
            return Err(own.error(
                "leaves nothing to draw, or something over 1e9 across; check `hide` and `scale`",
            ));
        }
        let snow = snow
            .map(|keys| keys.lower(&own.key("snow"), &bare, seed, &mut warnings))
            .transpose()?;
        let given = snow_keys.map(|keys| (cap::MATERIAL.into(), keys)).into_iter().collect();
        let given = MaterialId::SNOW
            .of(&materials::lower(&at.key("materials"), given, false, files)?.list)
            .clone();
        if has(&at.key("materials").key(cap::MATERIAL).key("texture")) {
            warnings.push(
                "the snow on a `model` takes only the colour and roughness of materials.snow"
                    .into(),
            );
        }
        let mut snow_material = given.on_models();
        for (name, at) in sprites.iter().flat_map(|keys| keys.masked(&at.key("sprites"))) {
            let is_snow = snow.is_some() && name == cap::MATERIAL;
            snow_material.is_masked |= is_snow;
            if !bare.mask(&name) && !is_snow {
                return Err(unknown(&at, &name, &bare));
            }
        }
        // Keys that many models share may name what this one lacks.
        let file = own.key("path").place().source;
        for (item, at) in
            snow.iter().flat_map(|snow| &snow.bare).zip(own.key("snow").key("bare").items())
        {
            let source = at.place().source;
            let is_shared = recipe.is_in_batch || (source.is_file && !Arc::ptr_eq(&source, &file));
            if let Some(name) = item.missing_from(&bare).filter(|_| !is_shared) {
                return Err(unknown(&at, name, &bare));
            }
        }
        let longest = || bare.pose(None).mesh.bounds().size().max_element();
        let moving = sprites::Subject {
            most_snow: snow.as_ref().map(|snow| longest() / f64::from(snow.cap.depth)),
            animations: &bare.animations,
        };
        let sprites =
            sprites.map(|keys| keys.lower(&at.key("sprites"), files, &moving)).transpose()?;
        let source = is_written.then(|| read_model_files(&own, files)).transpose()?;
        let model = Authored { bare, snow, snow_material, source, snowy: OnceLock::new() };
        Ok(Spec { name: name.into(), subject: Subject::Model(model.into()), sprites, warnings })
    }
}

fn unknown(at: &Cursor, name: &str, model: &Model) -> anyhow::Error {
    at.error(format_args!(
        "is {name:?}, which is no material or node of the model; it has {:?}",
        model.names()
    ))
}

fn hide(model: &mut Model, names: &[String], at: &Cursor) -> Result<()> {
    for (name, at) in names.iter().zip(at.items()) {
        let family = model.family(name);
        if family.is_empty() {
            let known: Vec<_> = model.scene.iter().map(|&node| model.node_name(node)).collect();
            return Err(at.error(format_args!(
                "is {name:?}, which is no node of the model; it has {known:?}"
            )));
        }
        family.into_iter().for_each(|node| model.nodes[node].mesh = None);
    }
    Ok(())
}
