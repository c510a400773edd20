//! Steep ground as bedded rock.

use crate::support::{Glb, Project, assert_mentions, hills, slabs};
use glam::DVec3;
use serde_json::{Value, json};

/// Level ground up to X = 20, a slope of 60° for 40 m, and level ground again.
fn scarp(project: &Project) -> Value {
    project.gray("h.png", [41; 2], |x, _| ((x - 10.0) / 20.0).clamp(0.0, 1.0));
    json!({
        "heightmap": { "path": "h.png", "pixel_size": 2, "range": [0, 69.28], "cliffs": true },
        "snow": { "depth": 0.6, "shed": [38, 55], "surface": "separate" },
    })
}

fn part(project: &Project, file: &str, node: &str) -> Glb {
    let bytes = project.read(&format!("baked/level/{file}.glb"));
    Glb::part(&bytes, |own, material| own.starts_with(node) && material != "snow_fringe")
}

fn degrees([a, b, c]: [DVec3; 3]) -> f64 {
    libm::acos((b - a).cross(c - a).normalize().y).to_degrees()
}

#[test]
fn a_plain_slope_becomes_walls_and_snowy_ledges_and_flat_ground_stays() {
    for surface in ["separate", "merged"] {
        let project = Project::new();
        let mut recipe = scarp(&project);
        recipe["snow"]["surface"] = surface.into();
        project.mesh(&recipe);
        let [rock, snow] = ["chunk", "snow"].map(|node| part(&project, "level", node));
        let middle = |face: &[DVec3; 3]| face.iter().sum::<DVec3>() / 3.0;
        let area = |wanted: &dyn Fn(usize, [DVec3; 3]) -> bool| -> f64 {
            let faces =
                rock.faces().enumerate().filter(|(_, face)| (20.0..60.0).contains(&middle(face).x));
            faces
                .filter(|&(number, face)| wanted(number, face))
                .map(|(_, [a, b, c])| (b - a).cross(c - a).length())
                .sum()
        };
        let is_snowy = |number: usize, p: DVec3| {
            snow.top_at(p.x, p.z) > p.y
                || rock.triangles[number].iter().all(|&at| rock.snow[at] > 0.0)
        };
        let [whole, ledges, snowy, walls, overhangs] = [
            area(&|_, _| true),
            area(&|_, face| degrees(face) < 35.0),
            area(&|number, face| degrees(face) < 35.0 && is_snowy(number, middle(&face))),
            area(&|_, face| degrees(face) > 75.0),
            area(&|_, face| degrees(face) > 92.0),
        ];
        assert!(
            snowy > 0.1 * whole && snowy > 0.6 * ledges,
            "{surface}: {snowy} and {ledges} of {whole}"
        );
        assert!(
            walls > whole / 3.0 && overhangs > 0.03 * whole,
            "{surface}: {walls} and {overhangs} of {whole}"
        );
        let lift = if surface == "merged" { 0.6 } else { 0.0 };
        for (x, height) in [(3.0, 0.0), (17.0, 0.0), (63.0, 69.28), (77.0, 69.28)] {
            assert!((rock.top_at(x, 41.0) - height - lift).abs() <= 0.2, "{surface} at {x}");
        }
    }
}

#[test]
fn chunks_regions_detail_levels_and_collision_have_no_cracks() {
    let project = Project::new();
    project.gray("h.png", [65; 2], hills);
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "range": [0, 70], "cliffs": { "bed": [1, 4] } },
        "snow": { "depth": 0.5, "shed": [40, 58], "surface": "separate" },
        "materials": { "ground": { "texture": { "color": "h.png" } } },
        "volume": [{ "subtract": { "sphere": { "radius": 5 } }, "at": [30, 0, 30], "on_ground": true }],
        "mesh": { "chunk_cells": 16, "lods": 3, "collision": { "max_error": 0.4 } },
    });
    let (_, stats) = project.mesh(&recipe);
    assert!(stats["cracks"] == 0 && stats["non_manifold_edges"] == 0, "{stats}");
    for file in ["level", "level_lod1", "level_lod2", "level_collision"] {
        part(&project, file, "chunk").assert_no_cracks();
    }
    let whole = part(&project, "level", "chunk_x1_z1").positions;
    recipe["mesh"]["region"] = json!([16, 16, 32, 32]);
    project.mesh(&recipe);
    assert!(whole.len() > 100 && whole == part(&project, "level", "chunk_x1_z1").positions);
    recipe["mesh"] = json!({ "closed": true });
    project.mesh(&recipe);
    assert_eq!(part(&project, "level", "chunk").euler_characteristic(), 2);
}

#[test]
fn roads_stay_clear_and_what_stands_on_a_ledge_is_on_the_mesh() {
    let project = Project::new();
    let mut recipe = scarp(&project);
    recipe["roads"] = json!([{ "points": [[30, 0], [30, 80]], "width": 5, "shoulder": 4 }]);
    recipe["scatter"] = json!({ "p": [{ "surface": { "per_m2": 0.2 } }, { "filter": "slope < 30 && position.x > 50 && position.x < 58" }] });
    project.write("pebble.gltf", slabs(&[("pebble", [0.0; 3], [0.002; 3])]).to_string());
    recipe["scatter"]["pebbles"] = json!([{ "surface": { "per_m2": 0.2 } }, { "filter": "slope < 30" }, { "spawn": { "models": ["pebble.gltf"] } }]);
    let (all, _) = project.mesh(&recipe);
    let pebbles = Glb::read(&project.read("baked/level/level_props.glb"));
    assert!(pebbles.positions.iter().any(|p| (40.0..50.0).contains(&p.x)));
    for p in pebbles.positions.iter().step_by(36).filter(|p| (20.0..60.0).contains(&p.x)) {
        assert!(all.top_at(p.x, p.z) > p.y - 0.1, "{p} floats");
    }
    let rock = part(&project, "level", "chunk");
    assert!(
        (0..16).all(
            |n| (rock.top_at(28.0 + f64::from(n % 5), 5.0 * f64::from(n)) - 17.32).abs() < 0.05
        )
    );
    let points = project.json("baked/level/level_points.json");
    let points = points["layers"]["p"].as_array().unwrap();
    let is_on_mesh = |point: &&Value| {
        let [x, y, z] = [0, 1, 2].map(|axis| point["position"][axis].as_f64().unwrap());
        all.distance(DVec3::new(x, y, z)) < 0.5
    };
    assert!(points.len() > 20 && points.iter().filter(is_on_mesh).count() * 10 >= points.len() * 9);
}

#[test]
fn keys_that_cannot_be_met_are_refused() {
    let project = Project::new();
    let mut recipe = scarp(&project);
    for (key, value, remedy) in [
        ("slope", json!([60, 40]), "swap"),
        ("bed", json!([1e-4, 2]), "or more"),
        ("dip", json!(80), "at most 30"),
        ("relief", json!(50), "thickest bed"),
        ("cell_size", json!(1e-4), "raise it"),
    ] {
        recipe["heightmap"]["cliffs"] = json!({ key: value });
        assert_mentions(&project.refusal(&recipe), &[&format!("heightmap.cliffs.{key}"), remedy]);
    }
}
