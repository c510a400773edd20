//! Cuts and fills a heightmap along roads.
//!
//! 1. `network` sets stations along each road, and links those whose beds overlap.
//! 2. `profile` gives the stations heights that follow the ground as far as the slope allows.
//! 3. `earthworks` levels the pixels under the beds, and blends the shoulders.

mod earthworks;
mod network;
mod profile;
mod road;

pub use profile::TooSteep;
pub use road::{Knot, Road};

use crate::field::{Ground, Splat};
use network::Network;

/// Reshapes the ground, and returns the materials of the beds.
pub fn build(ground: &mut Ground, roads: &[Road]) -> Result<Splat, TooSteep> {
    let network = Network::new(roads, ground.pixel_size.max_element());
    let heights = profile::heights(&network, roads, ground)?;
    Ok(earthworks::dig(ground, roads, &network, &heights))
}
