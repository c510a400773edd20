//! The bare solid of a level as plain data, and the ways to sample it.
//!
//! Coordinates are metres from the level's origin. Negative values are inside.

mod bare;
mod beds;
mod cliffs;
mod grid;
mod ground;
mod lattice;
#[cfg(any(test, feature = "bench"))]
pub mod reference;
pub mod root;
mod ruled;
#[cfg(test)]
pub mod samples;
mod share;
mod shelter;
mod shore;
mod signs;
mod splat;
mod terrain;
mod top;
mod volume;
mod water;

pub use bare::BareSolid;
pub use beds::{Bed, Beds};
pub use cliffs::Cliffs;
pub use grid::Grid;
pub use ground::{Clearance, Earthwork, Ground, GroundPlane, upward};
pub use lattice::{ColumnRect, Lattice};
pub use ruled::ruled_weights;
pub use shelter::{Exposure, Shelter};
pub use shore::{SHORE_REACH, WaterColumn, shore_of, shoreline, water_columns};
pub use signs::{ColumnSigns, Signs};
pub use splat::{Splat, SplatLayer, rockiness};
pub use terrain::Terrain;
pub use top::{Top, Tops, top_surface};
pub use volume::edit::{AIR, Edit, Operation, Placement, Roughen, Solid, solid_bounds};
pub use volume::place::Volume;
pub use volume::pruned::{PrunedEdits, edits_within};
pub use volume::region::Region;
pub use volume::shapes::*;
pub use volume::template::{Body, Repeat, Template, Tube};
pub use water::Water;
