//! Triangle meshes and what they are made of.

mod audit;
mod bvh;
mod components;
mod distance_grid;
mod material;
mod mesh;
pub mod model;
pub mod rays;
pub mod triangle;
mod winding;

pub use audit::{Audit, weld};
pub use bvh::TriangleBvh;
pub use components::components;
pub use distance_grid::DistanceGrid;
pub use material::{Material, MaterialId, MaterialKind};
pub use mesh::{Mesh, Vertex};
