//! Bytes to values, and values to bytes.

pub mod aseprite;
pub mod depfile;
pub mod gltf;
pub mod godot;
pub mod heights;
pub mod manifest;
pub mod picture;
pub mod points;
pub mod sheet;

/// JSON as every output has it: indented, with a final newline.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)?;
    bytes.push(b'\n');
    Ok(bytes)
}
