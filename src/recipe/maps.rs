//! The `maps` section.

use crate::level::{Green, MapSettings};
use crate::syntax::values::Integer;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapKeys {
    /// Pixels along the longer side. Default: one a lattice column, at most 4096.
    size: Option<Integer<2, 16_385>>,
    /// Which way the normal map's green points. Default `up`, which is north.
    green: Option<GreenKey>,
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
        MapSettings { size: self.size.map(|size| size.0), green: GreenKey::lower(self.green) }
    }
}
