//! Triangle meshes and what they are made of.

mod audit;
mod material;
mod mesh;

pub use audit::Audit;
pub use material::{Material, MaterialId, MaterialKind};
pub use mesh::{Mesh, Vertex};
