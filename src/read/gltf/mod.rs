//! glTF 2.0.

pub mod accessor;
pub mod animation;
pub mod asset;
pub mod compression;
mod draco;
pub mod model;
pub mod pbr;
pub mod scene;
pub mod tidy;

pub use asset::{Asset, Beside, files_beside};
