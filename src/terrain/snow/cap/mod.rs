//! Snow caps: snow on any triangles, as a mesh of its own. They need not be closed, apart or well
//! oriented.
//!
//! 1. `faces` sorts a model's triangles. Those that alpha cuts out are `cards`, which get a `film` instead.
//! 2. `samples` covers the faces that could hold snow with points.
//! 3. `exposure` finds how much snow falls on each, and `patches` which of them keep it.
//! 4. `depth` smooths that into a ball on each point.
//! 5. `field` and `nets` melt the balls into one surface, which `tile` may cut to the model's outline.
//! 6. `trim` drops what is hidden, and meets the budget.
//!
//! From the second on, these work in units of about the snow's depth, so a model's scale changes nothing.

mod bare;
mod cards;
mod depth;
mod exposure;
mod faces;
mod field;
mod film;
mod keys;
mod model;
mod nets;
mod patches;
mod samples;
mod settings;
mod shape;
mod tile;
mod treads;
mod trim;

pub use bare::Bare;
pub use faces::{Faces, Sorted};
pub use keys::{CapKeys, CapValue};
pub use model::{MATERIAL, coverage, icicles, snowed};
pub use settings::{CapSettings, ModelSnow};
pub use shape::caps;
