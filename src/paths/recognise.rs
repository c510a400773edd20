//! Tells what the paths in a manifest are.

use super::{MANIFEST, PREVIEW};

/// Whether a path from a manifest names something under the folder that it is joined to.
pub fn stays_inside(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
}

/// Whether a bake of the level `name` could write this path.
pub fn is_output_of(name: &str, path: &str) -> bool {
    let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
    let extensions: &[&str] = match folder {
        "" => &["glb", "gltf", "bin", "json"],
        "chunks" => &["glb", "gltf", "bin"],
        "maps" | "textures" | "chunks/textures" => &["png", "jpg"],
        "sprites" => &["png", "json", "tres"],
        _ if folder
            .strip_prefix("sprites/Angle_")
            .is_some_and(|yaw| yaw.parse::<u16>().is_ok()) =>
        {
            &["png"]
        }
        _ => &[],
    };
    let is_named = file
        .to_lowercase()
        .strip_prefix(&name.to_lowercase())
        .is_some_and(|rest| rest.starts_with(['.', '_']));
    path == PREVIEW
        || (path != MANIFEST
            && is_named
            && file.rsplit_once('.').is_some_and(|(_, found)| extensions.contains(&found)))
}

fn is_in_sprites(path: &str, extension: &str) -> bool {
    path.strip_prefix("sprites/")
        .is_some_and(|file| !file.contains('/') && file.ends_with(extension))
}

/// Whether this is a page of a sheet, or its normal map.
pub fn is_sheet_picture(path: &str) -> bool {
    is_in_sprites(path, ".png")
}

/// Whether this is a page's TexturePacker JSON.
pub fn is_sheet_description(path: &str) -> bool {
    is_in_sprites(path, ".json") && !path.ends_with(".aseprite.json")
}

/// The JSON that may lie beside a page: TexturePacker's, and Aseprite's.
pub fn descriptions_of(picture: &str) -> [String; 2] {
    ["json", "aseprite.json"]
        .map(|extension| format!("{}.{extension}", picture.trim_end_matches(".png")))
}
