//! A whole sheet as Godot 4's `SpriteFrames`, in its text resource format.

use crate::base::raster::Rect;
use crate::spec::Pass;
use crate::write::sheet::{Run, Sheet, SheetFrame};

/// One animation for each direction. Names hold no quote or backslash, so none needs escaping.
pub fn sprite_frames(sheet: &Sheet) -> String {
    let mut blocks = Vec::new();
    for page in 0..sheet.pages.len() {
        for (id, pass) in [("color", Pass::Color), ("normal", Pass::Normal)] {
            let path = sheet.file(page, pass);
            blocks
                .push(format!(r#"[ext_resource type="Texture2D" path="{path}" id="{id}_{page}"]"#));
        }
    }
    for index in 0..sheet.pages.len() {
        blocks.push(format!(
            "[sub_resource type=\"CanvasTexture\" id=\"page_{index}\"]\n\
             diffuse_texture = ExtResource(\"color_{index}\")\n\
             normal_texture = ExtResource(\"normal_{index}\")"
        ));
        blocks.extend(
            sheet.frames_on(index).map(|number| atlas_texture(number, &sheet.frames[number])),
        );
    }
    let animations: Vec<_> = sheet.runs.iter().map(animation).collect();
    let pivot = |run: &Run| {
        let pivot = sheet.frames[run.frames.start].pivot;
        format!("Vector2({}, {})", pivot.x, pivot.y)
    };
    let metadata = if !sheet.is_atlas {
        format!("pivot = {}", pivot(&sheet.runs[0]))
    } else {
        let entries: Vec<_> =
            sheet.runs.iter().map(|run| format!("\"{}\": {}", run.name, pivot(run))).collect();
        format!("pivots = {{\n{}\n}}", entries.join(",\n"))
    };
    blocks
        .push(format!("[resource]\nanimations = [{}]\nmetadata/{metadata}", animations.join(", ")));
    let steps = blocks.len();
    format!(
        "[gd_resource type=\"SpriteFrames\" load_steps={steps} format=3]\n\n{}\n",
        blocks.join("\n\n")
    )
}

/// The margin's place is the crop's, and its size is all that was trimmed away.
fn atlas_texture(
    frame: usize,
    &SheetFrame { page, canvas, crop, on_page, .. }: &SheetFrame,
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
fn animation(run: &Run) -> String {
    let frames: Vec<_> = (run.frames.clone())
        .map(|frame| {
            format!("{{\n\"duration\": 1.0,\n\"texture\": SubResource(\"frame_{frame}\")\n}}")
        })
        .collect();
    format!(
        "{{\n\"frames\": [{}],\n\"loop\": {},\n\"name\": &\"{}\",\n\"speed\": {:?}\n}}",
        frames.join(", "),
        run.loops,
        run.name,
        run.fps
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margin_restores_the_canvas() {
        let crop = Rect { x: 3, y: 4, width: 10, height: 20 };
        let canvas = Rect { x: 0, y: 0, width: 32, height: 32 };
        let on_page = Rect { x: 1, y: 1, ..crop };
        let pivot = glam::Vec2::ZERO;
        let text = atlas_texture(
            7,
            &SheetFrame {
                key: String::new(),
                page: 0,
                canvas,
                crop,
                on_page,
                pivot,
                pixels_per_meter: 1.0,
            },
        );
        assert!(text.ends_with("region = Rect2(1, 1, 10, 20)\nmargin = Rect2(3, 4, 22, 12)"));
    }
}
