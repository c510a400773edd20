//! Standing structures on the ground, turning them, and naming them in views and scatter.

use crate::support::{Project, assert_mentions, hills, slabs};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

/// A house of 8 by 5 m, with a porch that shows where its +Z is.
fn level(project: &Project, house: Value) -> Value {
    let parts = [("walls", [0.0, 2.0, 0.0], [8.0, 4.0, 5.0]), ("porch", [0.0, 3.0, 6.0], [0.1; 3])];
    project.write("house.gltf", slabs(&parts).to_string());
    let mut recipe = json!({ "heightmap": { "path": "h.png", "range": [0, 100] }, "structures": { "house": house } });
    recipe["structures"]["house"]["model"] = "house.gltf".into();
    recipe
}

/// How far each corner of its base is over the ground.
fn gaps(project: &Project, file: &str) -> Vec<f64> {
    let [house, ground] = [project.nodes("level", "house"), project.nodes(file, "chunk")];
    let lowest = house.positions.iter().map(|p| p.y).fold(f64::MAX, f64::min);
    house
        .positions
        .iter()
        .filter(|p| p.y < lowest + 1e-3)
        .map(|p| p.y - ground.top_at(p.x, p.z))
        .collect()
}

#[test]
fn a_base_that_would_hang_gets_a_pad_on_any_slope_and_lattice() {
    let project = Project::new();
    for (degrees, pixel, cell) in
        [(5.0, 1.0, 1.0), (35.0, 1.0, 1.0), (35.0, 2.0, 2.0), (25.0, 1.0, 2.5), (20.0, 4.0, 1.0)]
    {
        let rise = libm::tan(f64::to_radians(degrees)) * pixel / 100.0;
        project.gray("h.png", [(64.0 / pixel) as u32 + 1; 2], |x, z| {
            0.1 + rise * (0.8 * x + 0.6 * z) + 0.004 * hills(x, z)
        });
        let mut recipe = level(&project, json!({ "at": [31.3, 33.1], "face": 23 }));
        recipe["heightmap"]["pixel_size"] = pixel.into();
        recipe["mesh"] = json!({ "cell_size": cell, "lods": 2, "chunk_cells": 16 });
        let (_, stats) = project.mesh(&recipe);
        assert_eq!(stats["cracks"], 0);
        for file in ["level", "level_lod1"] {
            assert!(
                gaps(&project, file).iter().all(|gap| gap.abs() < 0.02),
                "{degrees} {pixel} {cell}: {:?}",
                gaps(&project, file)
            );
        }
        recipe["structures"]["house"]["pad"] = false.into();
        project.mesh(&recipe);
        assert!(gaps(&project, "level").iter().any(|&gap| gap > 0.2));
    }
}

#[test]
fn a_pad_has_its_margin_shoulder_and_material_and_a_bridge_has_none() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |x, _| 0.1 + 0.003 * x);
    let pad = json!({ "margin": 4, "shoulder": 3, "material": "yard" });
    let mut recipe = level(&project, json!({ "at": [32, 22, 32], "pad": pad }));
    recipe["materials"] = json!({ "yard": { "color": "#804020" } });
    project.mesh(&recipe);
    let ground = project.nodes("level", "chunk");
    assert!(
        (ground.top_at(24.0, 32.0) - 22.0).abs() < 0.02
            && (ground.top_at(20.0, 32.0) - 16.0).abs() < 0.1
    );
    let underfoot = |place: &str| project.succeed(&["inspect", "level.bake.json", "--at", place]);
    assert!(underfoot("26,32").contains("yard") && !underfoot("21,32").contains("yard"));

    // Its origin is on one bank of a ditch.
    project.gray("h.png", [65; 2], |x, _| if (30.0..35.0).contains(&x) { 0.07 } else { 0.1 });
    project.write("deck.gltf", slabs(&[("deck", [5.0, 0.25, 0.0], [10.0, 0.5, 3.0])]).to_string());
    recipe["structures"] = json!({ "bridge": { "model": "deck.gltf", "at": [27, 32] } });
    project.mesh(&recipe);
    assert!((project.nodes("level", "chunk").top_at(32.0, 32.0) - 7.0).abs() < 0.1);
}

#[test]
fn a_structure_faces_an_azimuth_a_place_a_structure_or_a_road() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |_, _| 0.1);
    let cases = [
        (json!(90), [1.0, 0.0]),
        (json!("nw"), [-1.0, -1.0]),
        (json!([20, 37]), [-12.0, 5.0]),
        (json!("well"), [18.0, 24.0]),
        (json!("lane"), [0.0, -1.0]),
    ];
    for (face, way) in cases {
        let mut recipe = level(&project, json!({ "at": [32, 32], "face": face }));
        recipe["structures"]["well"] = json!({ "model": "house.gltf", "at": [50, 56] });
        recipe["roads"] = json!([{ "name": "lane", "points": [[2, 9], [60, 9]] }]);
        project.mesh(&recipe);
        let porch = project.nodes("level", "house").positions.pop().unwrap().xz() - 32.0;
        assert!(porch.angle_to(way.into()).abs() < 0.02, "{face}: {porch}");
    }
    let cases: [(Value, &[&str]); 5] = [
        (
            json!({ "at": [32, 32], "face": "house" }),
            &["structures.house.face", "cannot face itself"],
        ),
        (json!({ "at": [32, 32], "face": [32, 32] }), &["structures.house.face", "no direction"]),
        (json!({ "at": [32, 32], "face": "wel" }), &["no structure, road or compass point"]),
        (json!({ "at": [32, 32], "on_ground": false }), &["on_ground", "[x, y, z]"]),
        (json!({ "at": [32] }), &["structures.house.at", "[x, z]"]),
    ];
    for (house, words) in cases {
        assert_mentions(&project.refusal(level(&project, house)), words);
    }
}

#[test]
fn a_view_looks_at_a_structure_a_lake_or_a_marker_by_name() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |x, z| {
        if (x - 50.0).abs().max((z - 10.0).abs()) < 4.0 { 0.05 } else { 0.1 }
    });
    let mut recipe = level(&project, json!({ "at": [32, 32] }));
    recipe["water"] = json!({ "pond": { "lake": { "at": [50, 10], "level": 8 } } });
    recipe["scatter"] =
        json!({ "marks": [{ "points": [[10, 50]] }, { "spawn": { "marker": "boss" } }] });
    let view = |target: Value| json!({ "eye": [5, 5], "target": target, "size": [24, 16] });
    for (name, place) in
        [("house", [32.0, 12.0, 33.775]), ("pond", [50.0, 8.0, 10.0]), ("boss", [10.0, 11.7, 50.0])]
    {
        recipe["views"] = json!({ "v": view(name.into()) });
        project.mesh(&recipe);
        let named = project.picture("baked/level/views/v.png");
        recipe["views"] = json!({ "v": view(json!(place)) });
        project.mesh(&recipe);
        let differences = named
            .iter()
            .zip(project.picture("baked/level/views/v.png").iter())
            .map(|(a, b)| u32::from(a.abs_diff(*b)))
            .sum::<u32>();
        assert!(differences < 24 * 16, "{name}: {differences}");
    }
    recipe["views"] = json!({ "v": view("hose".into()) });
    assert_mentions(&project.refusal(&recipe), &["views.v.target", r#"the nearest is "house""#]);
}

#[test]
fn scatter_measures_from_structures_and_by_the_bare_ground() {
    let project = Project::new();
    project.gray("h.png", [65; 2], |x, z| 0.3 * hills(x, z));
    let mut recipe = level(&project, json!({ "at": [32, 32], "pad": false }));
    let surface = json!({ "surface": { "per_m2": 0.5 } });
    recipe["scatter"] = json!({
        "ring": [surface, { "distance": { "structure": "house", "min": 3, "max": 5 } }],
        "trees": [surface, { "filter": "ground_slope < 35 && ground_height < 17" }, { "distance": { "structure": true, "min": 4 } }],
    });
    let places = [0.0, 0.9].map(|melt| {
        recipe["snow"] =
            json!({ "depth": 1.5, "slide": 30, "settle": 6, "melt": { "amount": melt } });
        project.mesh(&recipe);
        project.positions("trees").into_iter().map(DVec3::xz).collect::<Vec<_>>()
    });
    assert!(places[0].len() > 200 && places[0] == places[1]);
    // Behind the house, its outline is its back wall.
    let behind: Vec<_> = project.positions("ring").into_iter().filter(|p| p.z < 32.0).collect();
    let to_walls =
        |p: &DVec3| ((p.xz() - 32.0).abs() - DVec2::new(4.0, 2.5)).max(DVec2::ZERO).length();
    assert!(behind.len() > 15 && behind.iter().all(|p| (3.0..5.0).contains(&to_walls(p))));
    recipe["scatter"]["ring"][1]["distance"]["structure"] = "hose".into();
    assert_mentions(
        &project.refusal(&recipe),
        &["distance.structure", r#"the nearest is "house""#],
    );
}
