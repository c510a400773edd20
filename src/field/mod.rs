//! The bare solid of a level as plain data, and the ways to sample it.
//!
//! Coordinates are metres from the level's origin. Negative values are inside.

mod bare;
mod edit;
mod grid;
mod ground;
mod lattice;
mod pruned;
#[cfg(any(test, feature = "bench"))]
pub mod reference;
mod region;
pub mod root;
#[cfg(test)]
pub mod samples;
mod scan;
mod shapes;
mod shelter;
mod signs;
mod splat;
mod terrain;
mod top;

pub use bare::BareSolid;
pub use edit::{AIR, Edit, Operation, Placement, Roughen, Solid, solid_bounds};
pub use grid::Grid;
pub use ground::{Earthwork, Ground, GroundPlane, upward};
pub use lattice::{ColumnRect, Lattice};
pub use pruned::PrunedEdits;
pub use region::Region;
pub use shapes::*;
pub use shelter::{Exposure, Shelter};
pub use signs::{ColumnSigns, Signs};
pub use splat::{Splat, SplatLayer, rockiness};
pub use terrain::Terrain;
pub use top::{Top, Tops, top_surface};
