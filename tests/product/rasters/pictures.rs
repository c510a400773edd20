use super::survey::*;
use crate::support::{Project, assert_mentions};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};

#[test]
fn raw_files_with_channels_are_told_from_wider_samples() {
    let project = Project::new();
    let pixels = |pixel: fn(u8) -> Vec<u8>| (31..=94).flat_map(pixel).collect::<Vec<u8>>();
    for (bytes, channels) in [
        (pixels(|gray| vec![gray, 255]), 2),
        (pixels(|gray| vec![gray; 3]), 3),
        (pixels(|gray| vec![gray, gray, gray, 255]), 4),
    ] {
        let found = inspect(project.write("a.raw", bytes), "a.raw");
        assert_near(&found["range"], [31.0, 94.0], 0.0);
        assert_eq!(
            json!([found["width"], found["recipe"]["raw"]["channels"]]),
            json!([8, channels])
        );
    }
    project.write("a.raw", pixels(|gray| vec![0, gray, 255]));
    assert_mentions(&project.fail(&["inspect", "a.raw"]), &["8 x 8 u8 RGB", "channels"]);
    let heightmap =
        json!({"path": "a.raw", "raw": {"channels": 3}, "channel": "g", "range": [0, 25.5]});
    let (_, stats) = project.mesh(&json!({ "heightmap": heightmap }));
    assert!((stats["bounds"]["max"][1].as_f64().unwrap() - 9.4).abs() < 0.02, "{stats}");
}

#[test]
fn a_splat_map_is_no_map_tile() {
    let project = Project::new();
    // As Terrarium, these weights would be likely heights.
    let weights = |x: u32| [120 + x as u8, 135 - x as u8, 0];
    RgbImage::from_fn(9, 9, |x, _| Rgb(weights(x))).save(project.path("rgb.png")).unwrap();
    let clear = RgbaImage::from_fn(9, 9, |x, _| Rgba([weights(x)[0], 0, weights(x)[1], 0]));
    clear.save(project.path("rgba.png")).unwrap();
    for name in ["rgb.png", "rgba.png"] {
        let recipe = &inspect(&project, name)["recipe"];
        assert_eq!(json!([recipe["channel"], recipe["encoding"]]), json!(["r", null]));
    }
}

#[test]
fn a_scatter_mask_reads_one_channel() {
    let project = Project::new();
    project.gray("h.png", [33; 2], |_, _| 0.5);
    let thirds =
        RgbImage::from_fn(33, 33, |x, _| Rgb(if x < 8 { [0, 255, 0] } else { [255, 0, 0] }));
    thirds.save(project.path("splat.png")).unwrap();
    let recipe = |channel: &str| {
        let points = json!({"points": [[2, 0, 5], [20, 0, 5], [30, 0, 5]]});
        let mask = json!({"mask": {"path": "splat.png", "channel": channel}});
        json!({"heightmap": "h.png", "scatter": {"trees": [points, mask]}})
    };
    for (channel, count) in [("r", 2), ("g", 1), ("b", 0)] {
        assert_eq!(project.mesh(&recipe(channel)).1["instances"], count);
    }
    assert_mentions(&project.refusal(recipe("green")), &["`green`", "r, g, b or a"]);
}

#[test]
fn a_nearly_gray_picture_is_gray_in_any_lossless_format() {
    let project = Project::new();
    let picture = RgbImage::from_fn(9, 9, |x, y| {
        let mut gray = [60 + 15 * x as u8; 3];
        gray[y as usize % 3] += 2 * u8::from(y < 3);
        Rgb(gray)
    });
    for name in ["a.png", "a.webp"] {
        picture.save(project.path(name)).unwrap();
        let found = inspect(&project, name);
        assert_near(&found["range"], [60.0, 180.0], 0.0);
        assert!(found["recipe"]["channel"].is_null());
    }
}

/// The weights of the first two of a splat map's `materials`, on its left and on its right.
fn weights(project: &Project, splat: Value) -> [[u8; 2]; 2] {
    project.gray("h.png", [17; 2], |_, _| 0.5);
    let materials = json!({"a": {}, "b": {}, "c": {}, "d": {}});
    let heightmap = json!({"path": "h.png", "splat": splat});
    project.bake(&json!({"heightmap": heightmap, "materials": materials, "maps": {"weights": true}, "sprites": false}));
    // The built-in materials fill the first picture.
    let own = project.picture("baked/level/maps/level_weights_1.png");
    [2, 14].map(|x| [own[(x, 8)][0], own[(x, 8)][1]])
}

#[test]
fn a_splat_maps_alpha_is_a_weight_or_transparency_or_nothing_as_its_pixels_show() {
    let project = Project::new();
    let four = json!(["a", "b", "c", "d"]);
    for (halves, materials, expected) in [
        ([[255, 0, 0, 255], [0, 255, 0, 255]], &four, [[255, 0], [0, 255]]),
        ([[255, 0, 0, 0], [0, 51, 0, 204]], &four, [[255, 0], [0, 51]]),
        ([[255, 0, 0, 0], [0, 51, 0, 204]], &json!(["a", "b"]), [[255, 0], [0, 51]]),
        ([[255; 4], [255, 255, 255, 0]], &json!(["a"]), [[255, 0], [0, 0]]),
        ([[255; 4], [255, 255, 255, 0]], &json!(["a", "", "", ""]), [[255, 0], [255, 0]]),
    ] {
        let picture = RgbaImage::from_fn(17, 17, |x, _| Rgba(halves[usize::from(x > 8)]));
        picture.save(project.path("s.png")).unwrap();
        project.write("s.raw", picture.as_raw());
        let raw =
            json!({"path": "s.raw", "materials": materials, "raw": {"type": "u8", "channels": 4}});
        for splat in [json!({"path": "s.png", "materials": materials}), raw] {
            assert_eq!(weights(&project, splat), expected, "{halves:?} as {materials}");
        }
    }
    let blend =
        RgbaImage::from_fn(17, 17, |x, _| Rgba([255 - 15 * x as u8, 10 * x as u8, 0, 5 * x as u8]));
    project.write("s.raw", blend.as_raw());
    assert_eq!(
        weights(&project, json!({"path": "s.raw", "materials": four})),
        [[225, 20], [45, 140]]
    );
}

#[test]
fn an_oblong_level_can_have_square_maps() {
    let project = Project::new();
    project.gray("h.png", [41, 21], |_, z| z / 20.0);
    let heightmap = json!({"path": "h.png", "range": [0, 8]});
    project.bake(&json!({"heightmap": heightmap, "maps": {"size": [33, 33], "heights": "png"}, "sprites": false}));
    let heights =
        image::open(project.path("baked/level/maps/level_height.png")).unwrap().into_luma16();
    assert_eq!(
        [heights.dimensions(), project.picture("baked/level/maps/level.png").dimensions()],
        [(33, 33); 2]
    );
    assert!(
        heights
            .enumerate_pixels()
            .all(|(_, y, pixel)| (u32::from(pixel[0])).abs_diff(y * 2048) < 4)
    );
    assert_eq!(
        project.json("baked/level/manifest.json")["heights"]["spacing"],
        json!([1.25, 0.625])
    );
}
