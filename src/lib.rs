mod field;
mod geometry;
mod math;
mod raster;

pub use field::{ColumnGrid, SnowyField};
