//! Triangle meshes and what they are made of.

mod audit;
mod bvh;
mod coat;
mod components;
mod distance_grid;
mod divide;
mod material;
mod mesh;
pub mod model;
pub mod rays;
mod tiling;
pub mod triangle;
mod weld;
mod winding;

pub use audit::{Audit, Sheet, Summary};
pub use bvh::TriangleBvh;
pub use coat::Coat;
pub use components::components;
pub use distance_grid::DistanceGrid;
pub use divide::{Border, divide};
pub use material::{Dressing, Material, MaterialId, MaterialKind, TrackKind};
pub use mesh::{Mesh, OnCliff, Vertex};
pub use tiling::{Projection, Tiling, TilingPicture};
pub use weld::{Point, point, weld};
pub use winding::Winding;
