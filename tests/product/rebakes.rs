//! A rebake keeps what a change does not touch, and gives the bytes of a bake from nothing.

use crate::support::{Dice, Glb, Project, hills, slabs};
use serde_json::{Value, json};
use std::fs;

fn random_edit(dice: &mut Dice) -> Value {
    let operation = dice.pick(["add", "subtract", "subtract", "paint"]);
    let shapes = [json!({ "sphere": { "radius": 4 } }), json!({ "box": { "size": [5, 7, 4] } })];
    json!({
        operation: dice.pick(shapes), "material": dice.pick(["rock", "ice", "tar"]),
        "at": [dice.under(192), dice.pick([-25, -2, 0, 2, 25]), dice.under(192)], "on_ground": true,
    })
}

fn level(project: &Project, mesh: Value) -> Value {
    project.tiles("h", [3, 65, 1], hills);
    project.write("hut.gltf", slabs(&[("walls", [0.0, 1.0, 0.0], [2.0; 3])]).to_string());
    let mut recipe = json!({
        "heightmap": { "path": "h_x{x}_y{y}.png", "range": [0, 24] },
        "snow": { "depth": 0.6, "shed": [30, 50] },
        "materials": { "tar": { "color": "#202020" } },
        "volume": [{ "subtract": { "sphere": { "radius": 4 } }, "at": [20, 0, 20], "on_ground": true }],
        "roads": [{ "points": [[150, 10], [185, 40]], "material": "tar" }],
        "structures": { "post": { "volume": [{ "add": { "box": { "size": [2, 4, 2] } } }], "cell_size": 0.4, "at": [20, 1, 170], "on_ground": true } },
        "scatter": { "huts": [{ "surface": { "per_m2": 0.001 } }, { "spawn": { "models": ["hut.gltf"], "snow": true } }] },
        "maps": { "heights": "png" },
        "sprites": { "size": 12, "directions": 1, "preview": false },
        "mesh": mesh,
    });
    recipe["mesh"]["chunk_cells"] = 48.into();
    recipe["mesh"]["max_error"] = 0.3.into();
    recipe
}

/// Rebakes, and returns how many chunks were kept.
fn rebake(project: &Project, recipe: &Value) -> u64 {
    let stats = project.bake(recipe);
    drop(fs::remove_dir_all(project.path("clean")));
    project.succeed(&["bake", "level.bake.json", "-o", "clean"]);
    let mut differing = project.differences("baked", "clean");
    // No chunk is meshed only to fill a cache that was lost.
    differing.retain(|path| !path.contains(".snowbake/"));
    assert!(differing.is_empty(), "{differing:?} after {recipe}");
    stats["kept_chunks"].as_u64().unwrap()
}

fn change(project: &Project, recipe: &mut Value, kind: usize, dice: &mut Dice) {
    let edits = recipe["volume"].as_array_mut().unwrap();
    let amount = 1 + dice.under(9);
    match kind {
        0 | 1 => edits.insert(dice.under(edits.len() + 1), random_edit(dice)),
        2 => edits[0]["at"] = random_edit(dice)["at"].take(),
        3 if edits.len() > 1 => drop(edits.remove(dice.under(edits.len()))),
        3 | 4 => {
            let [x, y] = [dice.under(3), dice.under(3)];
            let bump = |x: f64, z: f64| {
                (1.0 - libm::hypot(x - 12.0, z - 50.0) / 9.0).max(0.0) * amount as f64 / 20.0
            };
            let height = |own, z| {
                (hills(64.0 * x as f64 + own, 64.0 * y as f64 + z) + bump(own, z)).min(1.0)
            };
            project.gray(&format!("h_x{x}_y{y}.png"), [65; 2], height);
        }
        5 => recipe["materials"]["tar"]["snow"] = json!(amount as f64 / 10.0),
        6 => recipe["roads"][0]["width"] = json!(3 + amount),
        7 => recipe["scatter"]["huts"][0]["surface"]["per_m2"] = json!(amount as f64 / 3000.0),
        8 => recipe["structures"]["post"]["at"][0] = json!(20 * amount),
        _ => recipe["snow"]["melt"] = json!({ "amount": amount as f64 / 40.0 }),
    }
}

/// What a kill, a checkout or a bad disk may leave.
fn spoil(project: &Project, dice: &mut Dice) {
    let files: Vec<String> =
        project.tree("baked/level").into_keys().filter(|path| path != "manifest.json").collect();
    match dice.under(5) {
        0 => drop(fs::remove_dir_all(project.path("baked/level/.snowbake"))),
        1 => {
            let mut cache =
                fs::read(project.path("baked/level/.snowbake/cache")).unwrap_or(vec![0]);
            let index = dice.under(cache.len());
            cache[index] ^= 1;
            project.write("baked/level/.snowbake/cache", cache);
        }
        2 => drop(project.write(&format!("baked/level/{}", files[dice.under(files.len())]), "")),
        3 => {
            let mut bake = project
                .command(&["bake", "-q", "level.bake.json", "--set=seed=5"])
                .spawn()
                .unwrap();
            std::thread::sleep(std::time::Duration::from_millis(dice.under(400) as u64));
            bake.kill().and_then(|()| bake.wait()).unwrap();
        }
        _ => {}
    }
}

/// `SEED` varies the changes.
fn random_changes(number: u64, mesh: Value, snow: &str) {
    let mut dice =
        Dice::new(number + 100 * std::env::var("SEED").map_or(0, |seed| seed.parse().unwrap()));
    let project = Project::new();
    let mut recipe = level(&project, mesh);
    recipe["snow"]["surface"] = snow.into();
    project.bake(&recipe);
    let mut kinds: Vec<usize> = (0..10).collect();
    let mut kept = 0;
    while !kinds.is_empty() {
        spoil(&project, &mut dice);
        change(&project, &mut recipe, kinds.swap_remove(dice.under(kinds.len())), &mut dice);
        kept += rebake(&project, &recipe);
    }
    assert!(kept > 16, "{kept}");
}

#[test]
fn random_changes_to_split_files() {
    random_changes(1, json!({ "split": true, "compress": true }), "separate");
}

#[test]
fn random_changes_to_one_file() {
    random_changes(2, json!({ "lods": 2, "collision": true }), "merged");
}

#[test]
fn one_file_of_any_kind_is_patched() {
    for mesh in [
        json!({ "compress": true, "snow_attribute": "TEXCOORD_1", "closed": true, "floor": -9 }),
        json!({ "format": "gltf", "textures": { "size": 120 } }),
        json!({ "textures": false }),
    ] {
        let project = Project::new();
        let mut recipe = level(&project, mesh);
        recipe["snow"]["surface"] = "separate".into();
        recipe["materials"]["tar"]["roughness"] = 0.3.into();
        recipe["sprites"] = false.into();
        project.bake(&recipe);
        recipe["volume"][0]["at"][0] = 24.into();
        assert_eq!(rebake(&project, &recipe), 12, "{recipe}");
    }
}

#[test]
fn pictures_budgets_and_scatter_make_no_mesh_again() {
    for split in [false, true] {
        let project = Project::new();
        let mut recipe = level(&project, json!({ "split": split }));
        assert_eq!(project.bake(&recipe)["kept_chunks"], 0);
        recipe["sprites"]["mask"] = json!(["tar"]);
        recipe["views"] = json!({ "v": { "eye": [9, 9], "target": [50, 50], "size": [16, 16] } });
        recipe["scatter"]["huts"][0]["surface"]["per_m2"] = 0.002.into();
        assert_eq!(rebake(&project, &recipe), 16);
        recipe["budgets"] = json!({ "triangles": 1_000_000 });
        let stats = project.bake(&recipe);
        assert!(stats["status"] == "baked" && stats["kept_chunks"] == 16, "{stats}");
        assert!(
            ["sprites", "views", "heights"].iter().all(|stage| stats["seconds"][stage].is_null()),
            "{stats}"
        );
    }
}

#[test]
fn a_colour_or_a_roughness_meshes_nothing() {
    for mesh in [json!({}), json!({ "textures": false, "split": true, "closed": true })] {
        let project = Project::new();
        let mut recipe = level(&project, mesh);
        project.bake(&recipe);
        let before = project.tree("baked/level");
        for name in ["ground", "rock", "snow", "tar"] {
            recipe["materials"][name] = json!({ "color": "#a05030", "roughness": 0.4 });
        }
        assert_eq!(rebake(&project, &recipe), 16);
        let after = project.tree("baked/level");
        let meshes = before.keys().filter(|path| path.ends_with(".glb") && !path.contains("props"));
        assert!(meshes.into_iter().all(|path| before[path] != after[path]));
    }
}

#[test]
fn a_camera_redraws_just_its_own_view() {
    let project = Project::new();
    let mut recipe = level(&project, json!({}));
    recipe["mesh"]["max_error"] = 0.1.into();
    let view = |x: i32| json!({ "eye": [x, 9], "target": [50, 50], "size": [16, 16] });
    recipe["views"] = json!({ "a": view(9), "b": view(90) });
    project.bake(&recipe);
    recipe["views"]["b"] = view(150);
    project.write("level.bake.json", recipe.to_string());
    let output = project.command(&["bake", "level.bake.json"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).matches("level: views").count(), 1);
    rebake(&project, &recipe);
}

/// Bakes a valley, dents it far to the east, and returns the west end of the mesh before and after.
fn dented(edit: Value, dent: [f64; 2]) -> [Glb; 2] {
    let project = Project::new();
    let recipe = json!({
        "heightmap": { "path": "h.png", "range": [0, 40] },
        "volume": [edit], "mesh": { "chunk_cells": 16 }, "sprites": false, "maps": false,
    });
    [0.5, dent[1]].map(|gray| {
        project.gray("h.png", [161, 33], |x, z| match (x, z) {
            _ if (x - dent[0]).abs() < 2.0 && (z - 16.0).abs() < 2.0 => gray,
            (8.0..=152.0, 8.0..=24.0) => 0.4,
            _ => 0.5,
        });
        rebake(&project, &recipe);
        Glb::part(&project.read("baked/level/level.glb"), |node, _| node.starts_with("chunk_x0_"))
    })
}

#[test]
fn a_far_pit_lengthens_a_wall_that_runs_to_the_bottom_of_the_level() {
    let wall = json!({ "subtract": { "plane": { "normal": [1, 0, 0] } }, "at": [4.5, 0, 0] });
    let lowest = |mesh: Glb| mesh.faces().flatten().map(|p| p.y).fold(f64::MAX, f64::min);
    assert_eq!(dented(wall, [150.0, 0.16]).map(lowest), [12.0, 2.0]);
}

#[test]
fn a_lower_or_higher_point_far_away_leaves_plain_chunks_as_they_are() {
    let project = Project::new();
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "range": [0, 40] },
        "snow": { "path": "h.png", "depth": 2 }, "mesh": { "chunk_cells": 16 }, "sprites": false,
    });
    recipe["volume"] = json!([{ "subtract": { "sphere": { "radius": 3 } }, "at": [8, 20, 8] }]);
    let kept = [0.5, 0.1, 0.9].map(|gray| {
        project.gray("h.png", [161, 17], |x, _| if x == 160.0 { gray } else { 0.5 });
        rebake(&project, &recipe)
    });
    assert!(kept[0] == 0 && kept[1] >= 6 && kept[2] >= 6, "{kept:?}");
}
