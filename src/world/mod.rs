//! TODO

pub mod structures;
