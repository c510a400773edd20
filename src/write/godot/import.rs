//! The `.import` files that tell Godot how to read an output. Godot completes and rewrites them, so
//! they are the user's once written.

use crate::export::paths::Pattern;

/// Either of these treats each chunk alone, which opens cracks between them.
const CRACKING: [&str; 2] = ["meshes/generate_lods=true", "meshes/force_disable_compression=false"];

const MESH: &str = "[remap]

importer=\"scene\"
importer_version=1

[params]

meshes/generate_lods=false
meshes/force_disable_compression=true
";
const PICTURE: &str = "[remap]\n\nimporter=\"texture\"\n\n[params]\n\n";

pub fn path_of(output: &str) -> String {
    format!("{output}.import")
}

/// The settings of an output of the level `name`, if Godot's defaults would spoil it.
pub fn settings(name: &str, path: &str) -> Option<String> {
    let suffix = |patterns: &[Pattern]| patterns.iter().find_map(|each| each.suffix(name, path));
    if let Some(suffix) = suffix(&Pattern::MESHES) {
        // Only there are endings such as `-colonly` meant as hints.
        let hints = suffix.ends_with("_collision");
        return Some(format!("{MESH}nodes/use_name_suffixes={hints}\n"));
    } else if suffix(&Pattern::TEXTURES).is_some() {
        return Some(format!("{PICTURE}mipmaps/generate=true\n"));
    }
    // Its alpha is a weight like the others, and no transparency.
    let is_weights = suffix(&[Pattern::MAP])?.starts_with("_weights_");
    is_weights
        .then(|| format!("{PICTURE}process/fix_alpha_border=false\ndetect_3d/compress_to=0\n"))
}

/// Whether the settings of a file of chunks open cracks.
pub fn opens_cracks(settings: &str) -> bool {
    settings.lines().any(|line| CRACKING.contains(&line.trim()))
}
