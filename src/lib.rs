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
mod base;
#[cfg(feature = "bench")]
#[doc(hidden)]
pub mod bench;
mod cli;
mod export;
mod parts;
mod pictures;
mod read;
mod recipe;
mod scatter;
mod scene;
mod serve;
mod spec;
mod store;
mod terrain;
mod world;
mod write;

pub use bake::{Options, Report, Status, bake};
#[doc(hidden)]
pub use base::meter::note_blocks;
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use export::manifest::{Extent, Stats};
pub use terrain::snow::{ColumnGrid, SnowyField};
