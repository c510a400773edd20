//! The play area, and collision for play.

use crate::support::{Glb, Project, assert_mentions, hills, slabs};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn collision(project: &Project, start: &str) -> Glb {
    project.nodes("level_collision", start)
}

#[test]
fn a_backdrop_grows_coarser_with_distance_without_cracks_and_is_walled_off() {
    let project = Project::new();
    let heights =
        project.gray("h.png", [257; 2], |x, z| 0.8 * hills(x, z) + 0.1 * hills(3.0 * z, 3.0 * x));
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "pixel_size": 2, "range": [0, 30] },
        "mesh": { "chunk_cells": 32, "max_error": 0.05, "lods": 2, "collision": true },
    });
    let (whole, _) = project.mesh(&recipe);
    let [min, max] = [DVec2::new(50.0, 70.0), DVec2::new(150.0, 131.0)];
    recipe["play_area"] = json!({ "min": min, "max": max });
    let (mesh, stats) = project.mesh(&recipe);
    assert!(
        mesh.triangles.len() < whole.triangles.len() / 2 && stats["warnings"] == json!([]),
        "{stats}"
    );
    for file in ["level", "level_lod1"] {
        project.nodes(file, "chunk").assert_no_cracks();
    }
    for (at, top) in mesh.tops([257; 2], 2.0).into_iter().enumerate() {
        let place = 2.0 * DVec2::new((at % 257) as f64, (at / 257) as f64);
        assert!(
            (top - 30.0 * heights[at]).abs()
                <= 0.0501 + place.distance(place.clamp(min, max)) / 500.0,
            "{place}"
        );
    }
    let ground = collision(&project, "chunk");
    ground.assert_no_cracks();
    assert!(
        ground.positions.iter().all(|p| p.xz().clamp(min, max) == p.xz())
            && ground.top_at(50.1, 130.9).is_finite()
    );
    let walls = collision(&project, "play_area-colonly");
    let faces_in = |[a, b, c]: [glam::DVec3; 3]| {
        (b - a).cross(c - a).xz().dot(min.midpoint(max) - a.xz()) > 0.0
    };
    assert!(walls.triangles.len() == 8 && walls.faces().all(faces_in));
    recipe["play_area"]["walls"] = false.into();
    project.mesh(&recipe);
    assert!(collision(&project, "play_area").triangles.is_empty());
    recipe["play_area"]["max"] = json!([10, 500]);
    assert_mentions(&project.refusal(&recipe), &["play_area", "`min` under its `max`"]);
}

#[test]
fn props_collide_as_they_are_asked_to_or_as_their_authors_meant() {
    let project = Project::new();
    project.gray("h.png", [33; 2], |x, z| 0.3 * hills(x, z));
    let tree =
        [("stem", [0.0, 1.0, 0.0], [0.4, 2.0, 0.4]), ("crown", [0.0, 3.0, 0.0], [3.0, 2.0, 3.0])];
    project.write("tree.gltf", slabs(&tree).to_string());
    project.write(
        "kit.gltf",
        slabs(&[tree[0], ("UCX_stem", [0.0, 1.0, 0.0], [1.0, 2.0, 1.0])]).to_string(),
    );
    let cases = [
        ("tree", json!("trunk"), Some(("-convcolonly", 0.55))),
        ("tree", json!("box"), Some(("-convcolonly", 3.0))),
        ("tree", json!("hull"), Some(("-convcolonly", 3.0))),
        ("tree", json!("mesh"), Some(("-colonly", 3.0))),
        ("tree", Value::Null, None),
        ("kit", Value::Null, Some(("-convcolonly", 1.0))),
        ("kit", json!(false), None),
    ];
    let width = |mesh: &Glb| 2.0 * mesh.positions.iter().map(|p| p.x - 9.5).fold(0.0, f64::max);
    let lowest = |mesh: &Glb| mesh.positions.iter().map(|p| p.y).fold(f64::MAX, f64::min);
    for (model, collider, expected) in cases {
        let spawn = json!({ "models": [format!("{model}.gltf")], "collider": collider });
        project.mesh(&json!({
            "heightmap": { "path": "h.png", "range": [0, 30] },
            "mesh": { "collision": true, "max_error": 0.5 },
            "play_area": { "max": [20, 20] },
            "scatter": { "trees": [{ "points": [[9.5, 12.5], [5, 28]] }, { "spawn": spawn }] },
        }));
        let shapes = collision(&project, model);
        let names: Vec<_> = shapes.nodes.iter().filter(|name| name.starts_with(model)).collect();
        assert_eq!(names.len(), usize::from(expected.is_some()), "{model} {collider}");
        let mut drawn = project.nodes("level_props", "trees");
        drawn.positions.retain(|p| p.z < 20.0);
        assert!(model == "tree" || width(&drawn) < 0.41, "a collision node must not be drawn");
        if let Some((ending, size)) = expected {
            assert!(
                names[0].ends_with(ending) && (width(&shapes) - size).abs() < 0.03,
                "{names:?} {}",
                width(&shapes)
            );
            assert!((lowest(&shapes) - lowest(&drawn)).abs() < 1e-4);
        }
    }
}

#[test]
fn each_material_has_its_own_colliders_and_one_sinks_into_snow() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |x, _| if (48.0..56.0).contains(&x) { 0.2 } else { 0.25 });
    for surface in ["merged", "separate"] {
        project.mesh(&json!({
            "heightmap": { "path": "h.png", "range": [0, 40] },
            "snow": { "depth": 1, "surface": surface },
            "materials": { "tar": { "snow": 0 } },
            "roads": [{ "points": [[20, 0], [20, 64]], "width": 6, "material": "tar" }],
            "water": { "canal": { "sea": { "level": 9.5 } } },
            "mesh": { "chunk_cells": 32, "collision": { "by_material": true, "snow": 0.25 } },
        }));
        let bytes = project.read("baked/level/level_collision.glb");
        let material = |node: gltf::Node| {
            let extras: Value = serde_json::from_str(node.extras().as_ref()?.get()).unwrap();
            Some((node.name()?.to_owned(), extras["material"].as_str()?.to_owned()))
        };
        let materials: BTreeMap<_, _> =
            gltf::Gltf::from_slice(&bytes).unwrap().nodes().filter_map(material).collect();
        for (x, name, height) in [
            (5.0, "snow", 10.25),
            (18.0, "tar", 10.0),
            (22.0, "tar", 10.0),
            (36.0, "snow", 10.25),
            (52.0, "ice", 9.5),
        ] {
            let top = Glb::part(&bytes, |node, _| materials[node] == name).top_at(x, 30.3);
            assert!((top - height).abs() < 0.11, "{surface} {name}: {top}");
        }
        collision(&project, "chunk").assert_no_cracks();
    }
}

#[test]
fn the_walker_starts_at_the_marker_or_else_at_the_first_view() {
    let project = Project::new();
    project.gray("h.png", [33; 2], |_, _| 0.5);
    let mut recipe =
        json!({ "heightmap": { "path": "h.png", "range": [0, 20] }, "engines": ["godot"] });
    let start = |recipe: &Value| {
        project.mesh(recipe);
        let scene = String::from_utf8(project.read("baked/level/level_walk.tscn")).unwrap();
        let transform =
            scene.split_once("CharacterBody3D").unwrap().1.split_once("Transform3D(").unwrap().1;
        let numbers = transform.split_once(')').unwrap().0.split(", ");
        numbers.skip(9).map(|own| own.parse::<f64>().unwrap().round()).collect::<Vec<_>>()
    };
    assert_eq!(start(&recipe), [16.0, 10.0, 16.0]);
    recipe["views"] = json!({ "v": { "eye": [3, 4], "target": [20, 20], "size": [4, 4] } });
    assert_eq!(start(&recipe), [3.0, 10.0, 4.0]);
    recipe["scatter"] =
        json!({ "marks": [{ "points": [[25, 7]] }, { "spawn": { "marker": "spawn" } }] });
    assert_eq!(start(&recipe), [25.0, 10.0, 7.0]);
}
