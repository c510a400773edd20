//! The files of a bake.

use crate::support::{Glb, Project, assert_mentions, hills};
use serde_json::json;

#[test]
fn flags_alone_bake_a_level_named_for_its_heightmap() {
    let project = Project::new();
    project.gray("maps/pass.png", [33, 17], |x, _| x / 32.0);
    project.gray("white.png", [3, 3], |_, _| 1.0);
    project.write(
        "tower.json",
        r#"[{"add": {"cylinder": {"radius": 9, "height": 60}}, "at": [20, 0, 16]}]"#,
    );
    let flags = [
        "--snow",
        "white.png",
        "--volume",
        "tower.json",
        "--range",
        "-8,8",
        "--pixel-size",
        "2",
        "--snow-depth",
        "0.5",
    ];
    let table = project.succeed(
        &[&["bake", "maps/pass.png", "-o", "out", "--stats", "--set", "sprites=false"], &flags[..]]
            .concat(),
    );
    assert_mentions(&table, &["pass (baked)", "(0.00, -7.50, 0.00) to (64.00, 30.50, 32.00) m"]);
    assert_eq!(Glb::read(&project.read("out/pass/pass.glb")).nodes, ["chunk_x0_z0"]);
}

#[test]
fn the_normal_map_has_red_east_and_green_north() {
    let project = Project::new();
    // The north-west quarter falls to the east, and the south-east quarter to the north.
    project.gray("h.png", [41, 31], |x, z| ((20.0 - x).max(0.0) + (z - 15.0).max(0.0)) / 40.0);
    let mut recipe = json!({"heightmap": {"path": "h.png", "range": [0, 30]}, "sprites": false});
    project.bake(&recipe);
    let map = project.picture("baked/level/maps/level_normal.png");
    assert_eq!(map.dimensions(), (41, 31));
    assert_eq!(
        [(5, 5), (35, 25), (35, 5)].map(|at| [map[at][0], map[at][1]]),
        [[204, 128], [128, 204], [128, 128]]
    );
    assert_eq!(map[(35, 5)][2], 255);
    recipe["maps"] = json!({"size": 81, "green": "down"});
    project.bake(&recipe);
    let map = project.picture("baked/level/maps/level_normal.png");
    assert_eq!((map.dimensions(), map[(70, 50)][1]), ((81, 61), 51));
}

#[test]
fn bytes_do_not_depend_on_threads_or_folder() {
    let project = Project::new();
    for folder in ["a", "deep/b"] {
        project.gray(&format!("{folder}/h.png"), [97, 81], hills);
        let cave = json!([{"subtract": {"sphere": {"radius": 14}}, "at": [32, 8, 32], "blend": 2}]);
        let recipe = json!({"heightmap": "h.png", "snow": {"line": [4, 8]}, "volume": cave, "mesh": {"chunk_cells": 32}, "sprites": {"size": 48}});
        project.write(&format!("{folder}/x.bake.json"), recipe.to_string());
    }
    project.succeed(&["bake", "a", "-j", "1", "-o", "one"]);
    project.succeed(&["bake", project.path("deep").to_str().unwrap(), "-j", "2", "-o", "two"]);
    assert!(project.tree("one") == project.tree("two"));
}

#[test]
fn init_keeps_a_file_that_is_already_there() {
    let project = Project::new();
    assert_mentions(
        &project.write("height.png", "mine").fail(&["init"]),
        &["height.png", "another folder"],
    );
    assert_eq!(project.tree(".").into_values().collect::<Vec<_>>(), [b"mine"]);
}

#[test]
fn the_library_bakes_a_recipe() {
    let project = Project::new();
    project.write(
        "ball.bake.json",
        r#"{"volume": [{"add": {"sphere": {"radius": 2}}}], "sprites": false}"#,
    );
    let options = snowbake::Options::new(project.path("out")).set("mesh.cell_size", "0.25");
    let report = snowbake::bake(project.path("ball.bake.json"), &options).unwrap();
    assert_eq!((report.name.as_str(), report.status), ("ball", snowbake::Status::Baked));
    assert_eq!(
        report.stats.triangles as usize,
        Glb::read(&project.read("out/ball/ball.glb")).triangles.len()
    );
}

#[test]
fn init_writes_the_level_that_fixtures_holds() {
    let project = Project::new();
    project.succeed(&["init"]);
    let fixture = project.tree(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/demo"));
    assert!(project.tree(".") == fixture, "refresh the schema with: snowbake init fixtures/demo");
}
