//! The floor and walls that close a level.

pub mod clip;
pub mod close;
pub mod fill;
