//! The fourth stage: where the snowy surface crosses lattice edges, and what it is like there.
//!
//! The snowy field fixes which edges are crossed, but its values make a poor guide to where: they
//! terrace steep ground. Crossings come from the columns' tops and the bare field instead.

mod brink;
mod crossing;
mod dusting;
mod edge;
mod horizontal;
mod ledges;
mod lifted;
pub mod occlusion;
mod patch;
mod snow_slope;
mod vertical;

pub use crossing::Crossing;
pub use horizontal::horizontal_crossing;
pub use ledges::{Bedded, Ledges};
pub use patch::Patch;
pub use vertical::{top_crossing, vertical_crossing};
