//! Other programs' files, from bytes to values.

pub mod gltf;
pub mod heights;
pub mod palette;
pub mod picture;
