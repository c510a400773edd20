//! glTF 2.0.

mod accessor;
mod animation;
mod asset;
mod chunk;
mod compression;
mod document;
mod import;
mod material;
mod measure;
mod model;
mod pbr;
mod primitive;
mod props;
mod rewrite;
mod scene;
mod stream;
mod terrain;
mod tidy;
mod written;

pub use asset::{Asset, Beside, files_beside};
pub use chunk::{EncodedChunk, Placed};
pub use document::check_size;
pub use material::{Image, Textures, TilingImages};
pub use primitive::MaterialKey;
pub use props::{models_document, props_document};
pub use rewrite::rewrite;
pub use terrain::terrain_document;
pub use written::Written;
