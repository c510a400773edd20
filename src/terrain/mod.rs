//! What a level is made of: its solid, water, roads, snow and materials, and the surface that they give.

pub mod field;
pub mod level;
pub mod pads;
pub mod patterns;
pub mod roads;
pub mod snow;
pub mod surface;
pub mod water;
