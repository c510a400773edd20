//! The `maps` section.

use crate::base::syntax::values::{BoolOr, Either, Integer, ListOr};
use crate::terrain::level::{Green, HeightFormat, MapSettings, Resolution};
use schemars::JsonSchema;
use serde::Deserialize;

type Side = Integer<2, 16_385>;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MapKeys {
    /// Pixels along the longer side, or `[width, height]`. Default: one a lattice column, at most 4096.
    size: Option<ListOr<[Side; 2], Side>>,
    /// Which way the normal map's green points. Default `up`, which is north.
    green: Option<Green>,
    /// Also write heights, snow depths and holes, for an engine's own terrain. Default `false`.
    heights: Option<BoolOr<HeightFormat>>,
    /// Also write the weights of the materials, four a picture. Default `false`.
    weights: Option<bool>,
}

impl MapKeys {
    pub fn lower(self) -> MapSettings {
        MapSettings {
            size: self.size.map(|size| match size {
                Either::First(sides) => Resolution::Exact(sides.map(|side| side.0)),
                Either::Second(side) => Resolution::Longer(side.0),
            }),
            green: self.green.unwrap_or_default(),
            heights: self.heights.and_then(|key| BoolOr::unless_off(Some(key))),
            weights: self.weights.unwrap_or(false),
        }
    }
}
