//! Rasters as surveys and terrain tools publish them.

mod exr;
mod grids;
mod memory;
mod pictures;
mod sets;
mod sidecars;
mod survey;
mod tiffs;
mod warnings;
