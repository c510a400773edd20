//! The `materials` section.

use super::Files;
use super::tiling::{self, TextureKey};
use crate::base::geometry::{Material, MaterialId, MaterialKind};
use crate::base::syntax::values::{Color, Fraction, NotNegative, Positive};
use crate::base::syntax::{Cursor, nearest};
use crate::terrain::level::built_in_materials;
use crate::terrain::patterns::Pattern;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;

/// As many as a `MaterialId` can name.
const MAX_MATERIALS: usize = 256;
/// The least `texture_size`, in metres.
const SMALLEST_REPEAT: f64 = 0.001;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MaterialKeys {
    /// `"#rrggbb"`, in sRGB.
    color: Option<Color>,
    /// 0 is a mirror finish and 1 is matte.
    roughness: Option<Fraction>,
    /// How light meets it. Default `diffuse`.
    kind: Option<MaterialKind>,
    /// The index of refraction, 1 or more. Default 1.5; ice has 1.31.
    ior: Option<Positive>,
    /// Makes it a tiling material: a built-in pattern in its `color`, or pictures of your own.
    texture: Option<TextureKey>,
    /// Metres a repeat. Default: the pattern's own, or 4.
    texture_size: Option<Positive>,
    /// A factor on the snow that lies on it; 0 keeps it bare. Default 1.
    snow: Option<NotNegative>,
}

pub struct Materials {
    /// Indexed by `MaterialId`.
    pub list: Vec<Material>,
    /// Each one's factor on snow. Empty if they are all 1.
    pub snow: Vec<f32>,
    /// The built-in pattern of each that has one.
    pub patterns: Vec<(Pattern, MaterialId)>,
}

/// `water` is among them only if it is given or the level `has_water`, so that no weight map has an idle channel.
pub fn lower(
    at: &Cursor,
    given: BTreeMap<String, MaterialKeys>,
    has_water: bool,
    files: &dyn Files,
) -> Result<Materials> {
    let mut patterns = Vec::new();
    let mut snow = [1.0; MAX_MATERIALS];
    let mut materials = built_in_materials();
    let plain = materials[usize::from(MaterialId::ROCK.0)].clone();
    let water = Material::water();
    let unchanged = (has_water && !given.contains_key(&water.name))
        .then(|| (water.name.clone(), MaterialKeys::default()));
    for (name, keys) in given.into_iter().chain(unchanged) {
        let own = at.key(&name);
        let index =
            materials.iter().position(|material| material.name == name).unwrap_or(materials.len());
        if index == MAX_MATERIALS {
            return Err(at.error(format_args!(
                "may hold {MAX_MATERIALS} materials, the built-in ones included; merge some"
            )));
        } else if keys.ior.is_some_and(|ior| ior.0 < 1.0) {
            return Err(own.key("ior").error("must be 1 or more"));
        } else if index == materials.len() {
            let start = if name == water.name { &water } else { &plain };
            materials.push(Material { name, ..start.clone() });
        }
        let material = &mut materials[index];
        if let Some(kind) = keys.kind {
            material.kind = kind;
            material.roughness = match kind {
                MaterialKind::Diffuse | MaterialKind::Absorbing => plain.roughness,
                MaterialKind::Reflective | MaterialKind::Refractive => Material::POLISHED,
            };
        }
        material.color = keys.color.map_or(material.color, |color| color.0);
        material.roughness =
            keys.roughness.map_or(material.roughness, |roughness| roughness.0 as f32);
        material.ior = keys.ior.map_or(material.ior, |ior| ior.0 as f32);
        snow[index] = keys.snow.map_or(1.0, |factor| factor.0 as f32);
        match (keys.texture, keys.texture_size.map(|size| size.0)) {
            (_, Some(size)) if size < SMALLEST_REPEAT => {
                return Err(own
                    .key("texture_size")
                    .error(format_args!("must be {SMALLEST_REPEAT} or more")));
            }
            (Some(texture), size) => {
                let pattern = tiling::apply(&own, texture, size, material, files)?;
                patterns.extend(pattern.map(|pattern| (pattern, MaterialId(index as u8))));
            }
            (None, Some(_)) => {
                return Err(own
                    .key("texture_size")
                    .error("sizes a `texture`, but there is none; add one"));
            }
            (None, None) => {}
        }
    }
    let count = if snow == [1.0; MAX_MATERIALS] { 0 } else { materials.len() };
    Ok(Materials { list: materials, snow: snow[..count].into(), patterns })
}

/// The material that a key names.
pub fn find(at: &Cursor, name: &str, materials: &[Material]) -> Result<MaterialId> {
    let index = materials.iter().position(|material| material.name == name);
    index.map(|index| MaterialId(index as u8)).ok_or_else(|| {
        let nearest = nearest(name, materials.iter().map(|material| material.name.as_str()))
            .unwrap_or_default();
        at.error(format_args!(
            "is {name:?}, which is not in `materials`; add it there, or use {nearest:?}"
        ))
    })
}
