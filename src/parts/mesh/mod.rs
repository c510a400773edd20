//! Turns the field into triangles.

pub mod borders;
pub mod cliffs;
pub mod closing;
mod decimate;
mod extract;
mod palette;
mod sharp;
mod simplified;
mod sounding;
mod source;
mod tin;

pub use decimate::{Decimation, Witness};
pub use extract::extract;
pub use palette::{Appearance, Palette};
pub use sharp::part_normals;
pub use simplified::Simplifier;
pub use sounding::{ColumnSurface, sounding};
pub use source::{MeshSource, Purpose};
pub use tin::OpenCells;
