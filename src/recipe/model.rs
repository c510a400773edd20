//! The top-level `model`.

use super::outputs::sprites::{self, SpriteKeys};
use super::{Files, read_model, read_model_files};
use crate::base::geometry::model::Model;
use crate::base::math::Seed;
use crate::base::syntax::values::{FilePath, Positive};
use crate::base::syntax::{Cursor, Value};
use crate::spec::{Authored, Spec, Subject};
use crate::terrain::snow::cap::{self, CapKeys, CapValue};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::OnceLock;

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
    /// `at` is the recipe's root.
    pub fn lower(
        self,
        name: &str,
        at: &Cursor,
        files: &dyn Files,
        seed: Seed,
        sprites: Option<SpriteKeys>,
    ) -> Result<Spec> {
        let has = |key: &Cursor| key.node().is_some();
        if let Some(terrain) =
            [at.key("heightmap").key("path"), at.key("volume")].into_iter().find(has)
        {
            return Err(terrain.error(
                "cannot go with `model`; to put a model in a level, use it as a shape in `volume`",
            ));
        }
        let own = at.key("model");
        let snow = self.snow.and_then(CapKeys::of);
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
            "roads",
            "tracks",
            "structures",
            "engines",
        ]
        .into_iter();
        let unused = unused.filter(|&key| has(&at.key(key)) && !(key == "mesh" && is_mesh_used));
        let warning = |key| match key {
            "snow" => "`snow` does nothing to a `model`; to put snow on it, set model.snow".into(),
            _ => format!(
                "`{key}` does nothing to a `model`, which is drawn as it is; for that, use it as a shape in `volume`"
            ),
        };
        let mut warnings: Vec<String> = unused.map(warning).collect();

        let mut bare = read_model(&own, files, |asset, beside| asset.model(Some(beside)))?;
        hide(&mut bare, &self.hide.unwrap_or_default(), &own.key("hide"))?;
        if let Some(Positive(factor)) = self.scale.filter(|factor| factor.0 != 1.0) {
            bare.scale(name, factor as f32);
        }
        if !(1e-9..1e9).contains(&bare.pose(None).mesh.bounds().size().max_element()) {
            return Err(own.error(
                "leaves nothing to draw, or something over 1e9 across; check `hide` and `scale`",
            ));
        }
        let mut snow = snow
            .map(|keys| keys.lower(&own.key("snow"), &bare, seed, &mut warnings))
            .transpose()?;
        for (name, at) in sprites.iter().flat_map(|keys| keys.masked(&at.key("sprites"))) {
            let snow =
                snow.as_mut().filter(|_| name == cap::MATERIAL).map(|snow| snow.is_masked = true);
            if !bare.mask(&name) && snow.is_none() {
                let materials = bare.materials.iter().map(|pbr| pbr.material.name.clone());
                let known: Vec<_> =
                    materials.filter(|name| !name.is_empty()).chain(node_names(&bare)).collect();
                return Err(at.error(format_args!(
                    "is {name:?}, which is no material or node of the model; it has {known:?}"
                )));
            }
        }
        let longest = || bare.pose(None).mesh.bounds().size().max_element();
        let moving = sprites::Subject {
            most_snow: snow.map(|snow| longest() / f64::from(snow.depth)),
            animations: &bare.animations,
        };
        let sprites =
            sprites.map(|keys| keys.lower(&at.key("sprites"), files, &moving)).transpose()?;
        let source = is_written.then(|| read_model_files(&own, files)).transpose()?;
        let model = Authored { bare, snow, source, snowy: OnceLock::new() };
        Ok(Spec { name: name.into(), subject: Subject::Model(model.into()), sprites, warnings })
    }
}

fn node_names(model: &Model) -> Vec<String> {
    model.scene.iter().map(|&node| model.node_name(node)).collect()
}

fn hide(model: &mut Model, names: &[String], at: &Cursor) -> Result<()> {
    for (name, at) in names.iter().zip(at.items()) {
        let family = model.family(name);
        if family.is_empty() {
            let known = node_names(model);
            return Err(at.error(format_args!(
                "is {name:?}, which is no node of the model; it has {known:?}"
            )));
        }
        family.into_iter().for_each(|node| model.nodes[node].mesh = None);
    }
    Ok(())
}
