//! A request that cannot fit in memory is refused before it is made, and empty space is skipped.

use crate::support::{Project, assert_mentions, hills};
use serde_json::json;

#[cfg(target_os = "linux")]
#[test]
fn what_cannot_fit_in_memory_is_refused_with_the_key_to_change() {
    let project = Project::new();
    project.gray("h.png", [65, 65], hills);
    let ground =
        json!({"heightmap": {"path": "h.png", "range": [0, 9]}, "sprites": false, "maps": false});
    project.bake(&ground);
    let before = project.tree("baked");
    let pillar = json!([{"add": {"cylinder": {"radius": 9, "height": 60_000}}, "at": [30, 0, 30]}]);
    for (key, value, remedy) in [
        ("maps", json!({"size": 16_385}), "maps.size"),
        ("scatter", json!({"a": [{"surface": {"per_m2": 2000}}]}), "`per_m2`"),
        ("sprites", json!({"size": 16_000, "max_size": 16_384, "directions": 1}), "sprites.size"),
        ("mesh", json!({"cell_size": 0.02, "chunk_cells": 2}), "mesh.chunk_cells"),
        ("mesh", json!({"textures": {"size": 32_769}, "chunk_cells": 4}), "mesh.textures.size"),
        ("volume", pillar, "mesh.cell_size"),
    ] {
        let mut recipe = ground.clone();
        recipe[key] = value;
        project.write("level.bake.json", recipe.to_string());
        let output = project.run_within(3_000_000, &["bake", "-j", "2"]);
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &["GB of memory", remedy]);
        assert!(output.status.code() == Some(1) && project.tree("baked") == before, "{key}");
    }
}

#[test]
fn chunks_of_empty_space_are_never_visited() {
    let project = Project::new();
    let balls = json!([{"add": {"sphere": {"radius": 3}}, "repeat": {"count": 2, "step": [16_000, 0, 16_000]}}]);
    let recipe = json!({"volume": balls, "mesh": {"cell_size": 1, "split": true}, "maps": false, "sprites": false});
    project.write("level.bake.json", recipe.to_string());
    // Of the 16,000 chunks, a dry run lists those that would be visited.
    assert!(project.succeed(&["bake", "--dry-run"]).lines().count() < 20);
    assert_eq!(project.bake(&recipe)["chunks"], 8);
}

#[test]
fn a_map_far_finer_than_its_chunk_is_made_in_strips_without_seams() {
    let project = Project::new();
    project.gray("h.png", [9, 9], |_, z| z * z / 64.0);
    let heightmap = json!({"path": "h.png", "range": [0, 4]});
    project.bake(
        &json!({"heightmap": heightmap, "maps": {"size": 1500}, "mesh": false, "sprites": false}),
    );
    let map = project.picture("baked/level/maps/level_normal.png");
    let greens: Vec<u8> = (0..1500).map(|y| map[(700, y)][1]).collect();
    assert!(greens.windows(2).all(|pair| (pair[0]..=pair[0] + 1).contains(&pair[1])));
    assert!(greens[1499] > greens[0] + 60);
}
