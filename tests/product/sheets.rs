//! Sheets and their descriptions, checked against the loose frames.

use crate::sprites::{area, sprite};
use crate::support::{Project, assert_mentions};
use image::{RgbaImage, imageops};
use serde_json::{Value, json};

const CANVAS: [u32; 2] = [20, 32];

/// A leaning plank, whose outline changes as it turns: three directions of four frames.
fn plank(mut sprites: Value) -> Value {
    sprites["size"] = json!(CANVAS);
    sprites["directions"] = json!({ "from": 0, "to": 90, "step": 45 });
    sprites["clips"] = json!({ "spin": { "yaw": 360, "frames": 4, "fps": 8 } });
    let volume = json!([{ "add": { "box": { "size": [3, 16, 1] } }, "rotate": [0, 0, 15] }]);
    json!({ "volume": volume, "mesh": { "cell_size": 0.4, "textures": false }, "maps": false, "sprites": sprites })
}

fn description(project: &Project, name: &str) -> Value {
    project.json(&format!("baked/level/sprites/{name}"))
}

fn pages(project: &Project) -> Vec<Value> {
    let first = description(project, "level_spin.json");
    let others = first["meta"]["related_multi_packs"].as_array().cloned().unwrap_or_default();
    let others = others.iter().map(|name| description(project, name.as_str().unwrap()));
    [first].into_iter().chain(others).collect()
}

fn assert_restores_loose_frames(project: &Project, page: &Value) {
    for (file, suffix, empty) in
        [("image", "", [0; 4]), ("normal_map", "_normal", [128, 128, 255, 0])]
    {
        let picture =
            sprite(project, page["meta"][file].as_str().unwrap().trim_end_matches(".png"));
        for (key, entry) in page["frames"].as_object().unwrap() {
            let [x, y, width, height] = area(&entry["frame"]);
            let [left, top, ..] = area(&entry["spriteSourceSize"]);
            let mut restored = RgbaImage::from_pixel(CANVAS[0], CANVAS[1], empty.into());
            let kept = imageops::crop_imm(&picture, x, y, width, height);
            imageops::replace(&mut restored, &*kept, left.into(), top.into());
            // Colour bleeds into empty pixels, some of which are trimmed away.
            let mut loose = sprite(project, &format!("{key}{suffix}"));
            for (x, y, pixel) in loose.enumerate_pixels_mut() {
                let is_kept = (left..left + width).contains(&x) && (top..top + height).contains(&y);
                if !is_kept && pixel[3] == 0 {
                    *pixel = empty.into();
                }
            }
            assert!(restored == loose, "{key}{suffix}");
        }
    }
}

#[test]
fn every_trim_and_layout_restores_the_loose_frames_without_overlap() {
    for trim in ["uniform", "tight", "none"] {
        for layout in ["grid", "packed"] {
            let project = Project::new();
            project.bake(&plank(json!({ "trim": trim, "layout": layout, "max_size": 72 })));
            let still = description(&project, "level.json");
            let mut count = 0;
            for page in pages(&project) {
                assert_restores_loose_frames(&project, &page);
                assert!(
                    ["w", "h"]
                        .iter()
                        .all(|side| page["meta"]["size"][side].as_u64().unwrap() <= 72)
                );
                let entries: Vec<_> = page["frames"].as_object().unwrap().values().collect();
                for (index, entry) in entries.iter().enumerate() {
                    assert_eq!(entry["anchor"], still["frames"]["Angle_000/level"]["pivot"]);
                    let a = area(&entry["frame"]);
                    for b in entries[..index].iter().map(|other| area(&other["frame"])) {
                        // Two extrusions and the padding lie between frames.
                        let parted =
                            |i: usize| a[i] + a[i + 2] + 4 <= b[i] || b[i] + b[i + 2] + 4 <= a[i];
                        assert!(parted(0) || parted(1), "{trim} {layout}: {a:?} {b:?}");
                    }
                }
                for keys in page["animations"].as_object().unwrap().values() {
                    let keys = keys.as_array().unwrap();
                    assert!(
                        keys.iter().all(|key| page["frames"][key.as_str().unwrap()].is_object())
                    );
                    count += keys.len();
                }
            }
            assert_eq!(count, 12, "{trim} {layout}");
        }
    }
}

#[test]
fn the_formats_agree_and_an_overlay_marks_colour_alone() {
    let project = Project::new();
    RgbaImage::from_pixel(2, 2, [255, 0, 0, 255].into()).save(project.path("mark.png")).unwrap();
    project.bake(&plank(json!({
        "formats": ["json", "godot", "aseprite"],
        "overlay": { "path": "mark.png", "anchor": "top_right", "opacity": 0.5 },
        "trim": "tight",
        "power_of_two": true,
    })));
    let page = description(&project, "level_spin.json");
    assert_restores_loose_frames(&project, &page);
    assert!(sprite(&project, "level_spin").width().is_power_of_two());
    let corner = |stem| sprite(&project, stem).get_pixel(19, 0).0;
    assert_eq!(corner("Angle_045/level_spin_0001"), [255, 0, 0, 128]);
    assert_eq!(corner("Angle_045/level_spin_0001_normal"), [128, 128, 255, 0]);

    let frame = &page["frames"]["Angle_045/level_spin_0001"]["frame"];
    let aseprite = description(&project, "level_spin.aseprite.json");
    assert_eq!(&aseprite["frames"]["5"]["frame"], frame);
    assert_eq!(aseprite["frames"]["5"]["duration"], 125);
    let tag = &aseprite["meta"]["frameTags"][1];
    assert_eq!(json!([tag["name"], tag["from"], tag["to"]]), json!(["Angle_045/level_spin", 4, 7]));

    let godot = String::from_utf8(project.read("baked/level/sprites/level_spin.tres")).unwrap();
    let [x, y, w, h] = area(frame);
    let region = format!(
        "\"frame_5\"]\natlas = SubResource(\"page_0\")\nregion = Rect2({x}, {y}, {w}, {h})"
    );
    assert_mentions(
        &godot,
        &[&region, "&\"Angle_045\"", "\"speed\": 8.0", "level_spin_normal.png"],
    );
}

#[test]
fn a_transparent_sheet_is_refused() {
    let mut recipe = plank(json!({}));
    recipe["volume"][0]["material"] = "void".into();
    recipe["materials"] = json!({ "void": { "kind": "absorbing", "color": "#000000" } });
    assert_mentions(&Project::new().refusal(recipe), &["wholly transparent", "absorbing"]);
}
