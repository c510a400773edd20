//! Reading and writing files.

pub mod cache;
mod discover;
mod disk;
mod folder;
mod outputs;

pub use discover::{Found, discover, has_extension, is_model};
pub use disk::{Disk, Stamp, replace_file};
pub use folder::{Folder, baked_levels};
pub use outputs::{Access, Outputs};
