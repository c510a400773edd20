//! What a 2D game needs of sprites: shadows, further passes, pivots and clean edges.

use crate::support::{Project, assert_mentions, slabs};
use image::RgbaImage;
use serde_json::{Value, json};

/// Bakes a near cube to the west and a far, glowing one to the east, each 2 m across.
fn cubes(keys: Value) -> Project {
    let mut model =
        slabs(&[("near", [-2.0, 1.0, 2.0], [2.0; 3]), ("far", [2.0, 1.0, -2.0], [2.0; 3])]);
    model["materials"][1]["emissiveFactor"] = json!([1, 0, 0]);
    let mut sprites = json!({"directions": 1, "pixels_per_meter": 8, "preview": false});
    sprites.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let project = Project::new();
    project.write("m.gltf", model.to_string());
    project.bake(&json!({"model": "m.gltf", "sprites": sprites}));
    project
}

fn frame(project: &Project, ending: &str) -> RgbaImage {
    project.picture(&format!("baked/level/sprites/Angle_000/level{ending}.png"))
}

fn pivot(project: &Project) -> [u32; 2] {
    let frame = &project.json("baked/level/sprites/level.json")["frames"]["Angle_000/level"];
    [("x", "w"), ("y", "h")].map(|(axis, side)| {
        let [share, side] = [&frame["pivot"][axis], &frame["sourceSize"][side]];
        (share.as_f64().unwrap() * side.as_f64().unwrap()).round() as u32
    })
}

#[test]
fn each_pass_shows_its_own_quantity() {
    let keys =
        json!({"pitch": 0, "pivot": "origin", "passes": ["depth", "emissive"], "mask": ["near"]});
    let project = cubes(keys);
    let [x, y] = pivot(&project);
    let [near, far] = [(x - 16, y - 8), (x + 16, y - 8)];
    let both = |ending| [near, far].map(|at| frame(&project, ending)[at].0);
    assert_eq!(both("_mask"), [[255; 4], [0, 0, 0, 255]]);
    assert_eq!(both("_emissive"), [[0, 0, 0, 255], [255, 0, 0, 255]]);

    let meta = &project.json("baked/level/sprites/level.json")["meta"];
    assert_eq!(meta["passes"]["depth"], "level_depth.png");
    let [low, high] = [0, 1].map(|end| meta["depth_range"][end].as_f64().unwrap());
    let depth = image::open(project.path("baked/level/sprites/Angle_000/level_depth.png")).unwrap();
    let depth = depth.to_luma16();
    for (at, metres) in [(near, 3.0), (far, -1.0)] {
        let read = low + (high - low) * f64::from(depth[at][0]) / 65535.0;
        assert!((read - metres).abs() < 0.002, "{read}");
    }
    assert!(!project.path("baked/level/preview.png").exists());
}

#[test]
fn a_shadow_falls_away_from_the_sun_and_is_not_clipped() {
    let sun = json!({"azimuth": 270, "elevation": 45});
    let project = cubes(
        json!({"pitch": 90, "pivot": "origin", "sun": sun, "shadow": true, "passes": ["shadow"]}),
    );
    let [x, y] = pivot(&project);
    for picture in [frame(&project, ""), frame(&project, "_shadow")] {
        assert_eq!(picture[(x + 32, y - 16)].0, [0, 0, 0, 115]);
        assert_eq!(picture[(x + 4, y - 16)][3], 0);
        assert!((0..picture.height()).all(|y| picture[(picture.width() - 1, y)][3] < 8));
    }
    let low = json!({"model": "m.gltf", "sprites": {"shadow": true, "sun": {"elevation": 2}}});
    assert_mentions(&project.refusal(low), &["shadow", "10 degrees"]);
}

#[test]
fn colour_bleeds_into_the_empty_pixels_beside_the_subject() {
    let project = cubes(json!({"pitch": 0, "pivot": "origin", "lighting": "flat"}));
    let [x, y] = pivot(&project);
    let picture = frame(&project, "");
    let row = [9, 8, 7, 6].map(|left| picture[(x - left, y - 8)].0);
    assert_eq!(row, [[255; 4], [255, 255, 255, 0], [255, 255, 255, 0], [0; 4]]);
}

#[test]
fn each_direction_can_have_a_row_and_the_preview_a_size() {
    let clips = json!({"spin": {"yaw": 90, "frames": 5}});
    let project =
        cubes(json!({"directions": 2, "columns": "frames", "clips": clips, "preview": 200}));
    let sheet = project.json("baked/level/sprites/level_spin.json");
    let row = |angle: &str, frame: usize| {
        sheet["frames"][format!("Angle_{angle}/level_spin_000{frame}")]["frame"]["y"].as_u64()
    };
    assert_eq!([row("000", 0), row("180", 0)], [row("000", 4), row("180", 4)]);
    assert!(row("000", 4) < row("180", 0));
    let preview = project.picture("baked/level/preview.png");
    assert_eq!(preview.width().max(preview.height()), 200);
}
