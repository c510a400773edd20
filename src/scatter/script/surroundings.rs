//! What a script can look at: the surface, and the points of layers.

use super::maps::Fields;
use crate::base::memo::Keyed;
use crate::scatter::attributes::Attributes;
use crate::scatter::neighbours::Neighbours;
use crate::scatter::point::{Point, Under};
use crate::scatter::probe::{Probe, cell_at};
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use glam::{DVec2, IVec2};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Cells along the side of the squares that are sampled at a time, and the most of them that a thread holds.
const BLOCK: i32 = 32;
const MOST_BLOCKS: usize = 256;

type Probes<'a> = BTreeMap<[i32; 2], Probe<'a>>;

self_cell::self_cell!(
    /// A level, with the parts of its surface that have been sampled. Rhai's functions cannot borrow.
    pub struct Surface {
        owner: Keyed<Level>,
        #[not_covariant]
        dependent: Probes,
    }
);

impl Surface {
    pub fn of(level: &Keyed<Level>) -> Self {
        Self::new(level.clone(), |_| Probes::new())
    }

    /// The top surface at a place in the world.
    pub fn at(&mut self, place: DVec2) -> Option<Under> {
        self.with_dependent_mut(|level, probes| {
            let block = cell_at(level, place).0.div_euclid(IVec2::splat(BLOCK));
            if probes.len() > MOST_BLOCKS {
                probes.clear();
            }
            let rect = ColumnRect { min: block * BLOCK, max: (block + 1) * BLOCK };
            let probe = probes
                .entry(block.into())
                .or_insert_with(|| Probe::new(level, rect.clipped(level.terrain.lattice.rect)));
            probe.under(place, f64::INFINITY)
        })
    }
}

/// A layer that `near` may name.
pub struct Searched {
    pub neighbours: Neighbours<Arc<[Point]>>,
    pub attributes: Attributes,
}

impl Searched {
    pub fn fields(&self) -> Fields {
        Fields::new(&self.attributes, |_, _| true)
    }
}
