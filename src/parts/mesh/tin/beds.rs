//! The columns on the beds of roads. A bed within the usual bound could lean by degrees, so its gaps
//! count several times over.

use super::sums::Sums;
use crate::terrain::field::{ColumnRect, Earthwork, Terrain};
use glam::IVec2;

const STRICTNESS: f32 = 6.0;

/// Counted from the chunk's corner.
pub struct RoadBeds(Sums);

impl RoadBeds {
    /// `None` where there is no road.
    pub fn new(terrain: &Terrain, rect: ColumnRect) -> Option<Self> {
        let ground = terrain.ground.as_ref().filter(|ground| ground.earthworks.is_some())?;
        let is_bed = |at: IVec2| ground.earthwork_at(terrain.lattice.place(at)) == Earthwork::Bed;
        let beds = Self(Sums::new(rect.cells(), rect.columns().map(|at| is_bed(at).into())));
        beds.has_any((IVec2::ZERO, rect.cells())).then_some(beds)
    }

    #[inline]
    pub fn has_any(&self, (min, max): (IVec2, IVec2)) -> bool {
        self.0.within(min, max) > 0
    }

    /// What a gap at a column counts as.
    #[inline]
    pub fn weigh(&self, at: IVec2, gap: f32) -> f32 {
        if self.has_any((at, at)) { STRICTNESS * gap } else { gap }
    }
}
