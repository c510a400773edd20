//! Finds what rays hit in a mesh.

mod bvh;
mod traverse;

pub use bvh::Bvh;
pub use traverse::{Hit, RayDirection};
