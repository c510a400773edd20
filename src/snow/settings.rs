//! What a recipe says about snow on terrain.

use crate::field::Tops;
use crate::raster::Draped;
use anyhow::{Result, ensure};

#[derive(Clone, Debug)]
pub struct Snow {
    /// Metres where the map is 1, or everywhere without a map.
    pub depth: f32,
    pub map: Option<Draped<f32>>,
    /// Multiplies every depth, for the frames of a snowfall or a thaw.
    pub factor: f32,
    /// The map's greatest value, or 1 without a map.
    pub map_peak: f32,
    /// Heights between which snow grows from nothing to its depth.
    pub line: Option<[f32; 2]>,
    /// Slopes, in degrees, between which snow thins to nothing.
    pub shed: Option<[f32; 2]>,
    pub tops: Tops,
}

impl Snow {
    /// The deepest snow, in cells.
    pub const MAX_CELLS: f64 = 16_384.0;

    pub fn uniform(depth: f32) -> Self {
        Self {
            depth,
            factor: 1.0,
            map: None,
            map_peak: 1.0,
            line: None,
            shed: None,
            tops: Tops::Volume,
        }
    }

    /// No column has more than this.
    pub fn deepest(&self) -> f32 {
        self.depth * self.map_peak * self.factor.max(1.0)
    }

    /// Refuses snow that is too deep for a lattice with cells of this size.
    pub fn check_depth(&self, cell: f64) -> Result<()> {
        let deepest = f64::from(self.deepest());
        ensure!(
            deepest / cell <= Self::MAX_CELLS,
            "snow up to {deepest} m deep is too much for cells of {cell} m: lower snow.depth or raise mesh.cell_size"
        );
        Ok(())
    }
}
