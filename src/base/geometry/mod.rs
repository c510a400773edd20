//! Triangle meshes and what they are made of.

mod audit;
mod bvh;
mod coat;
mod collider;
mod components;
mod distance_grid;
mod divide;
mod material;
mod mesh;
pub mod model;
mod outline;
pub mod rays;
mod tiling;
pub mod triangle;
mod weld;
mod winding;

pub use audit::{Audit, Sheet, Summary};
pub use bvh::TriangleBvh;
pub use coat::Coat;
pub use collider::{Collider, Fit};
pub use components::components;
pub use distance_grid::DistanceGrid;
pub use divide::{Border, divide, within};
pub use material::{Dressing, Material, MaterialId, MaterialKind, TrackKind};
pub use mesh::{Mesh, OnCliff, Vertex};
pub use outline::Outline;
pub use tiling::{Projection, Tiling, TilingPicture};
pub use weld::{Point, point, weld};
pub use winding::Winding;
