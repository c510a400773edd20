//! glTF 2.0.

mod accessor;
mod asset;
mod chunk;
mod compression;
mod document;
mod material;
mod measure;
mod model;
mod paints;
mod scene;
mod stream;
mod terrain;

pub use asset::{Asset, Beside, files_beside};
pub use chunk::EncodedChunk;
pub use document::check_size;
pub use material::{Image, Textures};
pub use terrain::terrain_document;
