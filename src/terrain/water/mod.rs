//! Finds where water stands on a heightmap, and cuts the channels of rivers.
//!
//! Each reads only the pixels that its water reaches, and those on its way down. Errors carry on from its name.

mod channel;
mod drainage;
mod river;
mod standing;

pub use river::{River, RiverLine};
pub use standing::{lake, sea};

use crate::base::raster::Sparse;
use glam::DVec3;

/// What a body of water came to.
pub struct Flood {
    /// A river has none.
    pub level: Option<f32>,
    /// The height of its surface on each pixel that has one, and NaN on the others.
    pub surfaces: Sparse<f32>,
    /// In square metres.
    pub area: f64,
    /// A point on its surface to look at.
    pub middle: DVec3,
    /// What looks wrong about it, but can be baked.
    pub doubt: Option<String>,
}
