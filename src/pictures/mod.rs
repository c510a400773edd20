//! Sprites, previews and views, and the ray tracer that draws them.

mod films;
mod props;
pub mod render;
mod scenery;
mod solid;
pub mod sprites;
pub mod views;

pub use props::ShownProps;
pub use scenery::{Pose, Scenery, trace_terrain};
pub use solid::{keeps_meshes, meshed_solid};
