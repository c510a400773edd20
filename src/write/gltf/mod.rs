//! glTF 2.0.

mod chunk;
mod document;
mod import;
mod material;
mod measure;
mod primitive;
mod props;
mod rewrite;
mod stream;
mod terrain;
mod written;

pub use chunk::{EncodedChunk, Placed};
pub use document::check_size;
pub use material::{Image, Textures, TilingImages};
pub use primitive::MaterialKey;
pub use props::{models_document, props_document};
pub use rewrite::rewrite;
pub use terrain::terrain_document;
pub use written::Written;
