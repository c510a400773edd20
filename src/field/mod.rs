//! The solid of a level as plain data, and the ways to evaluate it.
//!
//! Coordinates are metres from the level's origin. Negative values are inside.

mod brink;
mod columns;
mod crossing;
mod edit;
mod edited_crossing;
mod foot;
mod ground;
mod lattice;
mod patch;
mod pruned;
#[cfg(any(test, feature = "bench"))]
pub mod reference;
mod region;
mod root;
#[cfg(test)]
pub mod samples;
mod scan;
mod shapes;
mod snow;
mod snowfall;
mod snowy;
mod summit;
mod terrain;

pub use columns::Column;
pub use crossing::Crossing;
pub use edit::{Edit, Operation, Placement, Roughen, Solid};
pub use ground::Ground;
pub use lattice::{ColumnRect, Lattice};
pub use patch::Patch;
pub use region::Region;
pub use shapes::*;
pub use snow::{Draped, Snow, Tops};
pub use snowy::{ColumnGrid, SnowyField};
pub use terrain::Terrain;
