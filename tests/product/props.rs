//! What scattered points become: the points file, the props file and pictures.

use crate::support::{Glb, Project, hills};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

const PINE: &str = "props/pine.glb";
const PROPS: &str = "baked/level/level_props.glb";
const POINTS: &str = "baked/level/level_points.json";

/// Coarsely meshed hills away from the world's origin, with one layer that ends in `spawn`.
fn wooded(spawn: &Value) -> (Project, Value) {
    let project = Project::new();
    project.succeed(&["init"]);
    project.gray("hills.png", [65, 65], hills);
    let recipe = json!({
        "heightmap": { "path": "hills.png", "range": [0, 20], "origin": [500, -300] },
        "mesh": { "max_error": 1, "chunk_cells": 32 }, "maps": false, "sprites": false,
        "scatter": { "trees": [{ "surface": { "per_m2": 0.03 } }, { "spawn": spawn }] }
    });
    (project, recipe)
}

fn document(project: &Project) -> Value {
    let bytes = project.read(PROPS);
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap());
    serde_json::from_slice(&bytes[20..][..length as usize]).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

fn ground_under(mesh: &Glb, point: DVec3) -> f64 {
    let height = |corners: [DVec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).xz());
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = weights / weights.element_sum();
        (weights.min_element() > -1e-6).then(|| weights.dot(corners.map(|at| at.y).into()))
    };
    mesh.faces().find_map(height).unwrap()
}

#[test]
fn props_share_one_mesh_and_none_floats_over_a_coarse_level() {
    let (project, recipe) = wooded(&json!({ "models": [{ "path": PINE }] }));
    let (mesh, stats) = project.mesh(&recipe);
    let file = document(&project);
    let points = project.json(POINTS);
    let points = list(&points["layers"]["trees"]);
    let props: Vec<_> = list(&file["nodes"]).iter().filter(|node| node["mesh"] == 0).collect();
    assert_eq!((props.len(), list(&file["meshes"]).len()), (points.len(), 1));
    assert_eq!(stats["instances"], points.len());
    let origin = vector(&list(&file["nodes"]).last().unwrap()["translation"]);
    let mut lowered = 0;
    for (prop, point) in props.iter().zip(points) {
        let place = vector(&prop["translation"]) + origin;
        let exact = vector(&point["position"]);
        let ground = ground_under(&mesh, exact - origin);
        assert!(place.distance(exact.with_y(exact.y.min(ground))) < 1e-3, "{place} over {ground}");
        assert_eq!(point["model"], PINE);
        lowered += usize::from(exact.y - place.y > 0.1);
    }
    assert!(lowered > 5, "{lowered}");
}

#[test]
fn instanced_props_are_one_node_and_every_command_counts_them() {
    let (project, recipe) = wooded(&json!({ "models": [{ "path": PINE }], "instanced": true }));
    let count = project.bake(&recipe)["instances"].take();
    let file = document(&project);
    assert_eq!(list(&file["nodes"]).len(), 3);
    let places =
        &file["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"];
    assert_eq!(file["accessors"][places.as_u64().unwrap() as usize]["count"], count);
    let report = |args: &[&str]| {
        serde_json::from_str::<Value>(&project.succeed(args)).unwrap()["levels"][0].take()
    };
    assert_eq!(report(&["inspect", "baked/level", "--stats=json"])["instances"], count);
    let plan = report(&["bake", "level.bake.json", "--dry-run", "--stats=json"]);
    assert_eq!(plan["instances"], count);
    assert_eq!(
        plan["planned_files"],
        json!(["level.glb", "level_points.json", "level_props.glb", "manifest.json"])
    );
}

#[test]
fn markers_are_empty_nodes_in_a_file_without_a_buffer() {
    let (project, recipe) = wooded(&json!({ "marker": "wolf" }));
    project.bake(&recipe);
    let file = document(&project);
    let points = project.json(POINTS);
    let node = &file["nodes"][0];
    let point = &points["layers"]["trees"][0];
    assert_eq!([&node["name"], &point["marker"]], ["wolf"; 2]);
    assert_eq!(node["extras"], point["attributes"]);
    assert!(node["mesh"].is_null() && point["model"].is_null() && file["buffers"].is_null());
}

#[test]
fn props_show_in_sprites() {
    let (project, mut recipe) = wooded(&json!({ "models": [{ "path": PINE }] }));
    recipe["sprites"] = json!({ "pixels_per_meter": 1, "directions": 1, "pitch": 0 });
    let height = |recipe: &Value| {
        project.bake(recipe);
        project.picture("baked/level/sprites/Angle_000/level.png").height()
    };
    let dressed = height(&recipe);
    recipe.as_object_mut().unwrap().remove("scatter");
    // A pine is 18 m tall.
    assert!((12..=19).contains(&(dressed - height(&recipe))));
}
