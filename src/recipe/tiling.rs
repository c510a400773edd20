//! A material's `texture`.

use super::{Files, read_as};
use crate::base::geometry::{Material, Tiling, TilingPicture};
use crate::base::raster::{Mipmap, Raster};
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, FilePath, TextOr};
use crate::export::paths::TextureRole;
use crate::read::picture;
use crate::terrain::level::TextureSettings;
use crate::terrain::patterns::{Drawn, Pattern};
use anyhow::Result;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Metres a repeat of a user's pictures.
const DEFAULT_SIZE: f64 = 4.0;

pub type TextureKey = TextOr<PatternKey, PictureKeys>;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PatternKey {
    /// Bedded and fractured.
    Rock,
    /// Earth with grit and stones.
    Soil,
    /// Settled, with ripples.
    Snow,
    /// Courses of blocks.
    Masonry,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PictureKeys {
    /// A PNG, JPEG or TGA in sRGB. The material's `color`, if it is given, multiplies it.
    color: Option<FilePath>,
    /// In tangent space, with green up.
    normal: Option<FilePath>,
    /// Gray, or in green. The material's `roughness`, if it is given, multiplies it.
    roughness: Option<FilePath>,
}

/// Makes the tilings of a level, which share the pictures that are alike.
pub struct Tilings<'a> {
    files: &'a dyn Files,
    drawn: BTreeMap<Pattern, Drawn>,
    pictures: Vec<Arc<TilingPicture>>,
}

impl<'a> Tilings<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, drawn: BTreeMap::new(), pictures: Vec::new() }
    }

    /// Gives a material its tiling, and the mean colour of that. `at` holds the material's keys.
    pub fn apply(
        &mut self,
        at: &Cursor,
        key: TextureKey,
        size: Option<f64>,
        material: &mut Material,
    ) -> Result<()> {
        let tiling = match key {
            Either::First(key) => self.pattern(key, material.color),
            Either::Second(keys) => {
                let is_given = |key: &str| at.key(key).node().is_some();
                let tint = if keys.color.is_some() && !is_given("color") {
                    Vec3::ONE
                } else {
                    material.color
                };
                if keys.roughness.is_some() && !is_given("roughness") {
                    material.roughness = 1.0;
                }
                self.pictures(&at.key("texture"), &keys, tint)?
            }
        };
        material.color =
            tiling.tint * tiling.color.as_ref().map_or(Vec3::ONE, |color| color.mipmap.mean());
        material.tiling = Some(Tiling { size: size.unwrap_or(tiling.size), ..tiling });
        Ok(())
    }

    fn pattern(&mut self, key: PatternKey, color: Vec3) -> Tiling {
        let pattern = match key {
            PatternKey::Rock => Pattern::Rock,
            PatternKey::Soil => Pattern::Soil,
            PatternKey::Snow => Pattern::Snow,
            PatternKey::Masonry => Pattern::Masonry,
        };
        let drawn = self.drawn.entry(pattern).or_insert_with(|| pattern.draw());
        let pictures = [
            (TextureRole::Color, drawn.colored(color)),
            (TextureRole::Normal, drawn.normal.clone()),
            (TextureRole::Roughness, drawn.roughness.map(|[gray]| [gray; 3])),
        ];
        let [color, normal, roughness] =
            pictures.map(|(role, pixels)| Some(self.share(role, pixels, None)));
        Tiling { size: pattern.size(), tint: Vec3::ONE, color, normal, roughness }
    }

    fn pictures(&mut self, at: &Cursor, keys: &PictureKeys, tint: Vec3) -> Result<Tiling> {
        if [&keys.color, &keys.normal, &keys.roughness].iter().all(|key| key.is_none()) {
            return Err(at.error("names no picture; give it a `color`, `normal` or `roughness`, or name a pattern such as \"rock\""));
        }
        let mut read = |key: &str, role: TextureRole| {
            let at = at.key(key);
            at.node().map(|_| self.read(&at, role)).transpose()
        };
        Ok(Tiling {
            size: DEFAULT_SIZE,
            tint,
            color: read("color", TextureRole::Color)?,
            normal: read("normal", TextureRole::Normal)?,
            roughness: read("roughness", TextureRole::Roughness)?,
        })
    }

    fn read(&mut self, at: &Cursor, role: TextureRole) -> Result<Arc<TilingPicture>> {
        let (pixels, jpeg) = read_as(at, self.files, |_, bytes| {
            let pixels = picture::decode_within(bytes, TextureSettings::MAX_SIDE)?;
            let is_kept = picture::is_jpeg(bytes) && role != TextureRole::Roughness;
            Ok((
                pixels.map(|[red, green, blue, _]| [red, green, blue]),
                is_kept.then(|| bytes.to_vec()),
            ))
        })?;
        let picture = self.share(role, pixels, jpeg);
        let mean = picture.mipmap.mean();
        if role == TextureRole::Normal
            && (mean.z < 0.7 || (mean.truncate() - 0.5).abs().max_element() > 0.2)
        {
            return Err(at.error("is no tangent-space normal map, which is mostly light blue; if it is a bump or height map, convert it"));
        }
        Ok(picture)
    }

    fn share(
        &mut self,
        role: TextureRole,
        mut pixels: Raster<[u8; 3]>,
        jpeg: Option<Vec<u8>>,
    ) -> Arc<TilingPicture> {
        if role == TextureRole::Roughness {
            pixels = pixels.map(|[_, green, _]| [u8::MAX, green, u8::MAX]);
        }
        let picture =
            TilingPicture { mipmap: Mipmap::new(pixels, role == TextureRole::Color), jpeg };
        let known = self.pictures.iter().position(|other| **other == picture);
        let number = known.unwrap_or(self.pictures.len());
        self.pictures.extend(known.is_none().then(|| picture.into()));
        self.pictures[number].clone()
    }
}
