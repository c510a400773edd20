//! What the manual promises of a mesh holds in the awkward cases too.

use crate::support::{Project, assert_mentions, ball_model, hills};
use serde_json::{Value, json};

fn flat(project: &Project, side: u32, height: f64) -> Value {
    project.gray("flat.png", [side; 2], |_, _| 1.0);
    json!({"path": "flat.png", "range": [0, height]})
}

#[test]
fn an_island_that_barely_tops_the_floor_is_kept() {
    let project = Project::new();
    let is_near = |x: f64, z: f64, middle: f64| (x - middle).abs().max((z - middle).abs()) <= 1.0;
    project.gray("h.png", [17, 17], |x, z| {
        if is_near(x, z, 3.0) {
            1.0
        } else if is_near(x, z, 12.0) {
            0.02
        } else {
            0.0
        }
    });
    let mesh = json!({"closed": true, "floor": 10.34, "textures": false});
    let (mesh, _) =
        project.mesh(&json!({"heightmap": {"path": "h.png", "range": [10.3, 14.3]}, "mesh": mesh}));
    assert_eq!((mesh.euler_characteristic(), mesh.open_edges().len()), (4, 0));
}

#[test]
fn a_looser_bound_gives_no_more_triangles() {
    let project = Project::new();
    // Thin plates, close together, which a loose bound would fold through one another.
    let plates = json!([{"add": {"box": {"size": [30, 2.2, 24]}}, "at": [40, 0, 40], "rotate": [20, 10, 0],
        "roughen": {"amplitude": 0.5}, "repeat": {"count": 3, "step": [0, 4.5, 0]}}]);
    let counts = [0.25, 1.0, 4.0, 50.0].map(|bound| {
        let mesh = json!({"cell_size": 1, "max_error": bound});
        project
            .mesh(&json!({"volume": plates, "snow": {"depth": 0.4}, "mesh": mesh}))
            .0
            .triangles
            .len()
    });
    assert!(counts.windows(2).all(|pair| pair[1] <= pair[0] + pair[0] / 10), "{counts:?}");
}

#[test]
fn a_budget_that_cannot_be_met_names_the_true_cause() {
    let project = Project::new();
    let refusal = |volume: Value, cells: u32| {
        let mesh = json!({"cell_size": 1, "chunk_cells": cells, "max_triangles": 20});
        project.refusal(json!({"volume": volume, "mesh": mesh}))
    };
    let balls = json!([{"add": {"sphere": {"radius": 2}}, "at": [9, 0, 9], "repeat": {"count": 9, "step": [8, 0, 0]}}]);
    assert_mentions(&refusal(balls, 128), &["mesh.max_triangles", "separate pieces"]);
    assert_mentions(
        &refusal(json!([{"add": {"sphere": {"radius": 9}}}]), 4),
        &["to join its chunks"],
    );
}

#[test]
fn a_bound_that_cannot_be_kept_gets_a_warning() {
    let project = Project::new();
    project.gray("h.png", [33, 33], hills);
    let warnings = |base: f64| {
        let heightmap = json!({"path": "h.png", "range": [0, 9], "base": base});
        let pit =
            json!([{"subtract": {"sphere": {"radius": 5}}, "at": [16, 0, 16], "on_ground": true}]);
        let recipe = json!({"heightmap": heightmap, "volume": pit, "mesh": {"max_error": 0.02}});
        project.mesh(&recipe).1["warnings"].to_string()
    };
    assert_eq!(warnings(0.0), "[]");
    assert_mentions(&warnings(-400_000.0), &["over the bound", "32-bit", "heightmap.base"]);
}

#[test]
fn solids_that_touch_are_one() {
    let project = Project::new();
    for (width, cell) in [(2.0, 0.25), (0.9, 0.1)] {
        let boxes = json!([{"add": {"box": {"size": [width, 4, 3]}}, "repeat": {"count": 6, "step": [width, 0, 0]}}]);
        let (mesh, _) = project.mesh(&json!({"volume": boxes, "mesh": {"cell_size": cell}}));
        assert_eq!(mesh.euler_characteristic(), 2);
        assert!((mesh.volume() / (72.0 * width) - 1.0).abs() < 0.015, "{}", mesh.volume());
    }
}

#[test]
fn no_snow_hangs_over_ground_too_thin_to_mesh() {
    let project = Project::new();
    let undercut = json!([{"subtract": {"box": {"size": [9, 5, 9]}}, "at": [8, 7.7, 8]}]);
    let snow = json!({"depth": 4, "tops": "heightmap"});
    let recipe = json!({"heightmap": flat(&project, 17, 10.6), "volume": undercut, "snow": snow});
    let (mesh, _) = project.mesh(&recipe);
    let over_the_pit =
        mesh.positions.iter().filter(|p| (p.x - 8.0).abs().max((p.z - 8.0).abs()) < 3.0);
    assert!(over_the_pit.map(|p| p.y).all(|y| y < 6.0));
}

#[test]
fn snow_thinner_than_the_bound_stays_in_colours_and_stats() {
    let project = Project::new();
    // It lies across the border between two chunks.
    let patch =
        project.gray("s.png", [65, 65], |x, z| f64::from(libm::hypot(x - 30.0, z - 20.0) < 15.0));
    let share = patch.iter().sum::<f64>() / patch.len() as f64;
    let mut heightmap = flat(&project, 65, 5.0);
    heightmap["pixel_size"] = 30.into();
    let mesh = json!({"textures": false, "chunk_cells": 32});
    let (mesh, stats) =
        project.mesh(&json!({"heightmap": heightmap, "snow": "s.png", "mesh": mesh}));
    assert!((stats["snow_coverage"].as_f64().unwrap() - share).abs() < 0.015, "{stats}");
    assert!(mesh.triangles.len() < 500, "{}", mesh.triangles.len());
    let is_white = |color: &Option<glam::Vec3>| color.unwrap().min_element() > 0.8;
    assert!(
        mesh.colors.iter().zip(&mesh.snow).all(|(color, &snow)| is_white(color) == (snow > 0.0))
    );
}

#[test]
fn a_part_of_a_model_that_vanishes_is_named() {
    let project = Project::new();
    let mut model: Value = serde_json::from_str(&ball_model(5.0, |_| true)).unwrap();
    let warnings = |model: &Value| {
        project.write("m.gltf", model.to_string());
        let recipe = json!({"volume": [{"add": {"model": "m.gltf"}}], "mesh": {"cell_size": 0.5}});
        project.mesh(&recipe).1["warnings"].to_string()
    };
    assert_eq!(warnings(&model), "[]");
    let sail = json!({"name": "sail", "mesh": 0, "translation": [3, 0, 0], "scale": [1, 1, 1e-5]});
    model["nodes"].as_array_mut().unwrap().push(sail);
    model["nodes"][0]["children"] = json!([1, 2]);
    assert_mentions(&warnings(&model), &["sail", "volume[0].add.model", "vanishes, around (15."]);
}
