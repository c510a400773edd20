//! The heightmap, the maps that are laid over it, and roads.

pub mod cliffs;
pub mod colormap;
pub mod doubts;
pub mod heightmap;
pub mod raster_file;
pub mod roads;
pub mod scope;
pub mod splat;
pub mod tiles;
