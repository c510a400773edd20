//! Reading and writing files.

mod inputs;
mod outputs;

pub use inputs::{Disk, find_inputs};
pub use outputs::Outputs;
