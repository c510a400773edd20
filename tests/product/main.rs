//! The product as its users meet it: the command, its files, and the library.

mod api;
mod batches;
mod errors;
mod field;
mod files;
mod goldens;
mod heightmaps;
mod layout;
mod manual;
mod matte;
mod models;
mod outputs;
mod props;
mod rasters;
mod recipes;
mod scatter;
mod sheets;
mod simplified;
mod sprites;
mod support;
mod surface;
mod sync;
mod textures;
mod volumes;
mod walls;
