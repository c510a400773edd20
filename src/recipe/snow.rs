//! The `snow` section.

use super::syntax::Cursor;
use super::values::{NotNegative, Number};
use super::{Files, read_as};
use crate::field::{Draped, Snow, Terrain, Tops};
use crate::formats::heights::decode_png;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SnowKeys {
    /// A picture of depths, of any size. Without one, snow is `depth` deep everywhere.
    path: Option<String>,
    /// Metres at white. Default 1.
    depth: Option<NotNegative>,
    /// `[from, to]`: between these heights, snow grows from nothing to its depth.
    line: Option<[Number; 2]>,
    /// `[from, to]`: between these slopes, in degrees, snow thins to nothing.
    shed: Option<[NotNegative; 2]>,
    /// What snow lies on. Default `volume`.
    tops: Option<TopsKey>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum TopsKey {
    /// The highest solid in each column, edits included.
    Volume,
    /// The heightmap alone.
    Heightmap,
}

impl SnowKeys {
    pub fn lower(self, at: &Cursor, files: &dyn Files, terrain: &Terrain) -> Result<Snow> {
        let mut snow = Snow::uniform(self.depth.map_or(1.0, |depth| depth.0 as f32));
        snow.line = self.line.map(|ends| ends.map(|end| end.0 as f32));
        snow.shed = self.shed.map(|ends| ends.map(|end| end.0 as f32));
        for (key, ends) in [("line", snow.line), ("shed", snow.shed)] {
            if let Some([from, to]) = ends.filter(|[from, to]| from > to) {
                return Err(at
                    .key(key)
                    .error(format_args!("must rise, but goes from {from} to {to}; swap them")));
            }
        }
        if let Some(TopsKey::Heightmap) = self.tops {
            if terrain.ground.is_none() {
                return Err(at
                    .key("tops")
                    .error("is `heightmap`, but the level has none; use `volume`"));
            }
            snow.tops = Tops::Heightmap;
        }
        if self.path.is_some() {
            let depths = read_as(at, files, |_, bytes| decode_png(bytes))?;
            let (min, max) = terrain.footprint();
            snow.map_peak = depths.range().1;
            snow.map = Some(Draped::covering(depths, min, max));
        }
        Ok(snow)
    }
}
