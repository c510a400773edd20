//! A material's `texture`.

use super::{Files, read_as};
use crate::base::geometry::{Material, Tiling, TilingPicture};
use crate::base::memo::Keyed;
use crate::base::syntax::Cursor;
use crate::base::syntax::values::{Either, FilePath, TextOr};
use crate::export::paths::TextureRole;
use crate::read::picture;
use crate::terrain::level::TextureSettings;
use crate::terrain::patterns::Pattern;
use anyhow::Result;
use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;

/// Metres a repeat of a user's pictures.
const DEFAULT_SIZE: f64 = 4.0;

pub type TextureKey = TextOr<Pattern, PictureKeys>;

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

/// Gives a material its tiling. `at` holds the material's keys. Returns the pattern, if that is still to be
/// drawn.
pub fn apply(
    at: &Cursor,
    key: TextureKey,
    size: Option<f64>,
    material: &mut Material,
    files: &dyn Files,
) -> Result<Option<Pattern>> {
    let keys = match key {
        Either::First(pattern) => {
            material.tiling = Some(Tiling::blank(size.unwrap_or(pattern.size()), Vec3::ONE));
            return Ok(Some(pattern));
        }
        Either::Second(keys) => keys,
    };
    let texture = at.key("texture");
    if [&keys.color, &keys.normal, &keys.roughness].iter().all(|key| key.is_none()) {
        return Err(texture.error("names no picture; give it a `color`, `normal` or `roughness`, or name a pattern such as \"rock\""));
    }
    let is_given = |key: &str| at.key(key).node().is_some();
    if keys.roughness.is_some() && !is_given("roughness") {
        material.roughness = 1.0;
    }
    let picture = |key: &str, role: TextureRole| {
        texture.key(key).if_given(|at| read(at, role, files).map(Keyed::from))
    };
    let tiling = Tiling {
        size: size.unwrap_or(DEFAULT_SIZE),
        tint: if keys.color.is_some() && !is_given("color") { Vec3::ONE } else { material.color },
        dip: glam::Vec2::ZERO,
        color: picture("color", TextureRole::Color)?,
        normal: picture("normal", TextureRole::Normal)?,
        roughness: picture("roughness", TextureRole::Roughness)?,
    };
    material.color = tiling.mean_color();
    material.tiling = Some(tiling);
    Ok(None)
}

fn read(at: &Cursor, role: TextureRole, files: &dyn Files) -> Result<TilingPicture> {
    let picture = read_as(at, files, |_, bytes| {
        let pixels = picture::decode_within(bytes, TextureSettings::MAX_SIDE)?;
        if role == TextureRole::Roughness {
            return Ok(TilingPicture::of_roughness(&pixels.map(|[_, green, ..]| green)));
        }
        let pixels = pixels.map(|[red, green, blue, _]| [red, green, blue]);
        let jpeg = picture::is_jpeg(bytes).then(|| bytes.to_vec());
        Ok(TilingPicture { jpeg, ..TilingPicture::new(pixels, role == TextureRole::Color) })
    })?;
    let mean = picture.mipmap.mean();
    if role == TextureRole::Normal
        && (mean.z < 0.7 || (mean.truncate() - 0.5).abs().max_element() > 0.2)
    {
        return Err(at.error("is no tangent-space normal map, which is mostly light blue; if it is a bump or height map, convert it"));
    }
    Ok(picture)
}
