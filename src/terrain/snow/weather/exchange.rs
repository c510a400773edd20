//! Moves snow from columns that would give some up to those near them that would take more.
//!
//! Each column shares out its offer or its demand among the nodes around it. A node moves a little
//! less than the smaller of its two totals, and every column there gives or gets the same share of
//! what it asked. So no snow is made or lost, no column gives more than it offered, and ground where
//! none is wanted stays as it is.

use super::nodes::NodeLayout;
use super::tiles;
use crate::terrain::field::Grid;
use glam::DVec2;

/// `wants` are metres of depth, and negative for an offer, which is carried so many columns.
pub fn exchange(depths: &mut Grid<f32>, wants: &Grid<f32>, takers: NodeLayout, carried: DVec2) {
    let givers = takers.shifted(carried);
    let nodes = takers.nodes_of(wants.rect).union(givers.nodes_of(wants.rect));
    let mut given = givers.gather(wants, nodes, |want| (-want).max(0.0));
    let mut taken = takers.gather(wants, nodes, |want| want.max(0.0));
    for (offer, demand) in given.values.iter_mut().zip(&mut taken.values) {
        [*offer, *demand] = shares((*offer).into(), (*demand).into()).map(|share| share as f32);
    }
    tiles::update(depths, |depths, tile| {
        let given = givers.spread(&given, tile);
        let taken = takers.spread(&taken, tile);
        Grid::from_fn(tile, |at| {
            let share = if wants[at] < 0.0 { given[at] } else { taken[at] };
            (depths[at] + wants[at] * share).max(0.0)
        })
    });
}

/// The shares of a node's offer and of its demand that are met.
pub fn shares(offer: f64, demand: f64) -> [f64; 2] {
    let greater = (offer * offer * offer * offer + demand * demand * demand * demand).sqrt().sqrt();
    if greater > 0.0 { [demand / greater, offer / greater] } else { [0.0; 2] }
}

/// `value` where that is small, and smoothly less as it nears `limit` on either side of 0.
#[inline]
pub fn limited(value: f32, limit: f32) -> f32 {
    value * limit / (value * value + limit * limit + f32::MIN_POSITIVE).sqrt()
}
