//! Snow that drifts, slides, settles and melts.

use crate::support::{Glb, Project, assert_mentions, hills};
use glam::DVec2;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// 128 m of flat ground at a height of 5, under half a metre of snow.
fn plain(project: &Project, weather: Value) -> Value {
    project.gray("h.png", [129, 129], |_, _| 0.0);
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "range": [5, 45] },
        "snow": weather,
        "mesh": { "max_error": 0, "textures": false },
    });
    recipe["snow"]["depth"] = 0.5.into();
    recipe
}

/// Rough hills, with every rule.
fn mountain(project: &Project) -> Value {
    project.gray("h.png", [129, 129], hills);
    json!({
        "heightmap": { "path": "h.png", "range": [0, 60], "pixel_size": 2 },
        "snow": {
            "depth": 1.5, "wind": { "from": "nw" }, "slide": 38, "settle": 12, "melt": { "amount": 0.5 },
        },
        "mesh": { "max_error": 0, "textures": false },
    })
}

/// The depth on the highest vertex of each column.
struct Depths(BTreeMap<[i32; 2], (f64, f32)>);

impl Depths {
    fn bake(project: &Project, recipe: &Value, spacing: f64) -> Self {
        project.mesh(recipe);
        let file = project.read("baked/level/level.glb");
        let glb = Glb::part(&file, |node, _| node.starts_with("chunk"));
        let mut tops = BTreeMap::new();
        for (p, &depth) in glb.positions.iter().zip(&glb.snow) {
            let at = DVec2::new(p.x, p.z) / spacing;
            if at.distance(at.round()) < 1e-3 {
                let top = tops.entry(at.round().as_ivec2().into()).or_insert((p.y, depth));
                if p.y > top.0 {
                    *top = (p.y, depth);
                }
            }
        }
        Self(tops)
    }

    fn at(&self, x: i32, z: i32) -> f32 {
        self.0[&[x, z]].1
    }

    /// So many metres from the middle of the plain, towards an azimuth.
    fn out(&self, azimuth: f64, metres: f64) -> f32 {
        let p = 64.0 + metres * DVec2::from(libm::sincos(azimuth.to_radians()));
        self.at(p.x.round() as i32, p.y.round() as i32)
    }
}

fn wall(turn: f64) -> Value {
    json!([{ "add": { "box": { "size": [2.4, 6, 50] } }, "at": [64, 5, 64], "rotate": [0, turn, 0] }])
}

#[test]
fn a_wall_has_a_drift_in_its_lee_which_turns_with_the_wind() {
    let project = Project::new();
    let profiles = [0.0, 30.0].map(|turn| {
        let mut recipe = plain(&project, json!({ "wind": { "from": 270.0 + turn } }));
        recipe["volume"] = wall(turn);
        let depths = Depths::bake(&project, &recipe, 1.0);
        [-6.0, 4.0, 7.0, 10.0, 14.0, 30.0].map(|metres| depths.out(90.0 + turn, metres))
    });
    for [before, lee, _, _, tail, far] in profiles {
        assert!(lee >= 1.0 && before < 0.5 && tail < lee && far < 0.55, "{profiles:?}");
    }
    let [straight, turned] = profiles;
    assert!(straight.iter().zip(turned).all(|(a, b)| (a - b).abs() < 0.15), "{profiles:?}");
}

#[test]
fn a_structure_thinner_than_a_cell_has_a_drift_too() {
    let project = Project::new();
    let mut recipe = plain(&project, json!({ "wind": { "from": "w" } }));
    let fence = json!([{ "add": { "box": { "size": [0.5, 6, 30] } } }]);
    recipe["structures"] = json!({ "fence": { "volume": fence, "at": [64.5, 5, 64] } });
    let depths = Depths::bake(&project, &recipe, 1.0);
    assert!(depths.at(68, 64) >= 1.0 && depths.at(58, 64) < 0.5, "{}", depths.at(68, 64));
}

#[test]
fn a_towers_shadow_keeps_the_snow_that_open_ground_loses() {
    let project = Project::new();
    let mut recipe = plain(&project, json!({ "melt": { "amount": 0.4 } }));
    recipe["volume"] = json!([{ "add": { "box": { "size": [16, 40, 8] } }, "at": [64, 5, 64] }]);
    let depths = Depths::bake(&project, &recipe, 1.0);
    assert!((depths.at(64, 110) - 0.1).abs() < 1e-3, "{}", depths.at(64, 110));
    assert!(depths.at(64, 57) > 0.4, "{}", depths.at(64, 57));
}

#[test]
fn a_tunnel_stays_bare_in_any_weather() {
    let project = Project::new();
    let mut recipe = mountain(&project);
    let bore = json!({ "points": [[-9, -6, 120], [270, -6, 130]], "radius": 5 });
    recipe["volume"] = json!([{ "subtract": { "tube": bore } }]);
    let (glb, _) = project.mesh(&recipe);
    let inside: Vec<_> = glb.positions.iter().zip(&glb.snow).filter(|(p, _)| p.y < 0.0).collect();
    assert!(inside.len() > 1000 && inside.iter().all(|(_, depth)| **depth == 0.0));
}

#[test]
fn a_cliff_sheds_its_snow_into_an_apron() {
    let project = Project::new();
    let recipe = plain(&project, json!({ "slide": 40 }));
    project.gray("h.png", [129, 129], |x, _| ((60.0 - x) / 24.0).clamp(0.0, 1.0));
    let depths = Depths::bake(&project, &recipe, 1.0);
    let row: Vec<f32> = (0..129).map(|x| depths.at(x, 64)).collect();
    assert!(row[45] < 0.05 && row[61] > 2.0 && row[64] < row[61] && row[90] == 0.5, "{row:?}");
    assert!((row.iter().sum::<f32>() / 129.0 - 0.5).abs() < 0.005, "{row:?}");
}

#[test]
fn halving_the_cells_keeps_the_picture() {
    let project = Project::new();
    let mut recipe = mountain(&project);
    let coarse = Depths::bake(&project, &recipe, 2.0);
    recipe["mesh"]["cell_size"] = 1.into();
    let fine = Depths::bake(&project, &recipe, 2.0);
    let mean = |of: &dyn Fn([i32; 2]) -> f32| {
        coarse.0.keys().map(|&at| of(at)).sum::<f32>() / coarse.0.len() as f32
    };
    let depth = mean(&|[x, z]| coarse.at(x, z));
    let contrast = mean(&|[x, z]| (coarse.at(x, z) - depth).abs());
    let change = mean(&|[x, z]| (coarse.at(x, z) - fine.at(x, z)).abs());
    assert!(contrast > 0.4 && change < 0.25 * contrast, "{change} of {contrast}");
}

#[test]
fn no_chunk_size_thread_count_or_region_changes_the_snow() {
    let project = Project::new();
    let mut recipe = mountain(&project);
    recipe["mesh"]["chunk_cells"] = 16.into();
    let small = Depths::bake(&project, &recipe, 2.0);
    recipe["mesh"]["chunk_cells"] = 64.into();
    assert!(small.0 == Depths::bake(&project, &recipe, 2.0).0);

    recipe["mesh"] = json!({ "chunk_cells": 64, "split": true });
    project.mesh_files(&recipe, "1");
    let whole = project.tree("baked/level/chunks");
    let mut parts = BTreeMap::new();
    for region in [[0, 0, 128, 256], [128, 0, 256, 256]] {
        recipe["mesh"]["region"] = json!(region);
        project.mesh_files(&recipe, "3");
        parts.extend(project.tree("baked/level/chunks"));
    }
    assert!(whole.len() == 4 && parts == whole);
}

impl Project {
    fn mesh_files(&self, recipe: &Value, threads: &str) {
        self.write("level.bake.json", recipe.to_string());
        self.succeed(&["bake", "level.bake.json", "--set=sprites=false", "-j", threads]);
    }
}

#[test]
fn a_thaw_clears_the_sunny_side_first() {
    let project = Project::new();
    let mut recipe = plain(&project, json!({ "melt": { "amount": 0.05 } }));
    project.gray("h.png", [129, 129], |_, z| 0.8 - (z - 64.0).abs() / 80.0);
    let thaw = json!({ "frames": 3, "snow": [1, 0] });
    recipe["sprites"] = json!({
        "size": 48, "directions": 1, "pitch": 90, "preview": false, "loose": true, "clips": { "thaw": thaw },
    });
    project.bake(&recipe);
    let is_white = |frame: u32, share: u32| {
        let file = format!("baked/level/sprites/Angle_000/level_thaw_000{frame}.png");
        let picture = project.picture(&file);
        let [red, _, blue, _] = picture[(picture.width() / 2, picture.height() * share / 4)].0;
        blue > 140 && blue >= red
    };
    assert_eq!(
        [[0, 1], [0, 3], [1, 1], [1, 3]].map(|[f, s]| is_white(f, s)),
        [true, true, true, false]
    );
}

#[test]
fn extreme_weather_is_sensible_or_refused_at_once() {
    let project = Project::new();
    for (weather, parts) in [
        (json!({ "slide": 0 }), ["snow.slide", "such as 40"]),
        (
            json!({ "melt": { "amount": 1, "elevation": -5 } }),
            ["snow.melt.elevation", "never rises"],
        ),
        (json!({ "wind": { "from": "w", "strength": 3 } }), ["snow.wind.strength", "1"]),
        (json!({ "settle": -1 }), ["snow.settle", "-1"]),
    ] {
        assert_mentions(&project.refusal(plain(&project, weather)), &parts);
    }
    let mut recipe = mountain(&project);
    recipe["snow"] =
        json!({ "settle": 1e9, "slide": 1, "melt": { "amount": 0.1, "elevation": 1 } });
    let depths = Depths::bake(&project, &recipe, 2.0);
    assert!(depths.0.values().all(|(_, depth)| (0.0..60.0).contains(depth)));
}

#[test]
fn wind_and_sun_pass_under_a_bridge_whose_deck_casts_its_own_shadow() {
    let project = Project::new();
    let deck = json!({ "add": { "box": { "size": [100, 2, 4] } }, "at": [64, 18, 64] });
    for (key, value) in [
        ("structures", json!({ "bridge": { "volume": [deck], "cell_size": 1 } })),
        ("volume", json!([deck])),
    ] {
        let bake = |weather: Value| {
            let mut recipe = plain(&project, weather);
            recipe[key] = value.clone();
            let depths = Depths::bake(&project, &recipe, 1.0);
            move |z: i32| depths.0[&[64, z]].1
        };
        let windy = bake(json!({ "wind": { "from": "s" } }));
        assert!((30..56).all(|z| (windy(z) - 0.5).abs() < 0.05), "{key}: {}", windy(50));
        // The deck is 12 to 14 m up, so at 35° its shadow lies 15 to 22 m north of its middle all day.
        let sunny = bake(json!({ "melt": { "amount": 0.3 } }));
        let [lit, shaded, open] = [56, 45, 90].map(sunny);
        assert!((lit - open).abs() < 0.02 && shaded > open + 0.15, "{key}: {lit} {shaded} {open}");
    }
}
