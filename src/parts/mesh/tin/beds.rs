//! The columns on the beds of roads, and under structures. A bed within the usual bound could lean by degrees, and a
//! base would hang, so their gaps count several times over.

use super::sums::Sums;
use crate::terrain::field::{ColumnRect, Earthwork, Grid, Terrain};
use glam::IVec2;

/// Counted from the chunk's corner.
pub struct LevelGround {
    /// How many times over each column's gap counts.
    strictness: Grid<f32>,
    strict: Sums,
}

impl LevelGround {
    /// `None` where there is no road or pad.
    pub fn new(terrain: &Terrain, rect: ColumnRect) -> Option<Self> {
        let ground = terrain.ground.as_ref().filter(|ground| ground.earthworks.is_some())?;
        let strictness = |at: IVec2| match ground.earthwork_at(terrain.lattice.place(rect.min + at))
        {
            Earthwork::Footing => 200.0,
            Earthwork::Bed => 6.0,
            _ => 1.0,
        };
        let strictness = Grid::from_fn(rect.moved(-rect.min), strictness);
        let strict =
            Sums::new(rect.cells(), strictness.values.iter().map(|&own| (own > 1.0).into()));
        let all = Self { strictness, strict };
        all.has_any((IVec2::ZERO, rect.cells())).then_some(all)
    }

    #[inline]
    pub fn has_any(&self, (min, max): (IVec2, IVec2)) -> bool {
        self.strict.within(min, max) > 0
    }

    /// What a gap at a column counts as.
    #[inline]
    pub fn weigh(&self, at: IVec2, gap: f32) -> f32 {
        self.strictness[at] * gap
    }
}
