//! Tools that know nothing of levels.

pub mod geometry;
pub mod math;
pub mod memo;
pub mod memory;
pub mod meter;
pub mod raster;
pub mod syntax;
