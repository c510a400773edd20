mod field;
mod geometry;
mod math;
mod raster;
mod render;

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod bake;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod cli;
mod field;
mod formats;
mod geometry;
mod level;
mod maps;
mod math;
mod mesh;
mod paths;
mod raster;
mod recipe;
mod sprites;
mod render;
mod sprites;
mod store;

pub use bake::{Options, Report, Status, bake};
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use field::{ColumnGrid, SnowyField};
pub use formats::manifest::{Extent, Stats};
