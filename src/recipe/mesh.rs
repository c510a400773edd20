//! The `mesh` section.

use super::syntax::Cursor;
use super::values::{NotNegative, Number, Positive, Whole};
use crate::level::MeshSettings;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeshKeys {
    /// Lattice spacing in metres. Default: the pixel size, or without a heightmap 1/128 of the longest side.
    cell_size: Option<Positive>,
    /// Cells along the side of a chunk. Default 128.
    chunk_cells: Option<Whole<2, 2048>>,
    /// How far the mesh may be from the full surface, in metres. 0 keeps all of it.
    max_error: Option<NotNegative>,
    /// Add walls on the level's rim and a floor, making a watertight solid. Default `false`.
    closed: Option<bool>,
    /// The floor's height. Default: two cells under the lowest ground or cave.
    floor: Option<Number>,
}

impl MeshKeys {
    pub fn cell_size(&self) -> Option<f64> {
        self.cell_size.map(|size| size.0)
    }

    pub fn floor(&self) -> Option<f64> {
        self.floor.map(|floor| floor.0)
    }

    pub fn lower(self, at: &Cursor, written: bool) -> Result<MeshSettings> {
        if self.max_error.is_some_and(|error| error.0 > 0.0) {
            return Err(at.key("max_error").error("must be 0: meshes are baked at full detail"));
        }
        let chunk_cells = self.chunk_cells.map_or(128, |cells| cells.0 as i32);
        Ok(MeshSettings { written, chunk_cells, closed: self.closed.unwrap_or(false) })
    }
}
