//! Pictures of the level from straight above: the `maps/` files, the mesh's textures, and the skin
//! that sprites are drawn with.
//!
//! Each chunk works out its own share of a picture. A pixel depends on nothing but its place, so
//! the shares meet without seams.

mod canvas;
mod layout;
mod occlusion;
mod overview;
mod relief;
mod resample;
mod skin;
mod survey;
mod textures;

pub use layout::{Layout, Share};
pub use overview::Overview;
pub use skin::skin;
pub use survey::Survey;
pub use textures::{Surface, Tile, TilePictures, Unwrap, tangent, varies_in_roughness};
