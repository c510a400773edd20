//! Bytes to values, and values to bytes.

mod aseprite;
pub mod atlas;
pub mod depfile;
pub mod gltf;
pub mod godot;
pub mod height_pictures;
pub mod packet;
pub mod picture;
pub mod points;
pub mod sheet;
pub mod tiled;

use crate::spec::SheetFormat;
use anyhow::Result;

/// One page's description. Godot's holds every page.
pub fn describe(sheet: &sheet::Sheet, format: SheetFormat, page: usize) -> Result<Vec<u8>> {
    match format {
        SheetFormat::Godot => Ok(godot::sprite_frames(sheet).into_bytes()),
        SheetFormat::TexturePacker => json(&sheet::texture_packer(sheet, page)),
        SheetFormat::Aseprite => json(&aseprite::describe(sheet, page)),
    }
}

/// JSON as every output has it: indented, with a final newline.
pub fn json(value: &impl serde::Serialize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)?;
    bytes.push(b'\n');
    Ok(bytes)
}
