//! The part of a terrain that decides some of its columns.

use super::{
    ColumnRect, Lattice, Operation, SHORE_REACH, Splat, SplatLayer, Terrain, edits_within,
};
use crate::base::math::Bounds;

impl Terrain {
    /// Nothing can be read of it beyond `rect`.
    #[must_use]
    pub fn share(&self, rect: ColumnRect) -> Self {
        let corners = self.lattice.corners(rect);
        let shore = self.lattice.spacing * f64::from(SHORE_REACH + 1);
        let layer = |all: &SplatLayer| SplatLayer { weights: all.weights.share(corners), ..*all };
        let shelters = self.shelters.iter().filter_map(|shelter| {
            let shared = shelter.rect.clipped(rect);
            (!shared.is_empty()).then(|| shelter.part(shared).into())
        });
        Self {
            ground: self.ground.as_ref().map(|ground| ground.share(corners, shore)),
            edits: edits_within(&self.edits, &self.lattice.shaft(rect)),
            splat: Splat(self.splat.0.iter().map(layer).collect()),
            shelters: shelters.collect(),
            ..*self
        }
    }

    /// Narrows a share to the heights that its own surface can reach. The level's lowest and highest points
    /// then count only where a wall runs down to the one, or an edit up to the other. A solid that
    /// `is_closed` always reaches its floor.
    pub fn narrow(&mut self, is_closed: bool) {
        let mut reach = Bounds::EVERYTHING;
        if let Some(ground) = &mut self.ground {
            ground.range = ground.heights.readable().range();
            let has_holes = ground.holes.iter().any(|all| all.readable().values.contains(&true));
            reach.min.y = if has_holes { f64::NEG_INFINITY } else { ground.range.0.into() };
            reach.max.y = ground.range.1.into();
        } else {
            (reach.min.y, reach.max.y) = (f64::INFINITY, f64::NEG_INFINITY);
        }
        for edit in &self.edits {
            let Bounds { min, max } = edit.bounds(&Bounds::EVERYTHING);
            match edit.operation {
                // What is added under the ground makes no surface there.
                Operation::Add if self.ground.is_some() => reach.max.y = reach.max.y.max(max.y),
                Operation::Add => reach = reach.union(&Bounds { min, max }),
                Operation::Subtract => reach.min.y = reach.min.y.min(min.y),
                Operation::Intersect => reach.min.y = f64::NEG_INFINITY,
                Operation::Paint => {}
            }
        }
        if is_closed {
            reach.min.y = f64::NEG_INFINITY;
        }
        let Lattice { cell, bottom, ceiling, .. } = self.lattice;
        let y_index = |cells: f64| cells.floor().clamp(bottom.into(), ceiling.into()) as i32;
        // These are the margins that `Terrain::new` leaves.
        let swell = self.edits.iter().map(|edit| edit.blend).fold(0.0, f64::max);
        self.lattice.bottom = y_index((reach.min.y - swell.max(2.0 * cell)) / cell - 2.0);
        self.lattice.ceiling = y_index((reach.max.y + swell) / cell + 2.0).max(self.lattice.bottom);
        self.floor = self.floor.max(reach.min.y - 2.0 * cell);
        self.bounds = self.bounds.intersection(&reach);
    }
}
