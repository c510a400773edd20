//! glTF 2.0.

mod document;
mod stream;
mod terrain;

pub use terrain::{EncodedChunk, terrain_file};
