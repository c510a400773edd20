//! Reading and writing files.

pub mod cache;
mod discover;
mod disk;
mod extracted;
mod file_set;
mod folder;
mod outputs;

pub use discover::{Found, discover, has_extension, is_model};
pub use disk::{Disk, Stamp, replace_file};
pub use file_set::replace_set;
pub use folder::{Folder, baked_levels};
pub use outputs::{Access, Outputs};
