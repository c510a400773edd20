//! Finds the sign changes of a tile of columns, sampling only near surfaces.

use super::pruned::{Interval, PrunedEdits};
use crate::base::math::Bounds;
use crate::terrain::field::{ColumnRect, Grid, GroundPlane, Lattice};
use glam::IVec2;

/// Ranges of this many Y indices or fewer are sampled point by point.
const LEAF_HEIGHT: i32 = 4;

/// One column, filled from the bottom up.
#[derive(Default)]
struct Probe {
    at: IVec2,
    height: f64,
    cos_slope: f64,
    /// The first Y index above the ground.
    ground_change: i32,
    inside: Option<bool>,
    changes: Vec<i32>,
}

impl Probe {
    #[inline]
    fn set(&mut self, y_index: i32, inside: bool) {
        if self.inside.replace(inside) == Some(!inside) {
            self.changes.push(y_index);
        }
    }

    #[inline]
    fn ground(&self, y: f64) -> f64 {
        (y - self.height) * self.cos_slope
    }
}

/// Keeps its buffers from tile to tile.
#[derive(Default)]
pub struct Scanner {
    probes: Vec<Probe>,
    used: usize,
}

impl Scanner {
    /// Finds the sign changes in each column of `tile`.
    pub fn scan(
        &mut self,
        lattice: &Lattice,
        edits: &PrunedEdits,
        tile: ColumnRect,
        ground: &Grid<GroundPlane>,
    ) {
        self.used = tile.width() * tile.height();
        self.probes.resize_with(self.used.max(self.probes.len()), Probe::default);
        for (probe, at) in self.probes.iter_mut().zip(tile.columns()) {
            let ground = ground[at];
            probe.at = at;
            probe.ground_change = ground.sign_change(lattice);
            probe.inside = None;
            probe.height = ground.height.into();
            probe.cos_slope = ground.cos_slope();
            probe.changes.clear();
        }
        let influence = edits.influence();
        let y_index =
            |y: f64| (y / lattice.cell).clamp(lattice.bottom.into(), lattice.ceiling.into());
        let low = y_index(influence.min.y).floor() as i32;
        let high = y_index(influence.max.y).ceil() as i32;
        if low > high {
            self.follow_ground(lattice.bottom, lattice.ceiling);
        } else {
            self.follow_ground(lattice.bottom, low - 1);
            self.descend(lattice, edits, tile, low, high);
            self.follow_ground(high + 1, lattice.ceiling);
        }
        self.probes[..self.used].iter_mut().for_each(|probe| probe.set(lattice.ceiling + 1, false));
    }

    /// Each column of the last tile, with its sign changes.
    pub fn found(&self) -> impl Iterator<Item = (IVec2, &[i32])> {
        self.probes[..self.used].iter().map(|probe| (probe.at, probe.changes.as_slice()))
    }

    fn follow_ground(&mut self, low: i32, high: i32) {
        for probe in self.probes[..self.used].iter_mut().filter(|_| low <= high) {
            probe.set(low, low < probe.ground_change);
            if probe.ground_change <= high {
                probe.set(probe.ground_change, false);
            }
        }
    }

    fn ground_range(&self, region: &Bounds) -> Interval {
        self.probes[..self.used].iter().fold(
            (f64::INFINITY, f64::NEG_INFINITY),
            |(low, high), probe| {
                let under = probe.ground(region.min.y);
                let over = probe.ground(region.max.y);
                (if under < low { under } else { low }, if over > high { over } else { high })
            },
        )
    }

    fn descend(
        &mut self,
        lattice: &Lattice,
        edits: &PrunedEdits,
        tile: ColumnRect,
        low: i32,
        high: i32,
    ) {
        let region =
            Bounds { min: lattice.point(tile.min, low), max: lattice.point(tile.max, high) };
        let (edits, (least, greatest)) = edits.narrow(&region, self.ground_range(&region));
        if edits.is_empty() {
            self.follow_ground(low, high);
        } else if least >= 0.0 || greatest < 0.0 {
            self.probes[..self.used].iter_mut().for_each(|probe| probe.set(low, greatest < 0.0));
        } else if high - low < LEAF_HEIGHT {
            for probe in &mut self.probes[..self.used] {
                for y_index in low..high + 1 {
                    let p = lattice.point(probe.at, y_index);
                    probe.set(y_index, edits.value(probe.ground(p.y), p) < 0.0);
                }
            }
        } else {
            let middle = low + (high - low) / (2 * LEAF_HEIGHT) * LEAF_HEIGHT + LEAF_HEIGHT - 1;
            self.descend(lattice, &edits, tile, low, middle);
            self.descend(lattice, &edits, tile, middle + 1, high);
        }
    }
}
