use super::survey::*;
use crate::support::{Project, assert_mentions};
use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;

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
