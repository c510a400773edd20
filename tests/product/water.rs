//! Lakes, rivers and the sea.

use crate::support::{Glb, Project, assert_mentions, hills};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

const SIDE: u32 = 97;

/// A slope that falls to the east, with a valley along its middle and a bowl in that.
fn valley(project: &Project) -> Value {
    project.gray("h.png", [SIDE; 2], |x, z| {
        let bowl = 0.14 * libm::exp(-(libm::pow(x - 60.0, 2.0) + libm::pow(z - 48.0, 2.0)) / 90.0);
        0.6 - 0.003 * x + 0.004 * libm::hypot(z - 48.0, 6.0) - bowl + 0.02 * hills(2.0 * x, 2.0 * z)
    });
    json!({
        "heightmap": { "path": "h.png", "range": [0, 40] },
        "water": { "tarn": { "lake": { "at": [58, 50] } } },
        "mesh": { "chunk_cells": 24 },
    })
}

fn listed(project: &Project, name: &str) -> Value {
    let all = project.json("baked/level/manifest.json")["water"].take();
    all.as_array().unwrap().iter().find(|own| own["name"] == name).unwrap().clone()
}

fn sheet(project: &Project, file: &str, name: &str) -> Glb {
    Glb::part(&project.read(&format!("baked/level/{file}.glb")), |node, _| {
        node == format!("water_{name}")
    })
}

fn around(at: usize) -> impl Iterator<Item = usize> {
    let side = SIDE as usize;
    (0..9).map(move |n| at + n / 3 * side + n % 3 - side - 1)
}

/// Lowers a flood until nothing more runs off over the rim.
fn filled(heights: &[f64]) -> Vec<f64> {
    let is_inner = |at: &usize| {
        [at % SIDE as usize, at / SIDE as usize]
            .iter()
            .all(|own| (1..SIDE as usize - 1).contains(own))
    };
    let mut levels: Vec<_> =
        (0..heights.len()).map(|at| if is_inner(&at) { f64::MAX } else { heights[at] }).collect();
    loop {
        let before = levels.clone();
        for at in (0..heights.len()).filter(is_inner) {
            levels[at] =
                around(at).map(|near| levels[near]).fold(f64::MAX, f64::min).max(heights[at]);
        }
        if before == levels {
            return levels;
        }
    }
}

#[test]
fn a_lake_has_the_level_and_the_area_of_its_hollow() {
    let project = Project::new();
    let heights: Vec<_> = project
        .gray("h.png", [SIDE; 2], |x, z| hills(1.7 * x, 1.9 * z))
        .iter()
        .map(|own| 40.0 * own)
        .collect();
    let levels = filled(&heights);
    let mut left: Vec<_> = (0..heights.len()).filter(|&at| levels[at] > heights[at]).collect();
    let mut hollows = Vec::new();
    while let Some(first) = left.pop() {
        let mut hollow = vec![first];
        for next in 0.. {
            let Some(&at) = hollow.get(next) else { break };
            hollow.extend(left.extract_if(.., |other| around(at).any(|near| near == *other)));
        }
        hollows.push(hollow);
    }
    assert!(hollows.len() >= 4, "{}", hollows.len());
    let lake = |(number, hollow): (usize, &Vec<usize>)| {
        (
            format!("n{number}"),
            json!({ "lake": { "at": [hollow[0] as u32 % SIDE, hollow[0] as u32 / SIDE] } }),
        )
    };
    let water: Value = hollows.iter().enumerate().map(lake).collect();
    project.mesh(&json!({ "heightmap": { "path": "h.png", "range": [0, 40] }, "water": water }));
    for (number, hollow) in hollows.iter().enumerate() {
        let entry = listed(&project, &format!("n{number}"));
        assert!((entry["level"].as_f64().unwrap() - levels[hollow[0]]).abs() < 1e-4, "{entry}");
        assert_eq!(entry["area"], hollow.len() as f64);
    }
}

#[test]
fn no_gap_opens_at_any_shore_at_any_detail_level() {
    let project = Project::new();
    let mut recipe = valley(&project);
    recipe["water"]["beck"] = json!({ "river": { "from": [6, 30] }, "frozen": false });
    recipe["water"]["outflow"] = json!({ "river": { "from": [60, 48] } });
    recipe["mesh"]["lods"] = 3.into();
    for surface in ["merged", "separate"] {
        recipe["snow"] = json!({ "depth": 0.7, "surface": surface });
        let (_, stats) = project.mesh(&recipe);
        assert_eq!(
            [&stats["cracks"], &stats["non_manifold_edges"], &stats["degenerate_triangles"]],
            [0; 3]
        );
        project.succeed(&["inspect", "baked/level"]);
        let level = listed(&project, "tarn")["level"].as_f64().unwrap();
        for file in ["level", "level_lod1", "level_lod2"] {
            assert!(sheet(&project, file, "tarn").positions.iter().all(|p| p.y == level));
            let ground = project.nodes(file, "chunk");
            let water =
                Glb::part(&project.read(&format!("baked/level/{file}.glb")), |_, material| {
                    ["ice", "water"].contains(&material)
                });
            for [from, to] in water.open_edges().into_iter().filter(|ends| ends[0].x < 96.0) {
                for p in [from, from.midpoint(to)] {
                    assert!(ground.top_at(p.x, p.z) > p.y - 0.01, "{surface} {file} {p}");
                }
            }
            // Neither the bed nor its snow comes through.
            let snow = project.nodes(file, "snow_x");
            for x in 55..66 {
                assert!(ground.top_at(x.into(), 48.0).max(snow.top_at(x.into(), 48.0)) < level);
            }
        }
    }
}

#[test]
fn a_river_never_climbs_and_meets_a_lake_at_its_level() {
    let project = Project::new();
    let mut recipe = valley(&project);
    // The drawn one is given from its mouth, and runs over a ridge.
    let drawn =
        json!({ "points": [[58, 48], [40, 66], [20, 52], [4, 48]], "smooth": true, "width": 3 });
    for river in [json!({ "from": [6, 30] }), drawn] {
        recipe["water"]["beck"] = json!({ "river": river });
        project.mesh(&recipe);
        let level = listed(&project, "tarn")["level"].as_f64().unwrap();
        let entry = listed(&project, "beck");
        assert!(
            entry.get("level").is_none()
                && (120.0..320.0).contains(&entry["area"].as_f64().unwrap()),
            "{entry}"
        );
        let [beck, ground] = [sheet(&project, "level", "beck"), project.nodes("level", "chunk")]
            .map(|own| own.tops([SIDE; 2], 1.0));
        // The deepest point of each north-south section.
        let section = |x: u32| {
            let wet =
                (0..SIDE).map(|z| (z * SIDE + x) as usize).filter(|&at| beck[at] > ground[at]);
            wet.max_by(|&a, &b| (beck[a] - ground[a]).total_cmp(&(beck[b] - ground[b])))
                .map(|at| beck[at])
        };
        let heights: Vec<_> = (8..60).map_while(section).collect();
        assert!(
            heights.len() > 38 && heights.windows(2).all(|pair| pair[1] <= pair[0] + 1e-4),
            "{heights:?}"
        );
        assert!((heights[heights.len() - 1] - level).abs() < 1e-3, "{heights:?}");
    }
    recipe["water"] = json!({ "beck": { "river": { "from": [6, 30] } } });
    project.mesh(&recipe);
    assert!(
        sheet(&project, "level", "beck").positions.iter().any(|p| p.x == 96.0),
        "it must reach the rim"
    );
}

#[test]
fn a_road_keeps_its_height_over_water_and_does_not_dam_it() {
    let project = Project::new();
    let mut recipe = valley(&project);
    recipe["water"]["beck"] = json!({ "river": { "from": [6, 46] } });
    project.mesh(&recipe);
    let [tarn, beck] = ["tarn", "beck"].map(|name| listed(&project, name));
    let surface = sheet(&project, "level", "beck").top_at(25.0, 48.0);
    let road = |x: u32| json!({ "points": [[x, 20], [x, 76]], "max_slope": 30 });
    recipe["roads"] = json!([road(25), road(60)]);
    project.mesh(&recipe);
    let wet = project.nodes("level", "chunk");
    assert_eq!(sheet(&project, "level", "beck").top_at(25.0, 48.0), surface);
    for (name, before) in [("tarn", &tarn), ("beck", &beck)] {
        assert_eq!(
            [&listed(&project, name)["level"], &listed(&project, name)["area"]],
            [&before["level"], &before["area"]]
        );
    }
    assert!(wet.top_at(60.0, 48.0) > tarn["level"].as_f64().unwrap() + 0.25);
    recipe["water"] = Value::Null;
    let (dry, _) = project.mesh(&recipe);
    assert!(
        (wet.top_at(25.0, 48.0) - dry.top_at(25.0, 48.0)).abs() < 0.1
            && wet.top_at(25.0, 48.0) > surface
    );
}

#[test]
fn the_sea_floods_only_what_is_joined_to_the_rim_and_only_ice_collides() {
    let project = Project::new();
    let mut recipe = valley(&project);
    recipe["snow"] = json!({ "depth": 0.5 });
    recipe["water"] = json!({ "sea": { "sea": { "level": 15.2 }, "frozen": false }, "tarn": { "lake": { "at": [60, 48], "level": 15.0 } } });
    recipe["mesh"]["collision"] = true.into();
    project.mesh(&recipe);
    let sea = sheet(&project, "level", "sea");
    assert!(sea.top_at(95.0, 48.0).is_finite() && !sea.top_at(60.0, 48.0).is_finite());
    let bytes = project.read("baked/level/level.glb");
    for (node, material) in [
        ("water_sea", "water"),
        ("water_tarn", "ice"),
        ("water_sea_snow", "snow"),
        ("water_sea_snow", "ice_rim"),
        ("water_tarn_snow", "snow_drift"),
    ] {
        assert!(
            !Glb::part(&bytes, |own, name| (own, name) == (node, material)).triangles.is_empty(),
            "{node} {material}"
        );
    }
    // The cornice hangs over the water.
    let cornice = Glb::part(&bytes, |own, name| (own, name) == ("water_sea_snow", "snow"));
    let ground = project.nodes("level", "chunk");
    assert!(cornice.positions.iter().any(|p| p.y > 15.3 && ground.top_at(p.x, p.z) < 15.2));
    let collision = project.nodes("level_collision", "water");
    assert!(collision.top_at(60.0, 48.0) == 15.0 && !collision.top_at(95.0, 48.0).is_finite());

    recipe["mesh"]["split"] = true.into();
    project.bake(&recipe);
    let planned = project.succeed(&["bake", "level.bake.json", "--dry-run"]);
    for (file, is_written) in [("sea", true), ("sea_collision", false), ("tarn_collision", true)] {
        let file = format!("chunks/level_water_{file}.glb");
        assert_eq!(
            [planned.contains(&file), project.path(&format!("baked/level/{file}")).exists()],
            [is_written; 2],
            "{file}"
        );
    }
}

#[test]
fn scatter_keeps_off_water_unless_it_is_put_there() {
    let project = Project::new();
    let mut recipe = valley(&project);
    let on = |face: &str| json!({ "surface": { "per_m2": 0.2, "on": face } });
    recipe["scatter"] = json!({
        "trees": [on("ground"), { "jitter": { "offset": 2 } }],
        "reeds": [on("ground"), { "distance": { "water": "tarn", "min": 2, "max": 4 } }],
        "holes": [on("water"), { "filter": "material == 'ice' && slope == 0 && ground_height < height" }],
    });
    project.mesh(&recipe);
    let entry = listed(&project, "tarn");
    let level = entry["level"].as_f64().unwrap();
    let holes = project.positions("holes");
    assert!(
        holes.iter().all(|p| p.y == level)
            && (holes.len() as f64 / entry["area"].as_f64().unwrap() - 0.2).abs() < 0.03
    );
    let is_near = |p: &DVec3| p.xz().distance([60.0, 48.0].into()) < 9.0;
    assert!(project.positions("trees").iter().filter(|p| is_near(p)).all(|p| p.y >= level - 0.01));
    let reeds = project.positions("reeds");
    let to_ice =
        |p: &DVec3| holes.iter().map(|hole| hole.xz().distance(p.xz())).fold(f64::MAX, f64::min);
    assert!(reeds.len() > 15 && reeds.iter().all(|p| (1.8..8.0).contains(&to_ice(p))));
}

#[test]
fn regions_have_the_same_water_and_a_lake_reads_no_tile_off_its_way() {
    let project = Project::new();
    let mut recipe = valley(&project);
    recipe["snow"] = json!({ "depth": 0.5, "surface": "separate" });
    recipe["water"]["beck"] = json!({ "river": { "from": [6, 30] }, "frozen": false });
    let faces = |recipe: &Value| {
        let (mesh, _) = project.mesh(recipe);
        mesh.faces()
            .map(|own| own.map(|p| p.to_array().map(f64::to_bits)))
            .map(|mut own| {
                own.sort_unstable();
                own
            })
            .collect::<std::collections::BTreeSet<_>>()
    };
    let whole = faces(&recipe);
    let halves = [[0, 0, 96, 48], [0, 48, 96, 96]].map(|region| {
        recipe["mesh"]["region"] = json!(region);
        faces(&recipe)
    });
    assert!(whole == &halves[0] | &halves[1]);

    project.tiles("t", [8, 65, 1], |x, z| {
        0.2 + x / 1000.0
            - 0.1 * libm::exp(-(libm::pow(x - 30.0, 2.0) + libm::pow(z - 30.0, 2.0)) / 60.0)
    });
    let heightmap =
        json!({ "path": "t_x{x}_y{y}.png", "range": [0, 40], "overlap": 1, "flip_tiles": false });
    let mesh = json!({ "region": [0, 0, 32, 32], "chunk_cells": 32 });
    project.mesh(&json!({ "heightmap": heightmap, "mesh": mesh, "water": { "tarn": { "lake": { "at": [30, 30] } } } }));
    project.succeed(&["bake", "level.bake.json", "--depfile", "read.d"]);
    let read = String::from_utf8(project.read("read.d")).unwrap();
    assert!(read.contains("t_x0_y0") && !read.contains("t_x5_y5"), "{read}");
}

#[test]
fn water_that_cannot_lie_is_refused() {
    let project = Project::new();
    let mut recipe = valley(&project);
    let lake = json!({ "lake": { "at": [60, 48] } });
    let cases: [(Value, &[&str]); 8] = [
        (
            json!({ "a": { "lake": { "at": [60, 48], "level": 2 } } }),
            &["water.a", "under its own bed", "spills at"],
        ),
        (json!({ "a": { "lake": { "at": [90, 48] } } }), &["water.a", "no hollow", "`level`"]),
        (
            json!({ "a": { "lake": { "at": [600, 48] } } }),
            &["water.a.lake.at", "outside the level"],
        ),
        (json!({ "a": { "sea": { "level": 2 } } }), &["water.a", "lowest ground on the rim"]),
        (json!({ "a": lake, "b": lake }), &["water.b", "same hollow"]),
        (json!({ "a": { "river": { "from": [96, 48] } } }), &["water.a", "starts on the rim"]),
        (json!({ "a": { "river": {} } }), &["water.a.river", "`from` and `points`"]),
        (json!({ "a": { "frozen": true } }), &["water.a", "exactly one"]),
    ];
    for (water, words) in cases {
        recipe["water"] = water;
        assert_mentions(&project.refusal(&recipe), words);
    }
    project.gray("h.png", [SIDE; 2], |x, z| 0.9 - 0.01 * libm::hypot(x - 60.0, z - 48.0));
    recipe["water"] = json!({ "a": lake });
    assert_mentions(
        &project.refusal(&recipe),
        &["level.bake.json:1:", "water.a is on a summit", "into a hollow"],
    );
}
