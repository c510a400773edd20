//! The shapes that the paths of outputs take. Writers fill them in, and clean-up matches them.

use super::check_name;

/// A path in which `NAME*` is the level's name and a suffix, and `###` is three digits. A suffix is
/// empty or starts with `_`.
#[derive(Clone, Copy, Debug)]
pub struct Pattern(&'static str);

const STEM: &str = "NAME*";
const DIGITS: &str = "###";

macro_rules! patterns {
    ($($name:ident = $text:literal,)+) => {
        impl Pattern {
            $(pub const $name: Self = Self($text);)+
            const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

patterns! {
    GLB = "NAME*.glb",
    GLTF = "NAME*.gltf",
    BUFFER = "NAME*.bin",
    PNG_TEXTURE = "textures/NAME*.png",
    JPEG_TEXTURE = "textures/NAME*.jpg",
    CHUNK_GLB = "chunks/NAME*.glb",
    CHUNK_GLTF = "chunks/NAME*.gltf",
    CHUNK_BUFFER = "chunks/NAME*.bin",
    CHUNK_PNG_TEXTURE = "chunks/textures/NAME*.png",
    CHUNK_JPEG_TEXTURE = "chunks/textures/NAME*.jpg",
    MAP = "maps/NAME*.png",
    RAW_MAP = "maps/NAME*.r16",
    EXR_MAP = "maps/NAME*.exr",
    SCENE = "NAME*.tscn",
    SCENE_SCRIPT = "godot/NAME*.gd",
    SCENE_MODELS = "godot/NAME*.glb",
    POINTS = "NAME*_points.json",
    PREVIEW = "preview.png",
    VIEW = "views/NAME*.png",
    SHEET = "sprites/NAME*.png",
    TEXTURE_PACKER = "sprites/NAME*.json",
    ASEPRITE = "sprites/NAME*.aseprite.json",
    SPRITE_FRAMES = "sprites/NAME*.tres",
    FRAME = "sprites/Angle_###/NAME*.png",
}

impl Pattern {
    pub const MESHES: [Self; 5] =
        [Self::GLB, Self::GLTF, Self::CHUNK_GLB, Self::CHUNK_GLTF, Self::SCENE_MODELS];
    pub const TEXTURES: [Self; 4] =
        [Self::PNG_TEXTURE, Self::JPEG_TEXTURE, Self::CHUNK_PNG_TEXTURE, Self::CHUNK_JPEG_TEXTURE];

    pub fn fill(self, name: &str, suffix: &str) -> String {
        self.0.replacen(STEM, &format!("{name}{suffix}"), 1)
    }

    pub(super) fn fill_numbered(self, name: &str, suffix: &str, number: u32) -> String {
        // The digits come before the name, so a name that holds `###` keeps it.
        self.fill(name, suffix).replacen(DIGITS, &format!("{number:03}"), 1)
    }

    /// The suffix that fills this pattern to make `path`, if any does. The name's case does not count.
    pub fn suffix<'a>(self, name: &str, path: &'a str) -> Option<&'a str> {
        let Some((folder, ending)) = self.0.split_once(STEM) else {
            return (path == self.0).then_some("");
        };
        let (found_folder, file) = path.split_at_checked(folder.len())?;
        let (found_name, suffix) = file.strip_suffix(ending)?.split_at_checked(name.len())?;
        let fits = |(found, wanted): (u8, u8)| {
            if wanted == b'#' { found.is_ascii_digit() } else { found == wanted }
        };
        let matches = found_folder.bytes().zip(folder.bytes()).all(fits)
            && found_name.to_lowercase() == name.to_lowercase()
            && (suffix.is_empty() || (suffix.starts_with('_') && !suffix.contains('/')));
        matches.then_some(suffix)
    }
}

/// Whether a bake of the level `name` could write this path, under some recipe.
pub fn is_output_of(name: &str, path: &str) -> bool {
    view_name(path).is_some()
        || Pattern::ALL.iter().any(|pattern| pattern.suffix(name, path).is_some())
}

/// The view that a path is the picture of. It is named for the view alone, and not for the level.
pub fn view_name(path: &str) -> Option<&str> {
    let (folder, ending) = Pattern::VIEW.0.split_once(STEM)?;
    path.strip_prefix(folder)?.strip_suffix(ending).filter(|name| check_name(name).is_ok())
}

/// Whether a path from a manifest names something under the folder that it is joined to.
pub fn stays_inside(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':', '\0']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_a_level_could_make_are_its_own() {
        for own in
            ["v1.2.glb", "V1.2_lod1.glb", "sprites/Angle_045/v1.2_run_0001.png", "preview.png"]
        {
            assert!(is_output_of("v1.2", own), "{own}");
        }
        for other in [
            "manifest.json",
            "v1.2.json",
            "v1.23.glb",
            "v1.2.glb.meta",
            "maps/v1.2_a/b.png",
            "sprites/Angle_top/v1.2.png",
            "../v1.2.glb",
        ] {
            assert!(!is_output_of("v1.2", other), "{other}");
        }
    }
}
