//! Every export path, for writers and readers alike.
//!
//! Paths are relative to the level's folder, with `/` between their parts.

mod recognise;
mod sprites;

pub use recognise::*;
pub use sprites::*;

use crate::level::{Container, PictureFormat};
use anyhow::{Result, bail};
use glam::IVec2;

pub const MANIFEST: &str = "manifest.json";
pub const PREVIEW: &str = "preview.png";
/// Holds the lock file and, during a bake, its journal and temporaries.
pub const WORK_FOLDER: &str = ".snowbake";
pub const LOCK: &str = ".snowbake/lock";
pub const JOURNAL: &str = ".snowbake/journal";
pub const RECIPE_SUFFIX: &str = ".bake.json";

/// Leaves room for suffixes within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 100;

/// Refuses a name that could lead out of the output folder, or that Windows, macOS or Linux would.
pub fn check_name(name: &str) -> Result<()> {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_port = |prefix| {
        stem.strip_prefix(prefix).is_some_and(|rest: &str| {
            rest.chars().count() == 1 && rest.chars().all(char::is_numeric)
        })
    };
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        bail!("must have 1 to {MAX_NAME_BYTES} bytes, but has {}", name.len());
    } else if let Some(bad) = name.chars().find(|&c| c.is_control() || r#"<>:"/\|?*"#.contains(c)) {
        bail!("cannot hold {bad:?}, because it becomes a file name: {name:?}");
    } else if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
        bail!(
            "cannot start or end with a dot or a space, because it becomes a file name: {name:?}"
        );
    } else if ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || is_port("COM")
        || is_port("LPT")
    {
        bail!("cannot be {name:?}, which Windows keeps for a device");
    }
    Ok(())
}

/// One of the kinds of mesh that a level has, each in files of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Lod(usize),
    Collision,
}

pub fn layer_stem(stem: &str, layer: Layer) -> String {
    match layer {
        Layer::Lod(0) => stem.into(),
        Layer::Lod(lod) => format!("{stem}_lod{lod}"),
        Layer::Collision => format!("{stem}_collision"),
    }
}

/// `stem` is the level's name, or a [`chunk_stem`].
pub fn mesh(stem: &str, layer: Layer, container: Container) -> String {
    let extension = if container == Container::Glb { "glb" } else { "gltf" };
    format!("{}.{extension}", layer_stem(stem, layer))
}

/// Starts the paths of a chunk's own files.
pub fn chunk_stem(name: &str, index: IVec2) -> String {
    format!("chunks/{name}_x{}_z{}", index.x, index.y)
}

/// The binary data that lies beside a `.gltf` file.
pub fn buffer_of(mesh: &str) -> String {
    format!("{}.bin", mesh.strip_suffix(".gltf").unwrap_or(mesh))
}

/// Starts the names of the textures of one of `count` tiles.
pub fn tile_stem(name: &str, number: usize, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{name}_t{number}") }
}

/// A colour texture, relative to the `.gltf` file that uses it.
pub fn texture(stem: &str, format: PictureFormat) -> String {
    format!("textures/{stem}.{}", if format == PictureFormat::Png { "png" } else { "jpg" })
}

/// Where a path that is relative to `file` leads.
pub fn beside(file: &str, relative: &str) -> String {
    format!("{}{relative}", &file[..file.len() - file_name(file).len()])
}

/// Godot imports a node with this ending as a collider that is not drawn.
pub fn collider_node(index: IVec2) -> String {
    format!("{}-colonly", chunk_node(index))
}

pub fn chunk_node(index: IVec2) -> String {
    format!("chunk_x{}_z{}", index.x, index.y)
}

pub fn props(name: &str) -> String {
    format!("{name}_props.glb")
}

pub fn points(name: &str) -> String {
    format!("{name}_points.json")
}

/// A name in which Godot finds no import hint, even with a number after it. Godot looks for a hint
/// after a `$`, and after `-` or `_` at the end, less any digits there.
pub fn plain_node(name: &str) -> String {
    const HINTS: [&str; 11] = [
        "col",
        "colonly",
        "convcol",
        "convcolonly",
        "navmesh",
        "noimp",
        "occ",
        "occonly",
        "rigid",
        "vehicle",
        "wheel",
    ];
    let name = name.replace('$', "_");
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit() || c <= ' ' || "_.".contains(c));
    let last = stem.rsplit_once(['-', '_']).map(|(_, last)| last.to_lowercase());
    if last.is_some_and(|last| HINTS.contains(&last.as_str())) { name + "_node" } else { name }
}

/// Names a prop's mesh and nodes after its file.
pub fn model_node(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    plain_node(file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

pub fn color_map(name: &str) -> String {
    format!("maps/{name}.png")
}

pub fn snow_map(name: &str) -> String {
    companion(&color_map(name), "snow")
}

/// The normal map that lies beside a picture.
pub fn normal_map_of(picture: &str) -> String {
    companion(picture, "normal")
}

pub fn occlusion_map_of(picture: &str) -> String {
    companion(picture, "ao")
}

fn companion(picture: &str, kind: &str) -> String {
    let (stem, extension) = picture.rsplit_once('.').unwrap_or((picture, "png"));
    format!("{stem}_{kind}.{extension}")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_inside_and_suit_every_system() {
        for good in ["pass", "Col de l'Iseran é", "v1.2", "console", "com10"] {
            assert!(check_name(good).is_ok(), "{good}");
        }
        for bad in [
            "", "..", "../x", "a\\b", "a:b", "x.", " x", "nul", "COM1.x", "a\nb", "<script>",
            "\"q\"",
        ] {
            assert!(check_name(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn no_prop_becomes_a_collider_by_its_name() {
        assert_eq!(
            ["a/rock_col.glb", "Cart-Wheel_02.gltf", "a$colonly.glb", "protocol.glb"]
                .map(model_node),
            ["rock_col_node", "Cart-Wheel_02_node", "a_colonly_node", "protocol"]
        );
    }

    #[test]
    fn a_normal_map_lies_beside_its_picture() {
        assert_eq!(normal_map_of(&color_map("v1.2")), "maps/v1.2_normal.png");
        assert_eq!(chunk_node(IVec2::new(-1, 4)), "chunk_x-1_z4");
    }
}
