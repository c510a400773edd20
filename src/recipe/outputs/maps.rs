//! The `maps` section.

use crate::base::syntax::values::{BoolOr, Integer};
use crate::terrain::level::{Green, HeightFormat, MapSettings};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapKeys {
    /// Pixels along the longer side. Default: one a lattice column, at most 4096.
    size: Option<Integer<2, 16_385>>,
    /// Which way the normal map's green points. Default `up`, which is north.
    green: Option<GreenKey>,
    /// Also write heights, snow depths and holes, for an engine's own terrain. Default `false`.
    heights: Option<BoolOr<HeightKey>>,
    /// Also write the weights of the materials, four a picture. Default `false`.
    weights: Option<bool>,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum HeightKey {
    /// 16-bit gray.
    #[default]
    Png,
    /// 16-bit little-endian, as `.r16`.
    Raw,
    /// Metres, as 32-bit floats.
    Exr,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GreenKey {
    /// As glTF, Godot, Unity and Blender want it.
    Up,
    /// As Unreal wants it.
    Down,
}

impl GreenKey {
    pub fn lower(key: Option<Self>) -> Green {
        if let Some(Self::Down) = key { Green::Down } else { Green::Up }
    }
}

impl MapKeys {
    pub fn lower(self) -> MapSettings {
        MapSettings {
            size: self.size.map(|size| size.0),
            green: GreenKey::lower(self.green),
            heights: self.heights.and_then(|key| BoolOr::unless_off(Some(key))).map(
                |key| match key {
                    HeightKey::Png => HeightFormat::Png,
                    HeightKey::Raw => HeightFormat::Raw,
                    HeightKey::Exr => HeightFormat::Exr,
                },
            ),
            weights: self.weights.unwrap_or(false),
        }
    }
}
