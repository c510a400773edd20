//! Sprites, judged from the files that a bake writes.

use crate::support::{Project, assert_mentions};
use image::RgbaImage;
use serde_json::{Value, json};

/// A 32 m square, with a snowy pillar in its north-east quarter.
fn pillar(sprites: Value) -> (Project, Value) {
    let project = Project::new();
    let in_pillar = |x, z| (22.0..28.0).contains(&x) && (4.0..10.0).contains(&z);
    project.gray("pillar.png", [33, 33], |x, z| f64::from(in_pillar(x, z)));
    let heightmap = json!({ "path": "pillar.png", "range": [0, 12] });
    (project, json!({ "heightmap": heightmap, "snow": "pillar.png", "sprites": sprites }))
}

fn baked(sprites: Value) -> Project {
    let (project, recipe) = pillar(sprites);
    project.bake(&recipe);
    project
}

pub fn sprite(project: &Project, stem: &str) -> RgbaImage {
    project.picture(&format!("baked/level/sprites/{stem}.png"))
}

/// The mean place of the white pixels, as fractions of the picture.
fn snow_center(picture: &RgbaImage) -> [f64; 2] {
    let snow: Vec<_> =
        picture.enumerate_pixels().filter(|(_, _, p)| p.0.iter().all(|&v| v > 200)).collect();
    let (x, y) = snow.iter().fold((0, 0), |(x, y), pixel| (x + pixel.0, y + pixel.1));
    [(x, picture.width()), (y, picture.height())]
        .map(|(sum, side)| f64::from(sum) / snow.len() as f64 / f64::from(side))
}

pub fn area(value: &Value) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap() as u32)
}

#[test]
fn an_asymmetric_map_is_not_mirrored() {
    let baked = baked(json!({ "size": 64, "directions": [0, 90], "pitch": 90 }));
    // From the south, north-east is far and to the right. From the east, it is near and to the right.
    let [x, y] = snow_center(&sprite(&baked, "Angle_000/level"));
    assert!(x > 0.7 && y < 0.3, "{x} {y}");
    let [x, y] = snow_center(&sprite(&baked, "Angle_090/level"));
    assert!(x > 0.7 && y > 0.7, "{x} {y}");
}

#[test]
fn nothing_is_clipped() {
    let sheet = baked(json!({ "size": [80, 64] })).json("baked/level/sprites/level.json");
    let frames = sheet["frames"].as_object().unwrap();
    assert_eq!(frames.len(), 8);
    for entry in frames.values() {
        let [left, top, width, height] = area(&entry["spriteSourceSize"]);
        assert!(left > 0 && top > 0 && left + width < 80 && top + height < 64);
    }
}

#[test]
fn the_pivot_is_the_middle_of_the_floor() {
    let baked = baked(json!({ "size": 64, "directions": 1, "pitch": 0 }));
    let entry = &baked.json("baked/level/sprites/level.json")["frames"]["Angle_000/level"];
    let [_, top, _, height] = area(&entry["spriteSourceSize"]);
    assert_eq!(entry["pivot"], json!({ "x": 0.5, "y": f64::from(top + height) / 64.0 }));
}

#[test]
fn level_ground_tilts_up_the_picture_unless_green_is_down() {
    for (green, stored) in [("up", 238), ("down", 17)] {
        let baked = baked(json!({ "size": 64, "directions": 1, "green": green }));
        let normals = sprite(&baked, "level_normal");
        let ground = normals.get_pixel(10, normals.height() * 2 / 3).0;
        assert_eq!(ground, [128, stored, 191, 255]);
    }
}

#[test]
fn files_can_be_turned_off() {
    let files = baked(json!({ "size": 16, "loose": false })).tree("baked/level");
    assert!(files.contains_key("preview.png") && files.contains_key("sprites/level.png"));
    assert!(!files.keys().any(|path| path.contains("Angle_")));
    let files = baked(json!(false)).tree("baked/level");
    assert!(!files.keys().any(|path| path == "preview.png" || path.starts_with("sprites")));
}

#[test]
fn threads_change_no_byte() {
    let (project, recipe) = pillar(json!({ "size": 48, "supersample": 3 }));
    project.write("level.bake.json", recipe.to_string());
    for threads in ["1", "3"] {
        project.succeed(&["bake", "level.bake.json", "-j", threads, "-o", threads]);
    }
    assert!(project.tree("1") == project.tree("3"));
}

#[test]
fn bad_keys_are_refused_by_name() {
    for (sprites, wanted) in [
        (json!({ "size": [64, 0] }), "sprites.size[1] must be a whole number from 8 to 16384"),
        (json!({ "directions": [] }), "sprites.directions is empty"),
        (
            json!({ "directions": [0, 359.7] }),
            "sprites.directions[1] is 359.7, which would share the name Angle_000",
        ),
        (json!({ "pitch": 91 }), "sprites.pitch must be from -90 to 90"),
        (json!({ "sun": { "elevation": -100 } }), "sprites.sun.elevation must be from -90 to 90"),
        (json!({ "size": 4000, "directions": 360 }), "lower `size` or `directions`"),
        (json!({ "size": 64, "max_size": 64 }), "do not fit a page of 64"),
        (json!({ "size": 64, "pixels_per_meter": 2 }), "has both"),
        (json!({ "columns": 20 }), "holds 15 frames"),
        (json!({ "columns": 2, "layout": "packed" }), "sprites.columns needs a grid"),
        (json!({ "directions": { "from": 0, "to": 90, "step": 1e-6 } }), "over 360 directions"),
        (json!({ "directions": { "from": 0, "to": 9, "step": 0.5 } }), "a degree apart"),
        (json!({ "overlay": "pillar.png", "size": 32 }), "needs 33 x 33"),
        (json!({ "overlay": "level.bake.json" }), "is not a PNG, JPEG, TGA"),
        (json!({ "clips": { "a": {} } }), "sprites.clips.a moves nothing"),
        (json!({ "clips": { "a": { "animation": "Walk" } } }), "needs a `model`"),
        (json!({ "clips": { "a": { "yaw": 9, "end": 1 } } }), "a.end is a time in an `animation`"),
        (json!({ "clips": { "a": { "yaw": 9, "frames": 9000 } } }), "72008 frames"),
        (json!({ "clips": { "a/b": { "yaw": 9 } } }), "becomes a file name"),
        (json!({ "clips": { "normal": { "yaw": 9 } } }), "path sprites/NAME_normal.png"),
        (json!({ "clips": { "p2": { "yaw": 9 } } }), "path sprites/NAME_p2.png"),
        (json!({ "clips": { "A": { "yaw": 9 }, "a": { "yaw": 9 } } }), "clips.a would share"),
    ] {
        let (project, recipe) = pillar(sprites);
        assert_mentions(&project.refusal(recipe), &[wanted]);
    }
}
