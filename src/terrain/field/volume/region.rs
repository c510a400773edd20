//! A solid of edits alone, for asking whether points are inside it.

use super::edit::{AIR, prepare, solid_bounds};
use super::pruned::PrunedEdits;
use crate::base::math::Bounds;
use crate::terrain::field::Edit;
use glam::DVec3;

pub struct Region {
    edits: Vec<Edit>,
    origin: DVec3,
    /// The box around the solid, in world space. It may be empty or endless.
    pub bounds: Bounds,
}

impl Region {
    /// `edits` count from `origin`, and models among them are sampled for cells of size `cell`.
    pub fn new(mut edits: Vec<Edit>, cell: f64, origin: DVec3) -> Self {
        prepare(&mut edits, cell, cell);
        Self {
            bounds: solid_bounds(&edits, Bounds::EMPTY, &Bounds::EVERYTHING).moved(origin),
            edits,
            origin,
        }
    }

    pub fn contains(&self, world: DVec3) -> bool {
        let p = world - self.origin;
        self.bounds.contains(world)
            && PrunedEdits::new(&self.edits, &Bounds { min: p, max: p }).value(AIR, p) < 0.0
    }
}
