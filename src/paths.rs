//! Every export path, for writers and readers alike.
//!
//! Paths are relative to the level's folder, with `/` between their parts.

use crate::level::{Clip, Container, PictureFormat, SheetFormat, SpriteSettings};
use anyhow::{Result, bail};
use glam::IVec2;
use std::collections::BTreeSet;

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

/// `Angle_` and the yaw, rounded and wrapped into 0..359.
pub fn angle_folder(yaw: f64) -> String {
    format!("Angle_{:03}", yaw.rem_euclid(360.0).round() as u32 % 360)
}

/// `stem` is a page's, or a frame's key.
pub fn sprite_picture(stem: &str) -> String {
    format!("sprites/{stem}.png")
}

/// The names of one clip's files and frames. Pages and frames count from 0.
pub struct SheetPaths {
    stem: String,
    is_still: bool,
}

impl SheetPaths {
    pub fn new(level: &str, clip: &Clip) -> Self {
        let stem = clip.name.as_ref().map_or(level.into(), |clip| format!("{level}_{clip}"));
        Self { stem, is_still: clip.name.is_none() }
    }

    fn page_stem(&self, page: usize) -> String {
        if page == 0 { self.stem.clone() } else { format!("{}_p{}", self.stem, page + 1) }
    }

    pub fn picture(&self, page: usize) -> String {
        sprite_picture(&self.page_stem(page))
    }

    pub fn normal_map(&self, page: usize) -> String {
        normal_map_of(&self.picture(page))
    }

    /// Godot's describes every page, and is named for the first.
    pub fn description(&self, format: SheetFormat, page: usize) -> String {
        let extension = match format {
            SheetFormat::TexturePacker => "json",
            SheetFormat::Godot => "tres",
            SheetFormat::Aseprite => "aseprite.json",
        };
        format!("sprites/{}.{extension}", self.page_stem(page))
    }

    /// Names one direction's frames in a description.
    pub fn animation_key(&self, yaw: f64) -> String {
        format!("{}/{}", angle_folder(yaw), self.stem)
    }

    /// A frame's name in a description, and the stem of its loose picture.
    pub fn frame_key(&self, yaw: f64, frame: usize) -> String {
        let key = self.animation_key(yaw);
        if self.is_still { key } else { format!("{key}_{frame:04}") }
    }
}

/// The files of a clip whose sheet has so many pages. Only the first page is certain before drawing.
pub fn clip_files(
    level: &str,
    settings: &SpriteSettings,
    clip: &Clip,
    pages: usize,
) -> Vec<String> {
    let (sheet, mut files) = (SheetPaths::new(level, clip), Vec::new());
    for page in 0..pages {
        files.extend([sheet.picture(page), sheet.normal_map(page)]);
        let formats =
            settings.formats.iter().filter(|&&format| page == 0 || format != SheetFormat::Godot);
        files.extend(formats.map(|&format| sheet.description(format, page)));
    }
    for &yaw in settings.yaws.iter().filter(|_| settings.loose) {
        for frame in 0..clip.moments.len() {
            let picture = sprite_picture(&sheet.frame_key(yaw, frame));
            files.extend([normal_map_of(&picture), picture]);
        }
    }
    files
}

/// What the sprite stage is sure to write: all but the further pages of sheets.
pub fn sprite_files(level: &str, settings: &SpriteSettings) -> Vec<String> {
    let files = settings.clips.iter().flat_map(|clip| clip_files(level, settings, clip, 1));
    files.chain([PREVIEW.into()]).collect()
}

/// A clip's name, and a path that it could share with an earlier clip at any number of pages.
pub fn shared_sprite_path(settings: &SpriteSettings) -> Option<(&str, String)> {
    let mut taken = BTreeSet::new();
    settings.clips.iter().find_map(|clip| {
        // No page is empty. `_p2` is always kept, so that one more direction breaks no recipe.
        let most_pages = (settings.yaws.len() * clip.moments.len()).max(2);
        let mut files = clip_files("NAME", settings, clip, most_pages).into_iter();
        let shared = files.find(|path| !taken.insert(path.to_lowercase()))?;
        Some((clip.name.as_deref()?, shared))
    })
}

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

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaws_are_rounded_and_wrapped_and_pages_count_from_1() {
        assert_eq!([22.5, -45.0, 359.6].map(angle_folder), ["Angle_023", "Angle_315", "Angle_000"]);
        let sheet = SheetPaths { stem: "a_run".into(), is_still: false };
        assert_eq!(
            [sheet.picture(0), sheet.normal_map(1)],
            ["sprites/a_run.png", "sprites/a_run_p2_normal.png"]
        );
        assert_eq!(sheet.frame_key(45.0, 7), "Angle_045/a_run_0007");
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
