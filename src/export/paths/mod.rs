//! Every export path, for writers and readers alike.
//!
//! Paths are relative to the level's folder, with `/` between their parts.

pub mod list;
mod names;
mod output;
mod pattern;

pub use names::*;
pub use output::{
    Elevation, Map, MeshVariant, Output, SheetPaths, Texture, TextureRole, angle_folder,
    tileset_file, tileset_picture,
};
pub use pattern::{Pattern, is_output_of, stays_inside, view_name};

pub const MANIFEST: &str = "manifest.json";
/// Holds the lock file, the cache and, during a bake, its journal and temporaries.
pub const WORK_FOLDER: &str = ".snowbake";
pub const LOCK: &str = ".snowbake/lock";
pub const CACHE: &str = ".snowbake/cache";
pub const JOURNAL: &str = ".snowbake/journal";
/// In the folder of `--mirror`, it lists the files of each model.
pub const MIRROR_LIST: &str = ".snowbake/mirror";
pub const RECIPE_SUFFIX: &str = ".bake.json";

/// Where a path that is relative to `file` leads.
pub fn beside(file: &str, relative: &str) -> String {
    format!("{}{relative}", &file[..file.len() - file_name(file).len()])
}

/// The way to `path` from a `file` whose folder holds it.
pub fn relative_to<'a>(file: &str, path: &'a str) -> &'a str {
    &path[file.len() - file_name(file).len()..]
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The same as [`beside`], with no `.` or `..` in it, unless it leaves the folder that `file` counts from.
pub fn resolved(file: &str, relative: &str) -> Option<String> {
    let whole = beside(file, relative);
    let mut parts = Vec::new();
    for part in whole.split('/').filter(|part| !matches!(*part, "" | ".")) {
        match part {
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/")).filter(|path| !relative.starts_with('/') && stays_inside(path))
}
