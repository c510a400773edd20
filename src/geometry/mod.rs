//! Triangle meshes and what they are made of.

mod material;
mod mesh;

pub use material::{Material, MaterialId, MaterialKind};
pub use mesh::{Mesh, Vertex};
