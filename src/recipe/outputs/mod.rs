//! The sections that say what to write.

pub mod budgets;
pub mod engines;
pub mod maps;
pub mod mesh;
pub mod play_area;
pub mod sprites;
pub mod views;
