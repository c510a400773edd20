//! glTF 2.0.

mod document;
mod import;
mod material;
mod measure;
mod mirror;
mod piece;
mod primitive;
mod props;
mod rewrite;
mod stream;
mod surface;
mod terrain;
mod written;

pub use document::check_size;
pub use material::{Image, Textures, TilingImages};
pub use mirror::in_form_of;
pub use piece::{EncodedPiece, NodeNames};
pub use primitive::{EncodedPrimitive, MaterialKey, PrimitiveKind};
pub use props::{models_document, props_document};
pub use rewrite::rewrite;
pub use stream::{PLAIN, Stream};
pub use terrain::terrain_document;
pub use written::Written;
