//! Pictures of the level from straight above: the `maps/` files, the mesh's textures, and the texture
//! that sprites are drawn with.
//!
//! Each chunk works out its own region of a picture. A pixel depends on nothing but its place, so
//! the regions meet without seams.

mod canvas;
mod heightfield;
mod layout;
pub mod overview;
mod patchwork;
mod relief;
mod resample;
mod samples;
mod terrain_texture;
mod texel;
pub mod textures;

pub use heightfield::{Heightfield, Heights};
pub use layout::{PixelGrid, PixelRegion};
pub use patchwork::{Patchwork, PixelPatch};
pub use relief::tangent;
pub use samples::ColumnSamples;
pub use terrain_texture::{TerrainTexture, terrain_texture};
pub use textures::{Unwrap, varies_in_roughness};
