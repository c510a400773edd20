//! A scene for Godot, and maps for an engine's own terrain. `make conformance` runs Godot itself.

use crate::support::{Glb, Project, assert_mentions, hills};
use serde_json::{Value, json};

/// Snowy hills, with a tunnel through them and a shaft down to that.
fn level(project: &Project, keys: Value) -> Value {
    project.gray("h.png", [65, 49], hills);
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "range": [10, 30], "pixel_size": 2, "origin": [-20, 6] },
        "snow": { "depth": 1.5, "line": [17, 22], "shed": [30, 45] },
        "materials": { "tar": { "color": "#202020", "snow": 0 } },
        "volume": [
            { "subtract": { "tube": { "points": [[-30, 2, 46], [120, 2, 46]], "radius": 4 } } },
            { "subtract": { "cylinder": { "radius": 5, "height": 60 } }, "at": [20, 30, 46] },
            { "add": { "box": { "size": [10, 40, 10] } }, "at": [80, 15.5, 86], "material": "tar" },
        ],
        "mesh": { "chunk_cells": 32 },
        "sprites": false,
    });
    recipe.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    recipe
}

fn shares(project: &Project, file: &str) -> Vec<f64> {
    let bytes = project.read(&format!("baked/level/maps/level_{file}"));
    let steps = match file.ends_with(".r16") {
        true => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect(),
        false => image::load_from_memory(&bytes).unwrap().into_luma16().into_raw(),
    };
    steps.into_iter().map(|step: u16| f64::from(step) / 65_535.0).collect()
}

fn tops(project: &Project) -> Vec<f64> {
    Glb::read(&project.read("baked/level/level.glb")).tops([65, 49], 2.0)
}

#[test]
fn heights_read_back_to_within_a_step_of_the_surface() {
    for (format, extension) in [("png", "png"), ("raw", "r16")] {
        let project = Project::new();
        let keys =
            json!({ "maps": { "heights": format }, "mesh": { "max_error": 0 }, "volume": [] });
        project.bake(&level(&project, keys));
        let heights = project.json("baked/level/manifest.json")["heights"].take();
        assert_eq!(
            [&heights["spacing"], &heights["origin"]],
            [&json!([2.0, 2.0]), &json!([-20.0, 6.0])]
        );
        let [low, high] = [0, 1].map(|end| heights["range"][end].as_f64().unwrap());
        let step = (high - low) / 65_535.0;
        let [top, ground, depth] = ["height", "ground", "depth"]
            .map(|name| shares(&project, &format!("{name}.{extension}")));
        for (index, meshed) in tops(&project).into_iter().enumerate() {
            // A vertex keeps a hundredth of a cell from lattice points, and the true surface does not.
            let is_held_off = (meshed - 2.0 * (meshed / 2.0).round()).abs() < 0.0201;
            let gap = (low + top[index] * (high - low) - meshed).abs();
            assert!(gap <= step + 0.02 * f64::from(is_held_off), "{index}: {meshed}");
            let snow = depth[index] * heights["depth"].as_f64().unwrap();
            assert!((snow - (top[index] - ground[index]) * (high - low)).abs() < 2.0 * step);
        }
    }
}

#[test]
fn the_exported_ground_bakes_to_the_same_ground() {
    for (format, extension) in [("png", "png"), ("raw", "r16"), ("exr", "exr")] {
        let project = Project::new();
        let keys =
            json!({ "maps": { "heights": format }, "mesh": { "max_error": 0 }, "volume": [] });
        let mut recipe = level(&project, keys);
        project.bake(&recipe);
        let heights = project.json("baked/level/manifest.json")["heights"].take();
        let path = format!("ground.{extension}");
        project.write(&path, project.read(&format!("baked/level/maps/level_{path}")));
        recipe.as_object_mut().unwrap().remove("snow");
        project.mesh(&recipe);
        let original = tops(&project);
        recipe["heightmap"] =
            json!({ "path": path, "pixel_size": heights["spacing"], "origin": heights["origin"] });
        if format != "exr" {
            recipe["heightmap"]["range"] = heights["range"].clone();
        }
        if format == "raw" {
            recipe["heightmap"]["raw"] = json!({ "width": heights["size"][0] });
        }
        project.mesh(&recipe);
        assert!(original.iter().zip(tops(&project)).all(|(a, b)| (a - b).abs() < 4e-4), "{format}");
    }
}

#[test]
fn holes_are_where_an_edit_opens_the_ground_and_weights_sum_to_255() {
    let project = Project::new();
    for size in [65, 100, 23] {
        project.bake(&level(
            &project,
            json!({ "maps": { "heights": "png", "weights": true, "size": size } }),
        ));
        let manifest = project.json("baked/level/manifest.json");
        assert_eq!(manifest["weights"], json!(["ground", "rock", "snow", "ice", "tar"]));
        let [first, second, holes] = ["weights_0", "weights_1", "holes"]
            .map(|name| project.picture(&format!("baked/level/maps/level_{name}.png")));
        for (a, b) in first.pixels().zip(second.pixels()) {
            assert_eq!(a.0.iter().chain(&b.0).map(|&weight| u32::from(weight)).sum::<u32>(), 255);
        }
        let at = |x: u32, z: u32| ((x * (size - 1) + 32) / 64, (z * (size - 1) + 32) / 64);
        assert_eq!([at(20, 20), at(40, 20), at(50, 40)].map(|at| holes[at][0]), [255, 0, 0]);
        assert_eq!(second[at(50, 40)].0, [255, 0, 0, 0]);
        assert!([0, 1, 2].iter().all(|&channel| first.pixels().any(|pixel| pixel[channel] > 200)));
    }
}

#[test]
fn import_settings_are_written_once_and_are_then_the_users() {
    let project = Project::new();
    let mut recipe = level(&project, json!({ "engines": ["godot"] }));
    assert_mentions(&project.bake(&recipe)["warnings"].to_string(), &["no Godot project", "-o"]);
    let outside = project.tree("baked/level");
    project.write("project.godot", "");
    std::fs::remove_dir_all(project.path("baked")).unwrap();
    assert_eq!(project.bake(&recipe)["warnings"], json!([]));
    assert!(outside == project.tree("baked/level") && outside.contains_key("level.tscn"));

    let settings = "baked/level/level.glb.import";
    project.write(settings, "[params]\r\nmeshes/generate_lods=true\r\n");
    project.succeed(&["bake", "level.bake.json", "--check"]);
    recipe["mesh"]["lods"] = 2.into();
    assert_mentions(
        &project.bake(&recipe)["warnings"].to_string(),
        &["level.glb.import", "cracks"],
    );
    assert!(project.read(settings).ends_with(b"true\r\n"));
    std::fs::remove_file(project.path(settings)).unwrap();
    assert_eq!(project.bake(&recipe)["status"], "fresh");
    assert_eq!(project.read(settings), project.read("baked/level/level_lod1.glb.import"));
}

#[test]
fn copies_of_its_pictures_go_with_a_glb_unless_they_were_altered() {
    let project = Project::new();
    let mut recipe = level(&project, json!({ "engines": ["godot"] }));
    project.bake(&recipe);
    let glb = project.read("baked/level/level.glb");
    let find = |word: &[u8]| glb.windows(4).position(|found| found == word).unwrap();
    let picture = &glb[find(b"\x89PNG")..find(b"IEND") + 8];
    let altered = [picture, b"painted"].concat();
    for (name, bytes) in [("level_0", picture), ("level_1", &altered), ("mine", picture)] {
        project.write(&format!("baked/level/{name}.png"), bytes);
        project.write(&format!("baked/level/{name}.png.import"), "");
    }
    recipe["mesh"]["split"] = true.into();
    project.bake(&recipe);
    let left = ["level_0.png", "level_0.png.import", "level_1.png", "mine.png"]
        .map(|name| project.path("baked/level").join(name).exists());
    assert_eq!(left, [false, false, true, true]);
}

#[test]
fn a_scene_has_one_identifier_whatever_its_region() {
    let first_line = |keys| {
        let project = Project::new();
        project.bake(&level(&project, json!({ "engines": ["godot"], "mesh": keys })));
        String::from_utf8(project.read("baked/level/level.tscn"))
            .unwrap()
            .lines()
            .next()
            .map(String::from)
    };
    let whole = first_line(json!({})).unwrap();
    let region = first_line(json!({ "chunk_cells": 16, "region": [20, 20, 24, 24] })).unwrap();
    assert!(
        whole.contains("uid://") && whole.split("uid://").nth(1) == region.split("uid://").nth(1)
    );
}

#[test]
fn what_godot_cannot_load_is_refused() {
    let project = Project::new();
    for (keys, parts) in [
        (json!({ "engines": ["unreal"] }), ["engines[0]", "godot"]),
        (json!({ "engines": ["godot"], "mesh": { "compress": true } }), ["mesh.compress", "Godot"]),
        (json!({ "engines": ["godot"], "mesh": false }), ["mesh", "Godot"]),
        (json!({ "engines": ["godot"], "name": "a\"b" }), ["name", "file name"]),
        (json!({ "maps": { "heights": "tiff" } }), ["maps.heights", "exr"]),
    ] {
        assert_mentions(&project.refusal(level(&project, keys)), &parts);
    }
}
