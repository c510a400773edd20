//! Snow caps: snow on any triangles, as a mesh of its own. They need not be closed, apart or well
//! oriented.
//!
//! 1. `samples` covers the faces that could hold snow with points.
//! 2. `exposure` finds how much snow falls on each, and `patches` which of them keep it.
//! 3. `depth` smooths that into a ball on each point.
//! 4. `field` and `nets` melt the balls into one surface.
//! 5. `trim` drops what is hidden, and meets the budget.
//!
//! All of these work in units of about the snow's depth, so a model's scale changes nothing.

mod depth;
mod exposure;
mod field;
mod keys;
mod model;
mod nets;
mod patches;
mod samples;
mod settings;
mod shape;
mod treads;
mod trim;

pub use keys::{CapKeys, CapValue};
pub use model::{MATERIAL, icicles, snowed};
pub use settings::CapSettings;
pub use shape::{cap, caps};
