//! What a recipe says about snow on terrain.

use crate::field::Tops;
use crate::raster::Draped;
use anyhow::{Result, ensure};

/// Snow this many metres thick hides anything.
const OPAQUE: f32 = 0.15;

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
    /// A factor for each `MaterialId`. Empty if they are all 1.
    pub on_materials: Vec<f32>,
    /// Whether it is drawn as a surface of its own, over the bare solid.
    pub is_separate: bool,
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
            on_materials: Vec::new(),
            is_separate: false,
        }
    }

    /// No column has more than this.
    pub fn deepest(&self) -> f32 {
        let on_material = self.on_materials.iter().copied().fold(1.0, f32::max);
        self.depth * self.map_peak * self.factor.max(1.0) * on_material
    }

    /// Metres of snow that hide what is under it. A level whose snow is all thin still shows it.
    pub fn opaque_depth(&self) -> f32 {
        (0.4 * self.deepest()).clamp(f32::MIN_POSITIVE, OPAQUE)
    }

    /// Metres of snow that a thaw hides, on average. Thinner snow is just as white, so without this
    /// it would all vanish in the last frame.
    pub fn thaw(&self) -> f32 {
        let left = self.factor.min(1.0);
        self.deepest() * left * (1.0 - left)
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
