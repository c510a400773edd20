//! The creases and corners of edits, flat floors, and parameters.

use crate::support::{Glb, Project, assert_mentions};
use glam::{DQuat, DVec3};
use serde_json::{Value, json};

const SIZE: DVec3 = DVec3::new(13.4, 9.7, 7.9);
const AT: DVec3 = DVec3::new(20.31, 0.17, 20.43);

fn turned_box(rotate: [f64; 3], mesh: Value) -> Value {
    json!({
        "materials": { "brick": { "color": "#a05030" } },
        "volume": [{ "add": { "box": { "size": SIZE.to_array() } }, "at": AT.to_array(), "rotate": rotate, "material": "brick" }],
        "mesh": mesh,
    })
}

/// How far points along the box's twelve edges are from the mesh.
fn edge_gaps(glb: &Glb, rotate: [f64; 3]) -> Vec<f64> {
    let [x, y, z] = rotate.map(f64::to_radians);
    let turn = DQuat::from_rotation_z(z) * DQuat::from_rotation_y(y) * DQuat::from_rotation_x(x);
    let point = |edge: usize, step: u8| {
        let mut p = DVec3::ZERO;
        p[edge % 3] = f64::from(step) / 20.0 - 0.5;
        p[(edge + 1) % 3] = (edge / 3 % 2) as f64 - 0.5;
        p[(edge + 2) % 3] = (edge / 6) as f64 - 0.5;
        AT + turn * (p * SIZE) - glb.origin
    };
    (0..12).flat_map(|edge| (0..=20).map(move |step| glb.distance(point(edge, step)))).collect()
}

fn worst(gaps: &[f64]) -> f64 {
    gaps.iter().copied().fold(0.0, f64::max)
}

#[test]
fn a_box_turned_about_y_keeps_its_edges_across_chunks_and_detail_levels() {
    let project = Project::new();
    for angle in [0.0, 7.0, 20.0, 33.0, 45.0, 71.0] {
        let rotate = [0.0, angle, 0.0];
        let mesh = json!({ "cell_size": 1, "chunk_cells": 8, "lods": 2 });
        let (glb, _) = project.mesh(&turned_box(rotate, mesh));
        let gap = worst(&edge_gaps(&glb, rotate));
        assert!(gap < 0.05 && glb.euler_characteristic() == 2, "{gap} at {angle}");
        let coarse = Glb::read(&project.read("baked/level/level_lod1.glb"));
        assert!(worst(&edge_gaps(&coarse, rotate)) < 0.4 && coarse.euler_characteristic() == 2);
    }
    let (round, _) = project.mesh(&turned_box([0.0; 3], json!({ "cell_size": 1, "sharp": false })));
    assert!(worst(&edge_gaps(&round, [0.0; 3])) > 0.2);
}

#[test]
fn a_box_turned_any_way_keeps_its_edges_on_average_and_folds_nowhere() {
    let project = Project::new();
    for rotate in [[10.0, 20.0, 30.0], [45.0, 35.0, 5.0], [77.0, 13.0, 52.0], [3.0, 2.0, 1.0]] {
        let (glb, _) = project.mesh(&turned_box(rotate, json!({ "cell_size": 1 })));
        let gaps = edge_gaps(&glb, rotate);
        let mean = gaps.iter().sum::<f64>() / gaps.len() as f64;
        assert!(mean < 0.1 && glb.euler_characteristic() == 2, "{mean} at {rotate:?}");
        assert!(glb.sharpest_turn() > -0.98, "{} at {rotate:?}", glb.sharpest_turn());
    }
}

#[test]
fn a_plain_box_is_a_few_flat_shaded_triangles_and_a_ball_stays_smooth() {
    let project = Project::new();
    let (glb, _) = project.mesh(&turned_box([0.0, 20.0, 0.0], json!({ "cell_size": 1 })));
    assert!(glb.triangles.len() < 100, "{}", glb.triangles.len());
    for (corners, [a, b, c]) in glb.triangles.iter().zip(glb.faces()) {
        let facing = (b - a).cross(c - a);
        let is_flat = |&at: &usize| glb.normals[at].as_dvec3().dot(facing.normalize()) > 0.99;
        assert!(facing.length() < 1.0 || corners.iter().all(is_flat), "at {a}");
    }

    let ball =
        |x: f64| json!({ "add": { "sphere": { "radius": 6 } }, "at": [x, 0.2, 0.3], "blend": 3 });
    let mut recipe = json!({ "volume": [ball(0.0), ball(9.0)], "mesh": { "cell_size": 1 } });
    let (sharp, _) = project.mesh(&recipe);
    recipe["mesh"]["sharp"] = false.into();
    assert_eq!(sharp.positions, project.mesh(&recipe).0.positions);
    sharp.assert_normals_agree();
}

#[test]
fn a_tube_has_a_flat_floor_at_its_share_of_the_radius() {
    let project = Project::new();
    let tube =
        json!({ "points": [[-9, 10, 10], [20, 10, 10], [49, 10, 12]], "radius": 5, "floor": 0.3 });
    let mut recipe = json!({
        "volume": [{ "add": { "box": { "size": [40, 8, 20] } }, "at": [20, 4.4, 10] }, { "subtract": { "tube": tube } }],
        "mesh": { "cell_size": 1 },
    });
    let (glb, _) = project.mesh(&recipe);
    for z in [7.5, 10.0, 12.5] {
        assert!((glb.top_at(12.0, z) - 6.5).abs() < 0.03, "{}", glb.top_at(12.0, z));
    }
    recipe["volume"][1]["subtract"]["tube"]["floor"] = 1.5.into();
    assert_mentions(&project.refusal(recipe), &["volume[1].subtract.tube.floor"]);
}

#[test]
fn parameters_stand_for_values_in_volumes_and_their_files() {
    let project = Project::new();
    let plain = json!({ "volume": [{ "add": { "sphere": { "radius": 4 } }, "at": [1, 2, 3] }] });
    let (expected, _) = project.mesh(&plain);
    project.write("ball.json", r#"[{"add": {"sphere": {"radius": "$size"}}, "at": "$place"}]"#);
    let mut recipe = json!({ "params": { "size": 4, "place": [1, 2, 3] }, "volume": "ball.json" });
    assert_eq!(project.mesh(&recipe).0.positions, expected.positions);
    recipe["params"] = json!({ "place": [1, 2, 3] });
    assert_mentions(&project.refusal(recipe), &["ball.json:1:", "`size`", "`params`"]);
}
