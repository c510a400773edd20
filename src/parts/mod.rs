//! What is made of one chunk: its meshes, and its pixels of the textures and maps.

pub mod maps;
pub mod mesh;
