//! A whole sheet as Godot 4's `SpriteFrames`, in its text resource format.

use super::sheet::Sheet;
use crate::level::Pass;
use crate::paths::{angle_folder, file_name};
use crate::raster::Rect;
use crate::sprites::Placement;

/// One animation for each direction. Names hold no quote or backslash, so none needs escaping.
pub fn sprite_frames(sheet: &Sheet) -> String {
    let mut blocks = Vec::new();
    for page in 0..sheet.pages.len() {
        for (id, path) in [
            ("color", sheet.paths.picture(page, Pass::Color)),
            ("normal", sheet.paths.picture(page, Pass::Normal)),
        ] {
            let path = file_name(&path);
            blocks
                .push(format!(r#"[ext_resource type="Texture2D" path="{path}" id="{id}_{page}"]"#));
        }
    }
    for (index, page) in sheet.pages.iter().enumerate() {
        blocks.push(format!(
            "[sub_resource type=\"CanvasTexture\" id=\"page_{index}\"]\n\
             diffuse_texture = ExtResource(\"color_{index}\")\n\
             normal_texture = ExtResource(\"normal_{index}\")"
        ));
        blocks.extend(page.placements.iter().map(|at| atlas_texture(at, index, sheet.canvas)));
    }
    let animations: Vec<_> =
        (0..sheet.yaws.len()).map(|direction| animation(sheet, direction)).collect();
    blocks.push(format!(
        "[resource]\nanimations = [{}]\nmetadata/pivot = Vector2({}, {})",
        animations.join(", "),
        sheet.pivot.x,
        sheet.pivot.y
    ));
    let steps = blocks.len();
    format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n{}\n",
        blocks.join("\n\n")
    )
}

/// The margin's place is the crop's, and its size is all that was trimmed away.
fn atlas_texture(
    &Placement { frame, crop, on_page }: &Placement,
    page: usize,
    canvas: Rect,
) -> String {
    let rect = |Rect { x, y, width, height }| format!("Rect2({x}, {y}, {width}, {height})");
    let margin =
        Rect { width: canvas.width - crop.width, height: canvas.height - crop.height, ..crop };
    format!(
        "[sub_resource type=\"AtlasTexture\" id=\"frame_{frame}\"]\n\
         atlas = SubResource(\"page_{page}\")\nregion = {}\nmargin = {}",
        rect(on_page),
        rect(margin)
    )
}

/// Durations count in frames at the animation's speed.
fn animation(sheet: &Sheet, direction: usize) -> String {
    let length = sheet.clip.states.len();
    let frames: Vec<_> = (direction * length..(direction + 1) * length)
        .map(|frame| {
            format!("{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"frame_{frame}\")\n}}")
        })
        .collect();
    format!(
        "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &\"{}\",\n\"speed\": {:?}\n}}",
        frames.join(", "),
        sheet.clip.loops,
        angle_folder(sheet.yaws[direction]),
        sheet.clip.fps
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_restores_the_canvas() {
        let crop = Rect { x: 3, y: 4, width: 10, height: 20 };
        let placement = Placement { frame: 7, crop, on_page: Rect { x: 1, y: 1, ..crop } };
        let text = atlas_texture(&placement, 0, Rect { x: 0, y: 0, width: 32, height: 32 });
        assert!(text.ends_with("region = Rect2(1, 1, 10, 20)\nmargin = Rect2(3, 4, 22, 12)"));
    }
}
