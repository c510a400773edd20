//! Reading and writing files.

pub mod cache;
mod discover;
mod disk;
mod extracted;
mod file_set;
mod folder;
mod mirror;
mod outputs;
mod scratch;

pub use discover::{Found, discover, discover_pack, has_extension, is_model};
pub use disk::{Disk, Stamp, replace_file};
pub use file_set::replace_set;
pub use folder::{Folder, baked_levels};
pub use mirror::MirrorFolder;
pub use outputs::{Access, Outputs};
