//! Things that stand on the terrain, each meshed by itself.

use crate::support::{Glb, Project, assert_mentions, hills, slabs};
use serde_json::{Value, json};

/// Flat ground at a height of 5, with eight steps of 0.25 m and a roof on a post.
fn yard(project: &Project) -> Value {
    project.gray("h.png", [65, 65], |_, _| 0.0);
    json!({
        "heightmap": { "path": "h.png", "range": [5, 15] },
        "structures": {
            "stairs": {
                "volume": [{ "add": { "box": { "size": [0.4, 3, 2] } }, "at": [0.2, -1.25, 0], "repeat": { "count": 8, "step": [0.4, 0.25, 0] } }],
                "at": [30.3, 0, 10], "on_ground": true,
            },
            "porch": {
                "volume": [
                    { "add": { "box": { "size": [1, 4, 1] } }, "at": [0, 1.5, 0] },
                    { "add": { "box": { "size": ["$span", 0.6, 12] } }, "at": [0, 3.5, 0] },
                ],
                "params": { "span": 12 }, "at": [32, 5, 40],
            },
        },
        "mesh": { "chunk_cells": 32, "collision": true },
    })
}

fn crate_of(side: f64) -> Value {
    json!([{ "add": { "box": { "size": [side, side, side] } } }])
}

fn node(project: &Project, file: &str, name: &str) -> Glb {
    Glb::part(&project.read(&format!("baked/level/{file}")), |node, _| node == name)
}

#[test]
fn steps_finer_than_the_lattice_keep_their_heights_drawn_and_in_collision() {
    let project = Project::new();
    let (_, stats) = project.mesh(&yard(&project));
    assert_eq!([&stats["cracks"], &stats["non_manifold_edges"]], [0, 0]);
    for (file, name) in [("level.glb", "stairs"), ("level_collision.glb", "stairs-colonly")] {
        let stairs = node(&project, file, name);
        assert_eq!(stairs.euler_characteristic(), 2);
        for (step, along) in
            (0..8).flat_map(|step| [0.05, 0.2, 0.35].map(|by| (f64::from(step), by)))
        {
            let top = stairs.top_at(30.3 + 0.4 * step + along, 10.3);
            assert!((top - 5.25 - 0.25 * step).abs() < 0.03, "{file}: step {step} is at {top}");
        }
    }
}

#[test]
fn a_structure_has_the_same_mesh_wherever_it_stands() {
    let project = Project::new();
    let mut recipe = yard(&project);
    recipe["snow"] = json!({ "depth": 0.3 });
    recipe["mesh"]["split"] = true.into();
    recipe["sprites"] = false.into();
    let buffer = |recipe: &Value| {
        project.bake(recipe);
        gltf::Gltf::from_slice(&project.read("baked/level/chunks/level_porch.glb")).unwrap().blob
    };
    let first = buffer(&recipe);
    recipe["structures"]["porch"]["at"] = json!([17.37, 6.1, 22.9]);
    recipe["structures"]["porch"]["rotate"] = json!([0, 33, 0]);
    assert!(first.is_some() && first == buffer(&recipe));
}

#[test]
fn a_roof_takes_the_snow_and_scatter_keeps_out_from_under_it() {
    let project = Project::new();
    let mut recipe = yard(&project);
    recipe["snow"] = json!({ "depth": 0.4 });
    recipe["scatter"] =
        json!({ "marks": [{ "points": [[32, 40], [50, 50]] }, { "spawn": { "marker": "m" } }] });
    let (_, stats) = project.mesh(&recipe);
    let cap = node(&project, "level.glb", "porch_snow");
    assert!((cap.top_at(34.0, 42.0) - 9.2).abs() < 0.1, "{}", cap.top_at(34.0, 42.0));
    let ground =
        Glb::part(&project.read("baked/level/level.glb"), |node, _| node.starts_with("chunk"));
    assert!(ground.top_at(34.0, 42.0) < 5.11 && ground.top_at(50.0, 42.0) > 5.29);
    assert_eq!(stats["instances"], 1, "{stats}");
}

#[test]
fn a_model_is_kept_as_authored_and_inspect_counts_it() {
    let project = Project::new();
    let mut recipe = yard(&project);
    project.write("hut.gltf", slabs(&[("walls", [0.0, 1.0, 0.0], [2.0; 3])]).to_string());
    recipe["structures"] = json!({ "hut": { "model": "hut.gltf", "at": [20, 5, 20], "scale": 2 } });
    let (_, stats) = project.mesh(&recipe);
    let hut = node(&project, "level.glb", "hut");
    assert!(hut.triangles.len() == 12 && (hut.top_at(21.5, 20.3) - 9.0).abs() < 1e-4);
    assert_eq!(project.json("baked/level/manifest.json")["structures"][0]["triangles"], 12);
    let found: Value =
        serde_json::from_str(&project.succeed(&["inspect", "baked/level", "--stats=json"]))
            .unwrap();
    assert!(
        found.to_string().contains(&format!("\"triangles\":{}", stats["triangles"])),
        "{found}"
    );
}

#[test]
fn regions_baked_apart_agree_where_a_structure_and_a_road_cross_them() {
    let project = Project::new();
    let mut recipe = yard(&project);
    project.gray("h.png", [65, 65], |x, z| 0.3 * hills(x, z));
    recipe["snow"] = json!({ "depth": 0.4, "shed": [30, 45] });
    recipe["roads"] =
        json!([{ "points": [[2, 20], [30, 26], [62, 18]], "smooth": true, "material": "rock" }]);
    recipe["mesh"]["split"] = true.into();
    recipe["sprites"] = false.into();
    project.bake(&recipe);
    let whole = project.tree("baked/level/chunks");
    let mut parts = std::collections::BTreeMap::new();
    for region in [[0, 0, 32, 64], [32, 0, 64, 64]] {
        recipe["mesh"]["region"] = json!(region);
        project.bake(&recipe);
        for (name, bytes) in project.tree("baked/level/chunks") {
            assert!(parts.insert(name, bytes).is_none(), "two regions wrote one file");
        }
    }
    assert!(whole.contains_key("level_porch.glb") && parts == whole);
}

#[test]
fn a_structure_that_cannot_be_made_or_named_is_refused() {
    let project = Project::new();
    let wall = json!([{ "add": { "box": { "size": [200, 20, 200] } } }]);
    for (name, keys, parts) in [
        (
            "keep",
            json!({ "volume": wall, "cell_size": 0.01 }),
            &["structures.keep", "too large", "cell_size"][..],
        ),
        ("x0_z0", json!({ "volume": wall }), &["structures.x0_z0", "rename"]),
        ("chunk_x0_z0", json!({ "volume": wall }), &["structures.chunk_x0_z0", "rename"]),
        ("a/b", json!({ "volume": wall }), &["a/b", "rename"]),
        (
            "keep",
            json!({ "volume": crate_of(4.0), "at": [30, 1e9, 30] }),
            &["structures.keep", "too far", "`at`"],
        ),
        (
            "keep",
            json!({ "volume": crate_of(4.0), "scale": 1e-9 }),
            &["structures.keep", "too small", "`scale`"],
        ),
        ("keep", json!({}), &["exactly one of `volume` and `model`"]),
    ] {
        let mut recipe = yard(&project);
        recipe["structures"] = json!({ name: keys });
        assert_mentions(&project.refusal(recipe), parts);
    }
}

#[test]
fn a_dry_run_meshes_no_structure_and_a_sounding_only_those_near_it() {
    let project = Project::new();
    project.gray("h.png", [257, 33], |_, _| 0.5);
    let solid = json!({ "box": { "size": [2, 2, 2] } });
    let hollow = json!({ "box": { "size": [3, 3, 3] } });
    // Only meshing it shows that nothing is left.
    let gone = json!({ "volume": [{ "add": solid }, { "subtract": hollow }], "at": [240, 9, 16] });
    let recipe = json!({ "heightmap": { "path": "h.png", "range": [0, 9] }, "structures": { "gone": gone } });
    assert!(project.refusal(recipe).contains("has no surface"));
    project.succeed(&["bake", "level.bake.json", "--dry-run"]);
    project.succeed(&["inspect", "level.bake.json", "--at", "10,16"]);
    assert!(
        project.fail(&["inspect", "level.bake.json", "--at", "238,16"]).contains("has no surface")
    );
}

#[test]
fn the_terrain_and_other_structures_shelter_and_shade_a_structure() {
    let project = Project::new();
    let mut recipe = yard(&project);
    project.write("hut.gltf", slabs(&[("walls", [0.0; 3], [3.0; 3])]).to_string());
    let hut =
        |x: i32, z: i32| json!({ "volume": crate_of(3.0), "cell_size": 0.5, "at": [x, 6, z] });
    recipe["snow"] = json!({ "depth": 0.4, "surface": "separate" });
    recipe["volume"] = json!([
        { "add": { "box": { "size": [20, 12, 20] } }, "at": [14, 6, 14] },
        { "subtract": { "box": { "size": [14, 5, 14] } }, "at": [14, 7.5, 14] },
    ]);
    recipe["structures"] = json!({
        "in_cave": hut(11, 14), "under_roof": hut(50, 14), "at_eaves": hut(50, 22), "in_open": hut(32, 58),
        "model": { "model": "hut.gltf", "at": [17, 6, 14] },
        "roof": { "volume": [{ "add": { "box": { "size": [16, 1, 16] } } }], "cell_size": 0.5, "at": [50, 9, 14] },
    });
    let (glb, _) = project.mesh(&recipe);
    let snowy: Vec<_> = glb.nodes.iter().filter_map(|name| name.strip_suffix("_snow")).collect();
    assert_eq!(snowy, ["at_eaves", "in_open", "roof"]);
    assert!(node(&project, "level.glb", "at_eaves_snow").positions.iter().all(|p| p.z > 21.0));
    let [in_cave, model, under_roof, in_open] =
        ["in_cave", "model", "under_roof", "in_open"].map(|name| {
            node(&project, "level.glb", name)
                .colors
                .iter()
                .map(|color| color.unwrap().y)
                .fold(0.0, f32::max)
        });
    assert!(
        in_cave < 0.1 * in_open && model < 0.1 && (in_cave..0.85 * in_open).contains(&under_roof),
        "{in_cave} {model} {under_roof} {in_open}"
    );
}

#[test]
fn a_model_keeps_its_nodes_and_no_ceiling_of_it_has_snow() {
    let project = Project::new();
    let mut recipe = yard(&project);
    let mut mill = slabs(&[
        ("tower", [0.0, 2.0, 0.0], [1.0, 4.0, 1.0]),
        ("sails", [0.0, 0.25, 0.7], [3.0, 0.05, 0.2]),
        ("chunk_x0_z0", [0.0, 0.0, 0.95], [2.0, 0.2, 0.2]),
    ]);
    mill["scenes"][0]["nodes"] = json!([0, 2]);
    mill["nodes"][0]["children"] = json!([1]);
    project.write("mill.gltf", mill.to_string());
    recipe["snow"] = json!({ "depth": 0.4 });
    recipe["structures"] =
        json!({ "mill": { "model": "mill.gltf", "at": [20, 6, 20], "scale": 2 } });
    project.mesh(&recipe);
    let file = gltf::Gltf::from_slice(&project.read("baked/level/level.glb")).unwrap();
    let names = |parent: &str| {
        let parent = file.nodes().find(|node| node.name() == Some(parent)).unwrap();
        parent.children().map(|node| node.name().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!([names("mill"), names("tower")], [vec!["tower", "chunk_x0_z0"], vec!["sails"]]);
    assert!((node(&project, "level.glb", "mill").top_at(22.5, 21.3) - 12.2).abs() < 1e-3);
    for at in ["20,20", "20,21", "21,21", "22,21", "22,22", "23,21"] {
        let found: Value = serde_json::from_str(&project.succeed(&[
            "inspect",
            "level.bake.json",
            "--at",
            at,
            "--stats=json",
        ]))
        .unwrap();
        for surface in found["columns"][0]["surfaces"].as_array().unwrap() {
            let most = if surface["kind"] == "floor" { 0.7 } else { 0.0 };
            assert!(surface["snow"].as_f64().unwrap() <= most, "{at}: {surface}");
        }
    }
}

#[test]
fn what_is_off_the_level_and_an_eye_inside_something_get_a_warning() {
    let project = Project::new();
    let mut recipe = yard(&project);
    project.write("hut.gltf", slabs(&[("walls", [0.0, 2.0, 0.0], [4.0; 3])]).to_string());
    let hut = |at: [i32; 3]| json!({ "volume": crate_of(4.0), "cell_size": 1, "at": at });
    recipe["structures"] = json!({ "far": hut([3200, 5, 32]), "pier": hut([65, 5, 32]) });
    recipe["scatter"] = json!({
        "start": [{ "points": [[9, 9], [320, 32]] }, { "spawn": { "marker": "spawn" } }],
        "huts": [{ "points": [[20, 20]] }, { "spawn": { "models": ["hut.gltf"] } }],
    });
    let view = |eye: Value| json!({ "eye": eye, "target": [40, 40], "size": [8, 8] });
    recipe["views"] = json!({ "a": view(json!([20, 20])), "b": view(json!([23, 20])), "c": view(json!([64, 6, 32])) });
    let warnings = project.mesh(&recipe).1["warnings"].to_string();
    assert_mentions(
        &warnings,
        &[
            "structures.far is outside",
            "scatter.start[0].points[1] is outside",
            "views.a.eye is inside",
            "hut.gltf",
            "views.c.eye is inside structures.pier",
        ],
    );
    assert!(!warnings.contains("pier is") && !warnings.contains("views.b"), "{warnings}");
}
