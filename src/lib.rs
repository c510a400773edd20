//! Bakes snowy terrain, with caves and arches, into glTF meshes, sprite sheets and normal maps.
//!
//! [`bake`] runs a recipe and returns its [`Report`]. [`SnowyField`] lays snow on any
//! [`isomesh::Sdf`], for programs that do their own meshing.
//!
//! ```no_run
//! let options = snowbake::Options::new("baked").set("mesh.closed", "true");
//! let report = snowbake::bake("pass.bake.json", &options)?;
//! println!("{} triangles", report.stats.triangles);
//! # Ok::<(), anyhow::Error>(())
//! ```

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
mod job;
mod level;
mod maps;
mod math;
mod mesh;
mod paths;
mod patterns;
mod raster;
mod recipe;
mod render;
mod roads;
mod scatter;
mod snow;
mod sprites;
mod store;
mod structures;
mod surface;
mod syntax;
mod views;

pub use bake::{Options, Report, Status, bake};
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use formats::manifest::{Extent, Stats};
pub use snow::{ColumnGrid, SnowyField};
