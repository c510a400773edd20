//! glTF 2.0.

mod accessor;
mod asset;
mod document;
mod material;
mod scene;
mod stream;
mod terrain;

pub use asset::{Asset, Beside, files_beside};
pub use terrain::{EncodedChunk, terrain_file};
