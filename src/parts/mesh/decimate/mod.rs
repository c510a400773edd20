//! Simplifies caves and built shapes, within a bound that is checked on the result.

mod collapse;
mod decimation;
mod faults;
mod witness;

pub use decimation::Decimation;
pub use witness::Witness;

use crate::base::geometry::Mesh;
use collapse::{Attempt, Collapser};
use witness::Tolerance;

/// What is left of the tolerance around a fault, in the next attempt.
const NARROWING: f32 = 0.4;
/// A vertex whose tolerance has been narrowed to under this many cells stays.
const FINEST: f32 = 0.02;
/// Enough for any tolerance to narrow that far, twice over.
const MAX_ATTEMPTS: usize = 32;

impl Decimation<'_> {
    fn attempt(&self, earlier: &[[u32; 2]]) -> Attempt {
        Collapser::new(
            self,
            Tolerance::new(self.tolerance, self.cell, self.is_seen, self.snow_edge),
        )
        .run(earlier)
    }

    /// The simplified mesh, and its greatest distance from a witness.
    pub fn run(&self) -> (Mesh, f32) {
        let Attempt { triangles, error, .. } = self.attempt(&[]);
        (self.mesh.select(triangles), error)
    }

    /// As [`Self::run`], but the result also does not cross itself or stray from the mesh between
    /// witnesses. Where an attempt does, the next is stricter.
    pub fn run_checked(mut self) -> (Mesh, f32) {
        let mut checker = faults::Checker::new(self.mesh, self.tolerance, self.cell);
        let mut earlier = Vec::new();
        for _ in 0..MAX_ATTEMPTS {
            let Attempt { triangles, error, collapses } = self.attempt(&earlier);
            earlier = collapses;
            let faults = checker.faults(&triangles);
            if faults.is_empty() {
                return (self.mesh.select(triangles), error);
            }
            let margin = f64::from(self.cell);
            for slot in &mut self.removable {
                if let Some(witness) = slot.as_mut().filter(|w| {
                    faults
                        .iter()
                        .any(|fault| fault.grown(margin).contains(w.vertex.position.as_dvec3()))
                }) {
                    witness.share *= NARROWING;
                    slot.take_if(|witness| witness.share * self.tolerance < FINEST * self.cell);
                }
            }
        }
        self.removable.fill(None);
        self.run()
    }
}
