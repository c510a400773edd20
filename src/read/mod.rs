//! Other programs' files, from bytes to values.

pub mod gltf;
pub mod heights;
pub mod picture;
