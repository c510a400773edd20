//! Every export path, for writers and readers alike.
//!
//! Paths are relative to the level's folder, with `/` between their parts.

use crate::level::{Container, PictureFormat};
use anyhow::{Result, bail};
use glam::IVec2;

pub const MANIFEST: &str = "manifest.json";
pub const PREVIEW: &str = "preview.png";
/// Holds the lock file and, during a bake, its temporaries.
pub const WORK_FOLDER: &str = ".snowbake";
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
    Detail(usize),
    Collision,
}

pub fn layer_stem(stem: &str, layer: Layer) -> String {
    match layer {
        Layer::Detail(0) => stem.into(),
        Layer::Detail(lod) => format!("{stem}_lod{lod}"),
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

/// `Angle_` and the yaw, rounded and wrapped into 0..359.
pub fn angle_folder(yaw: f64) -> String {
    format!("Angle_{:03}", yaw.rem_euclid(360.0).round() as u32 % 360)
}

/// A frame's name in a sheet's description, and the stem of its loose picture.
pub fn frame_key(name: &str, yaw: f64) -> String {
    format!("{}/{name}", angle_folder(yaw))
}

/// The stem of a sheet's page; `page` counts from 0.
pub fn sheet_page(name: &str, page: usize) -> String {
    if page == 0 { name.into() } else { format!("{name}_p{}", page + 1) }
}

pub fn sprite_picture(stem: &str) -> String {
    format!("sprites/{stem}.png")
}

pub fn sheet_description(stem: &str) -> String {
    format!("sprites/{stem}.json")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaws_are_rounded_and_wrapped_and_pages_count_from_1() {
        assert_eq!([22.5, -45.0, 359.6].map(angle_folder), ["Angle_023", "Angle_315", "Angle_000"]);
        assert_eq!([0, 1].map(|page| sheet_page("a", page)), ["a", "a_p2"]);
    }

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
    fn a_normal_map_lies_beside_its_picture() {
        assert_eq!(normal_map_of(&color_map("v1.2")), "maps/v1.2_normal.png");
        assert_eq!(chunk_node(IVec2::new(-1, 4)), "chunk_x-1_z4");
    }
}
