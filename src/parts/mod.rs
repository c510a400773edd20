//! What is made of one chunk: its meshes, and its pixels of the textures and maps.

mod budget;
mod chunk;
mod collision;
mod fixture;
mod lod;
pub mod maps;
pub mod mesh;
mod mesher;
#[cfg(test)]
mod oracle;
mod piece;
mod roles;
#[cfg(test)]
mod suite;
mod water;

pub use budget::fit_error;
pub use chunk::{BakedChunk, ChunkInput, ChunkMeshes, TilePlace};
pub use fixture::Fixture;
pub use lod::Lod;
#[cfg(any(test, feature = "bench"))]
pub use mesher::lods;
pub use mesher::{edited_surface, picture_bound, picture_parts, picture_solid};
pub use piece::{Measured, Piece, Placed};
pub use roles::{Look, Role};
