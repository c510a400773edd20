//! Sprites, previews and views, and the ray tracer that draws them.

pub mod render;
pub mod sprites;
pub mod views;
