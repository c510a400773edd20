//! Runs a user's Rhai script on points, or on squares of the map.
//!
//! A call sees only its own point or square, and what lies within the script's reach of that. Nothing lasts
//! from one call to the next, so the order and the threads that calls run in change nothing.

mod budget;
mod host;
mod language;
mod maps;
mod reads;
mod run;
mod source;
mod surroundings;
mod worker;

pub use run::{on_cells, on_points};
pub use source::{Entry, Script, Source};
