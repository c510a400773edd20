//! Reading and writing files.

mod cache;
mod discover;
mod disk;
mod folder;
mod memory;
mod outputs;

pub use cache::CacheFile;
pub use discover::{Found, discover, is_model};
pub use disk::{Disk, Stamp, replace_file};
pub use folder::{Folder, baked_levels};
pub use memory::ensure_memory;
pub use outputs::{Access, Outputs};
