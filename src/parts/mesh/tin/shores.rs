//! The columns in water and beside it. However large the bound, each stays on its own side of the surface, so that no
//! gap opens under the water's edge and no bed shows through it.

use super::heights::Heights;
use super::sums::Sums;
use crate::terrain::field::{ColumnRect, Grid, Ground};
use crate::terrain::surface::Patch;
use glam::IVec2;

/// Counted from the chunk's corner.
pub struct Shores {
    /// The metres from each column up to the surface; negative on a bank, and NaN on other dry ground.
    depths: Grid<f32>,
    counts: Sums,
}

impl Shores {
    /// `None` where there is no water.
    pub fn new(patch: &Patch, heights: &Heights, rect: ColumnRect) -> Option<Self> {
        let water = patch.solid.water()?;
        let depth = |at: IVec2| {
            let own = water[rect.min + at];
            if own.is_wet || own.is_bank { own.surface - heights.at(at) } else { f32::NAN }
        };
        let depths = Grid::from_fn(rect.moved(-rect.min), depth);
        let counts =
            Sums::new(rect.cells(), depths.values.iter().map(|own| (!own.is_nan()).into()));
        Some(Self { depths, counts })
    }

    #[inline]
    pub fn has_any(&self, (min, max): (IVec2, IVec2)) -> bool {
        self.counts.within(min, max) > 0
    }

    /// What it counts as, under some `limit`, that a column is drawn so many metres too high.
    #[inline]
    pub fn weigh(&self, at: IVec2, rise: f32, limit: f32) -> f32 {
        let depth = self.depths[at];
        let beyond = if depth > Ground::SHALLOWEST { rise - depth } else { depth.min(0.0) - rise };
        if !depth.is_nan() && beyond > Ground::SHALLOWEST { 1.01 * limit + beyond } else { 0.0 }
    }
}
