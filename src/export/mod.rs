//! What every bake promises: the paths of its files, and the manifest that lists them.

pub mod manifest;
pub mod paths;
