//! The names of levels, and of nodes in glTF files.

use anyhow::{Result, anyhow, bail};
use glam::IVec2;
use std::collections::BTreeSet;

/// Leaves room for suffixes within the 255 bytes that file systems allow.
const MAX_NAME_BYTES: usize = 100;

/// Refuses what no file's name may hold, quotes and backslashes among it.
pub fn check_characters(name: &str) -> Result<()> {
    match name.chars().find(|&c| c.is_control() || r#"<>:"/\|?*"#.contains(c)) {
        Some(bad) => bail!("cannot hold {bad:?}, because it becomes a file name: {name:?}"),
        None => Ok(()),
    }
}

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
    }
    check_characters(name)?;
    if name.starts_with(['.', ' ']) || name.ends_with(['.', ' ']) {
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

/// Refuses the first name of a structure that is illegal, or would share a node or a file with a chunk or
/// with another structure.
pub fn check_structure_names<'a>(
    names: impl Iterator<Item = &'a String>,
) -> Result<(), (&'a str, anyhow::Error)> {
    let is_chunks = |name: &str| {
        let indices = ["x", CHUNK_NODE, SNOW_NODE]
            .iter()
            .find_map(|start| name.strip_prefix(start)?.split_once("_z"));
        indices.is_some_and(|(x, z)| {
            x.parse::<i32>().is_ok()
                && z.split('_').next().is_some_and(|z| z.parse::<i32>().is_ok())
        })
    };
    let mut taken = BTreeSet::new();
    for name in names {
        let lower = name.to_lowercase();
        let ending = lower.trim_end_matches(|c: char| c.is_ascii_digit());
        let fault = if is_chunks(&lower) {
            Err(anyhow!("is named like a chunk, whose node or file it could replace"))
        } else if ending.ends_with("_lod")
            || ["_collision", "_snow", "-colonly"].iter().any(|end| lower.ends_with(end))
        {
            Err(anyhow!("ends as the names of detail levels, collision meshes or snow do"))
        } else if !taken.insert(lower) {
            Err(anyhow!(
                "differs from another name only in letter case, so they would share a file"
            ))
        } else {
            check_name(name)
        };
        fault.map_err(|error| (name.as_str(), error))?;
    }
    Ok(())
}

/// How the names of a chunk's nodes start.
pub const CHUNK_NODE: &str = "chunk_x";
pub const SNOW_NODE: &str = "snow_x";

/// The node of the walls round the play area.
pub const WALLS_NODE: &str = "play_area";

pub fn water_node(name: &str) -> String {
    format!("water_{name}")
}

pub fn chunk_node(index: IVec2) -> String {
    format!("{CHUNK_NODE}{}_z{}", index.x, index.y)
}

pub fn snow_node(index: IVec2) -> String {
    format!("{SNOW_NODE}{}_z{}", index.x, index.y)
}

/// Names a prop among the models of a Godot scene.
pub fn library_node(prop: u16) -> String {
    format!("model_{prop}")
}

/// Godot imports a node with this ending as a collider that is not drawn.
pub fn collider_of(node: &str) -> String {
    format!("{node}-colonly")
}

/// The same for a convex one.
pub fn convex_collider_of(node: &str) -> String {
    format!("{node}-convcolonly")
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
}
