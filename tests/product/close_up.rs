//! Snow at eye height: its fringe, ploughed roads, tracks and icicles.

use crate::support::{Glb, Project, assert_mentions, slabs};
use glam::DVec3;
use serde_json::{Value, json};

/// Level ground at 0, 64 m square, under half a metre of separate snow.
fn field(project: &Project, cell: u32) -> Value {
    project.gray("h.png", [64 / cell + 1; 2], |_, _| 0.0);
    json!({
        "heightmap": { "path": "h.png", "pixel_size": cell, "range": [0, 1] },
        "snow": { "depth": 0.5, "surface": "separate" },
        "mesh": { "collision": true },
    })
}

/// The faces of some materials, which must all lie in the snow's nodes.
fn of(project: &Project, materials: &[&str]) -> Glb {
    Glb::part(&project.read("baked/level/level.glb"), |node, own| {
        assert!(!materials.contains(&own) || node.contains("snow"), "{own} in {node}");
        materials.contains(&own)
    })
}

fn collision(project: &Project) -> Vec<u8> {
    project.read("baked/level/level_collision.glb")
}

#[test]
fn the_fringe_is_cut_out_fades_over_its_width_and_does_not_collide() {
    let project = Project::new();
    let mut recipe = field(&project, 1);
    project.gray("s.png", [65; 2], |x, _| f64::from(x < 30.0));
    recipe["snow"]["path"] = "s.png".into();
    let mut colliders = Vec::new();
    for width in [0.0, 2.0, 6.0] {
        recipe["snow"]["fringe"] = width.into();
        project.mesh(&recipe);
        colliders.push(collision(&project));
        let edge = of(&project, &["snow"]).positions.iter().fold(0.0, |most, p| p.x.max(most));
        let film = of(&project, &["snow_fringe"]);
        assert_eq!(film.triangles.is_empty(), width == 0.0);
        assert!(
            film.positions.iter().all(|p| p.x < edge + 2.6 * width && (0.01..0.05).contains(&p.y))
        );
        assert!(width == 0.0 || film.top_at(edge + 0.6 * width, 20.0) > 0.0);
    }
    assert!(colliders.iter().all(|own| *own == colliders[0]));
    let file = gltf::Gltf::from_slice(&project.read("baked/level/level.glb")).unwrap();
    let material = file.materials().find(|own| own.name() == Some("snow_fringe")).unwrap();
    assert_eq!(material.alpha_mode(), gltf::material::AlphaMode::Mask);

    recipe["snow"]["fringe"] = 50.into();
    assert_mentions(&project.refusal(&recipe), &["snow.fringe", "at most 20 cells"]);
    recipe["snow"]["surface"] = "merged".into();
    assert_mentions(&project.refusal(&recipe), &["snow.fringe", "`separate`"]);
}

#[test]
fn a_ploughed_bed_has_what_is_left_and_its_banks_hold_the_rest() {
    for (cell, surface, left, banks) in [
        (1, "separate", 0.03, 1.0),
        (2, "separate", 0.1, 1.0),
        (2, "merged", 0.03, 1.0),
        (1, "merged", 0.0, 0.5),
    ] {
        let project = Project::new();
        let mut recipe = field(&project, cell);
        recipe["snow"]["surface"] = surface.into();
        let cleared = json!({ "left": left, "banks": banks });
        recipe["roads"] =
            json!([{ "points": [[0, 14], [64, 50]], "width": 6, "cleared": cleared }]);
        project.mesh(&recipe);
        let all = Glb::without_fringe(&project.read("baked/level/level.glb"));
        let [along, across] =
            [DVec3::new(64.0, 0.0, 36.0), DVec3::new(-36.0, 0.0, 64.0)].map(DVec3::normalize);
        let mut piled = 0.0;
        for (step, offset) in
            (0..20).flat_map(|step| (-24..24).map(move |n| (step, (f64::from(n) + 0.5) / 4.0)))
        {
            let p = DVec3::new(0.0, 0.0, 14.0)
                + along * (17.0 + 2.1 * f64::from(step))
                + across * offset;
            let top = all.top_at(p.x, p.z);
            if offset.abs() < 3.0 {
                assert!((top - left).abs() < 0.012, "{surface}, {cell} m: {top} at {offset}");
            } else {
                piled += (top - 0.5) / 4.0 / 20.0;
            }
        }
        let share = piled / (banks * (0.5 - left) * 6.0);
        assert!((0.8..1.2).contains(&share), "{surface}, {cell} m: {share}");
        let sounding =
            project.succeed(&["inspect", "level.bake.json", "--at", "32,32", "--stats=json"]);
        let snow =
            &serde_json::from_str::<Value>(&sounding).unwrap()["columns"][0]["surfaces"][0]["snow"];
        assert!((snow.as_f64().unwrap() - left).abs() < 1e-3, "{sounding}");
        let solid = Glb::read(&collision(&project));
        assert!(solid.positions.iter().any(|p| p.y > 0.9), "banks collide");
    }
}

#[test]
fn banks_open_where_another_road_joins() {
    for is_cleared in [true, false] {
        let project = Project::new();
        let mut recipe = field(&project, 1);
        recipe["roads"] = json!([
            { "points": [[0, 32], [64, 32]], "width": 5, "cleared": true },
            { "points": [[32, 32], [32, 64]], "width": 5, "cleared": is_cleared },
        ]);
        let (all, _) = project.mesh(&recipe);
        let highest =
            |x: f64| (0..20).map(|n| all.top_at(x, 33.0 + 0.25 * f64::from(n))).fold(0.0, f64::max);
        let most = if is_cleared { 0.05 } else { 0.55 };
        assert!([30.5, 32.0, 33.5].iter().all(|&x| highest(x) < most) && highest(20.0) > 0.9);
    }
}

#[test]
fn tracks_lie_just_over_the_snow_and_only_where_there_is_some() {
    for surface in ["separate", "merged"] {
        let project = Project::new();
        let mut recipe = field(&project, 2);
        project.gray(
            "s.png",
            [33; 2],
            |x, z| if x < 20.0 { 0.6 + 0.4 * libm::sin(x + z) } else { 0.0 },
        );
        recipe["snow"] = json!({ "path": "s.png", "depth": 0.5, "surface": surface });
        project.mesh(&recipe);
        let before = collision(&project);
        let kinds = ["foot", "ski", "sled", "tyre"];
        let track = |(kind, z): (&str, i32)| json!({ "kind": kind, "points": [[2, 10 * z], [25, 10 * z + 4], [62, 10 * z]] });
        recipe["tracks"] = kinds.into_iter().zip(1..).map(track).collect();
        project.mesh(&recipe);
        let under = Glb::part(&project.read("baked/level/level.glb"), |_, own| {
            !own.starts_with("tracks_") && own != "snow_fringe"
        });
        for kind in kinds {
            let film = of(&project, &[&format!("tracks_{kind}")]);
            assert!(film.positions.iter().any(|p| p.x > 36.0));
            for p in film.faces().map(|face| face.iter().sum::<DVec3>() / 3.0) {
                let gap = p.y - under.top_at(p.x, p.z);
                // At its edge, the snow dives under the ground and takes them with it.
                assert!(
                    p.x < 44.0 && gap < 0.02 && (gap > 0.002 || p.x > 38.0),
                    "{surface} {kind}: {gap} at {p}"
                );
            }
        }
        assert!(before == collision(&project));
    }
}

/// Each icicle's root and tip.
fn icicles(glb: &Glb) -> Vec<[DVec3; 2]> {
    let is_top = |[a, b, c]: &[DVec3; 3]| a.y == b.y && b.y == c.y;
    let with_tip = |top: [DVec3; 3]| {
        let side = glb.faces().find(|face| !is_top(face) && face.contains(&top[0])).unwrap();
        [
            top.iter().sum::<DVec3>() / 3.0,
            side.into_iter().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap(),
        ]
    };
    glb.faces().filter(is_top).map(with_tip).collect()
}

#[test]
fn icicles_hang_from_snowy_eaves_and_touch_nothing_below() {
    let table = json!([
        { "add": { "box": { "size": [12, 2, 12] } }, "at": [0, 5, 0] },
        { "add": { "box": { "size": [4, 8, 4] } }, "at": [0, 1, 0] },
        // It comes within half a metre of one eave.
        { "add": { "box": { "size": [4, 7, 16] } }, "at": [6, 0, 0] },
    ]);
    let parts = [
        ("roof", [0.0, 5.0, 0.0], [12.0, 2.0, 12.0]),
        ("leg", [0.0, 2.0, 0.0], [4.0; 3]),
        ("wall", [6.0, 1.75, 0.0], [4.0, 3.5, 16.0]),
    ];
    let keys = json!({ "length": 1, "per_m": 2 });
    for place in ["terrain", "merged", "structure", "model"] {
        let project = Project::new();
        project.write("table.gltf", slabs(&parts).to_string());
        let mut recipe = field(&project, 1);
        recipe["snow"]["icicles"] = keys.clone();
        match place {
            "structure" => {
                recipe["structures"] =
                    json!({ "t": { "volume": table, "at": [30.3, 0, 30.3], "cell_size": 0.3 } })
            }
            "model" => {
                recipe = json!({ "model": { "path": "table.gltf", "scale": 1.01, "snow": { "depth": 0.5, "icicles": keys } } })
            }
            _ => recipe["volume"] = json!([{ "add": { "group": table }, "at": [30.3, 0, 30.3] }]),
        }
        if place == "merged" {
            recipe["snow"]["surface"] = "merged".into();
        }
        project.mesh(&recipe);
        let bytes = project.read("baked/level/level.glb");
        let others = Glb::part(&bytes, |_, own| !["icicle", "snow_fringe"].contains(&own));
        let snow =
            Glb::part(&bytes, |_, own| own == "snow" || (place == "merged" && own != "icicle"));
        let found = icicles(&Glb::part(&bytes, |_, own| own == "icicle"));
        assert!((25..120).contains(&found.len()), "{place}: {}", found.len());
        for [root, tip] in found {
            assert!(others.distance(root) < 0.05 && root.y - tip.y < 1.05, "{place}: {root}");
            assert!(
                snow.top_at(root.x, root.z) > root.y + 0.5 && others.distance(tip) > 0.01,
                "{place}: {root}"
            );
        }
    }
    let project = Project::new();
    let mut recipe = field(&project, 1);
    recipe["volume"] = json!([{ "add": { "group": table }, "at": [30.3, 0, 30.3] }]);
    recipe["snow"]["icicles"] = keys;
    recipe["materials"] = json!({ "rock": { "snow": 0 } });
    project.mesh(&recipe);
    assert!(of(&project, &["icicle"]).triangles.is_empty());
}

#[test]
fn half_a_metre_of_snow_leaves_the_steps_of_a_structure() {
    let project = Project::new();
    let mut recipe = field(&project, 2);
    let steps = json!([{ "add": { "box": { "size": [0.4, 4, 3] } }, "repeat": { "count": 10, "step": [0.4, 0.25, 0] } }]);
    recipe["structures"] = json!({ "stairs": { "volume": steps, "at": [30, 0, 30] } });
    let (all, _) = project.mesh(&recipe);
    for step in (2..8).map(f64::from) {
        let [front, back] =
            [-0.08, 0.06].map(|by| all.top_at(30.0 + 0.4 * step + by, 30.0) - 2.0 - 0.25 * step);
        assert!((0.03..0.2).contains(&front) && (back - front).abs() < 0.06, "{front}, {back}");
    }
}

#[test]
fn props_darken_in_a_cave_as_its_floor_does() {
    let project = Project::new();
    project.write("crate.gltf", slabs(&[("crate", [0.0, 0.5, 0.0], [1.0; 3])]).to_string());
    let mut recipe = field(&project, 1);
    recipe["volume"] = json!([
        { "add": { "box": { "size": [50, 20, 20] } }, "at": [37, 0, 32] },
        { "subtract": { "box": { "size": [50, 5, 5] } }, "at": [30, 2.7, 32] },
    ]);
    let points = [4, 16, 50].map(|x| [x, 2, 32]);
    recipe["scatter"] = json!({ "crates": [
        { "points": points }, { "project": { "from": "point" } }, { "spawn": { "models": ["crate.gltf"] } },
    ] });
    project.mesh(&recipe);
    let props = Glb::read(&project.read("baked/level/level_props.glb"));
    let light = |x: f64| {
        let vertex = props.positions.iter().position(|p| (p.x - x).abs() < 1.0).unwrap();
        props.colors[vertex].map_or(1.0, |color| color.x)
    };
    let [outside, mouth, deep] = [4.0, 16.0, 50.0].map(light);
    assert!(outside == 1.0 && mouth < 0.8 && deep < 0.5 * mouth, "{mouth}, {deep}");
}
