//! Scattered points, read from the points file.

use crate::support::{Project, assert_mentions, ball_model, hills};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// 64 m of level ground at a height of 10, or of hills with snow and a tunnel.
pub fn level(project: &Project, is_hilly: bool) -> Value {
    project.gray("h.png", [65, 65], |x, z| if is_hilly { hills(x / 2.0, z / 2.0) } else { 0.0 });
    project.gray("snow.png", [65, 65], |x, _| f64::from(x > 32.0));
    let mut recipe = json!({"heightmap": {"path": "h.png", "range": [10, 30]}, "mesh": false, "maps": false, "sprites": false});
    if is_hilly {
        recipe["snow"] = json!({"depth": 0.7});
        recipe["volume"] = json!([{"subtract": {"box": {"size": [90, 4, 6]}}, "at": [32, 5.5, 20], "name": "tunnel"}]);
    }
    recipe
}

pub fn layer(project: &Project, recipe: &Value) -> Vec<Value> {
    project.bake(recipe);
    project.json("baked/level/level_points.json")["layers"]["p"].as_array().unwrap().clone()
}

fn scatter(is_hilly: bool, steps: Value) -> Vec<Value> {
    let project = Project::new();
    let mut recipe = level(&project, is_hilly);
    recipe["scatter"] = json!({"p": steps, "wells": [{"points": [[10, 10], [50, 40]]}], "trio": [{"points": [[0, 0, 0], [1, 0, 0], [0, 0, 2]]}]});
    recipe["params"] = json!({"quality": "low", "gap": 3});
    project.write("twins.rhai", "fn point(p) { [p, #{ x: p.x + 3, z: p.z }] }");
    layer(&project, &recipe)
}

fn vector(value: &Value) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| value[axis].as_f64().unwrap()))
}

pub fn positions(points: &[Value]) -> Vec<DVec3> {
    points.iter().map(|point| vector(&point["position"])).collect()
}

/// Positions on level ground, to a centimetre.
fn places(steps: Value) -> Vec<[f64; 3]> {
    positions(&scatter(false, steps))
        .iter()
        .map(|p| ((*p * 100.0).round() / 100.0).to_array())
        .collect()
}

fn attribute(points: &[Value], name: &str) -> Vec<f64> {
    points
        .iter()
        .map(|point| (point["attributes"][name].as_f64().unwrap() * 1000.0).round() / 1000.0)
        .collect()
}

pub fn set(points: &[Value]) -> BTreeSet<String> {
    points.iter().map(Value::to_string).collect()
}

#[test]
fn every_step_has_an_example_in_the_manual_that_does_something() {
    let base =
        [json!({"surface": {"per_m2": 0.03}}), json!({"set": {"density": "x / 64", "bounds": 6}})];
    let show = json!({"set": {"d": "density", "b": "bounds"}});
    let before = scatter(true, json!([base[0], base[1], show]));
    let mut shown = BTreeSet::new();
    for example in
        include_str!("../../docs/scatter.md").split('`').filter(|span| span.starts_with("{\""))
    {
        let step: Value = serde_json::from_str(example).unwrap();
        let after = scatter(true, json!([base[0], base[1], step, show]));
        assert!(!after.is_empty() && after != before, "{example}");
        shown.extend(step.as_object().unwrap().keys().cloned());
    }
    let schema: Value = serde_json::from_str(&Project::new().succeed(&["schema"])).unwrap();
    assert_eq!(
        shown,
        schema["definitions"]["StepKeys"]["properties"]
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect()
    );
}

#[test]
fn the_count_follows_true_area_and_the_mix_follows_weights() {
    let project = Project::new();
    let mut recipe = level(&project, false);
    project.gray("h.png", [65, 65], |x, _| (x / 32.0 - 1.0).max(0.0));
    project
        .write("a.gltf", ball_model(1.0, |n| n % 99 == 0))
        .write("b.gltf", ball_model(2.0, |n| n % 99 == 0));
    // The eastern half rises at 60°, and so has twice its area on the map.
    recipe["heightmap"]["range"] = json!([0, 32.0 * 3f64.sqrt()]);
    recipe["scatter"] = json!({"p": [{"surface": {"per_m2": 2}}, {"spawn": {"models": [{"path": "a.gltf", "weight": 3}, "b.gltf"]}}]});
    let points = layer(&project, &recipe);
    let share = |test: &dyn Fn(&Value) -> bool, expected: f64| {
        points.iter().filter(|point| test(point)).count() as f64 / expected
    };
    let is_east = |point: &Value| vector(&point["position"]).x > 32.0;
    for share in [
        share(&is_east, 8192.0),
        share(&|point| !is_east(point), 4096.0),
        share(&|point| point["model"] == "a.gltf", 9216.0),
    ] {
        assert!((share - 1.0).abs() < 0.025, "{share}");
    }
}

#[test]
fn points_lie_on_the_snow_and_enter_the_tunnel_only_when_asked() {
    let facts =
        json!({"set": {"roofed": "sheltered", "depth": "snow", "rocky": "material == 'rock'"}});
    let open =
        scatter(true, json!([{"surface": {"per_m2": 0.5}}, {"jitter": {"offset": 3}}, facts]));
    assert!(
        positions(&open)
            .iter()
            .all(|p| (p.y - (10.7 + 20.0 * hills(p.x / 2.0, p.z / 2.0))).abs() < 0.02)
    );
    assert!(
        open.len() > 1900
            && open.iter().all(|point| point["attributes"]["roofed"] == false)
            && attribute(&open, "depth").iter().all(|&depth| depth == 0.7)
    );
    for (face, height) in [("floor", 3.5), ("ceiling", 7.5)] {
        let inside = scatter(true, json!([{"surface": {"per_m2": 4, "on": face}}, facts]));
        assert!(
            (1300..1800).contains(&inside.len())
                && positions(&inside)
                    .iter()
                    .all(|p| (p.y - height).abs() < 0.5 && (p.z - 20.0).abs() < 3.1),
            "{}",
            inside.len()
        );
        assert!(
            inside.iter().all(|point| point["attributes"]["roofed"] == true
                && point["attributes"]["rocky"] == true)
        );
    }
    let fallen = scatter(
        true,
        json!([{"volume": {"edit": "tunnel", "per_m3": 0.5}}, {"within": {"min": [0, 0, 18], "max": [64, 9, 22]}}, {"project": {"from": "point"}}]),
    );
    assert!(
        (450..570).contains(&fallen.len())
            && positions(&fallen).iter().all(|p| (p.y - 3.5).abs() < 0.01),
        "{}",
        fallen.len()
    );
}

#[test]
fn points_ignore_threads_chunks_regions_other_layers_and_far_edits() {
    let project = Project::new();
    let mut recipe = level(&project, true);
    let steps = json!([{"surface": {"per_m2": 1}}, {"noise": {"wavelength": 20}}, {"blur": {"radius": 2}}, {"thin": {}}, {"prune": {"distance": 1.5}}]);
    recipe["scatter"] = json!({"p": steps});
    let whole = layer(&project, &recipe);
    let places = positions(&whole);
    assert!(
        whole.len() > 300
            && places
                .iter()
                .all(|a| places.iter().all(|b| a == b || a.xz().distance(b.xz()) >= 1.5))
    );
    project.succeed(&["bake", "-j", "1", "-o", "one"]);
    assert!(project.tree("one") == project.tree("baked"));

    recipe["scatter"]["a"] = json!([{"surface": {"per_m2": 0.1}}, {"set": {"tag": "'x'"}}]);
    let mut half = |region: [u8; 4]| {
        recipe["mesh"] = json!({"chunk_cells": 10, "region": region});
        layer(&project, &recipe)
    };
    let west = half([0, 0, 30, 64]);
    let east = half([30, 0, 64, 64]);
    assert!(west.len() + east.len() == whole.len() && &set(&west) | &set(&east) == set(&whole));

    recipe["mesh"] = false.into();
    recipe["volume"]
        .as_array_mut()
        .unwrap()
        .push(json!({"add": {"sphere": {"radius": 4}}, "at": [45, 0, 45], "on_ground": true}));
    let changed = &set(&layer(&project, &recipe)) ^ &set(&whole);
    let changed: Vec<Value> =
        changed.iter().map(|point| serde_json::from_str(point).unwrap()).collect();
    assert!(
        !changed.is_empty()
            && positions(&changed).iter().all(|p| (p.xz() - 45.0).length() < 4.0 + 5.0 + 3.5)
    );
}

#[test]
fn sources_and_moves_put_points_where_they_say() {
    let line = json!({"points": [[2, 2], [8, 2], [8, 5]]});
    assert_eq!(
        places(json!([{"spline": {"spline": line, "spacing": 3}}])),
        [[2.0, 10.0, 2.0], [5.0, 10.0, 2.0], [8.0, 10.0, 2.0], [8.0, 10.0, 5.0]]
    );
    let inside = places(json!([{"spline": {"spline": line, "per_m2": 100}}]));
    assert!(
        (860..940).contains(&inside.len())
            && inside.iter().all(|[x, _, z]| *x <= 8.0 && z - 2.0 <= (x - 2.0) / 2.0 + 0.02)
    );
    assert_eq!(
        places(json!([{"grid": {"spacing": 2, "min": [0, 20, 0], "max": [2, 21, 1]}}])),
        [[0.0, 20.0, 0.0], [2.0, 20.0, 0.0]]
    );
    assert!(
        places(json!([{"sphere": {"at": [9, 9, 9], "radius": 2, "count": 30}}]))
            .iter()
            .all(|&p| (DVec3::from(p).distance(DVec3::splat(9.0)) - 2.0).abs() < 0.01)
    );

    let host =
        [json!({"points": [[20, 20]]}), json!({"set": {"rotation": [0, 90, 0], "scale": 2}})];
    assert_eq!(
        places(json!([host[0], host[1], {"copy": {"layer": "trio"}}])),
        [[20.0, 10.0, 20.0], [20.0, 10.0, 18.0], [24.0, 10.0, 20.0]]
    );
    let pulled = |strength: f64| {
        places(
            json!([{"points": [[14, 10], [30, 30]]}, {"attract": {"layer": "wells", "radius": 10, "strength": strength}}]),
        )
    };
    assert_eq!(
        [pulled(0.5), pulled(-1.0)],
        [12.0, 20.0].map(|x| [[x, 10.0, 10.0], [30.0, 10.0, 30.0]])
    );
    assert_eq!(
        places(json!([{"points": [[4, 4], [5, 4], [30, 4]]}, {"collapse": {"distance": 2}}])),
        [[4.5, 10.0, 4.0], [30.0, 10.0, 4.0]]
    );
    assert_eq!(places(json!([{"points": [[4, 4], [7, 4], [30, 4]]}, {"bounds": {"size": 2, "scale": 2}}, {"prune": {}}])).len(), 2);
    assert_eq!(
        places(json!([{"points": [[4, 99, 4], [-9, 0, 0]]}, {"project": {"offset": 1}}])),
        [[4.0, 11.0, 4.0]]
    );
}

#[test]
fn filters_and_flow_keep_the_points_that_they_say() {
    let kept = |step: Value| {
        places(json!([{"points": [[12, 10], [20, 10], [50, 10]]}, {"set": {"density": "x / 50"}}, step])).iter().map(|p| p[0]).collect::<Vec<_>>()
    };
    assert_eq!(kept(json!({"thin": {"min": 0.3, "max": 0.9}})), [20.0]);
    assert_eq!(kept(json!({"mask": "snow.png"})), [50.0]);
    assert_eq!(kept(json!({"distance": {"layer": "wells", "min": 5, "max": 20}})), [20.0]);
    assert_eq!(
        kept(json!({"distance": {"spline": {"points": [[14, 0], [14, 60]]}, "min": "$gap"}})),
        [20.0, 50.0]
    );
    assert_eq!(
        kept(
            json!({"within": {"edits": [{"add": {"sphere": {"radius": 3}}, "at": [20, 10, 10]}], "outside": true}})
        ),
        [12.0, 50.0]
    );
    assert_eq!(
        kept(
            json!({"branch": {"if": "x < 15", "then": [{"set": {"x": 1}}], "else": [{"filter": "x > 30"}]}})
        ),
        [1.0, 50.0]
    );
    assert_eq!(
        kept(
            json!({"switch": {"on": "params.quality", "cases": {"high": [{"points": [[1, 1]]}], "low": [{"filter": "x == 12"}]}}})
        ),
        [12.0]
    );
    assert_eq!(
        kept(json!({"graph": {"steps": [{"set": {"x": "x + $gap"}}], "params": {"gap": 1}}})),
        [13.0, 21.0, 51.0]
    );
}

#[test]
fn a_fence_fills_its_length_exactly() {
    let segments = json!({"segments": {"spline": {"points": [[10, 5], [10, 28]]}, "length": 11}});
    let fill = json!({"fill": {"pattern": "post (panel post)*", "modules": {"post": {"size": 0.5}, "panel": {"size": 4.5}}}});
    let pieces = scatter(
        false,
        json!([segments, {"filter": "z < 15"}, fill, {"set": {"along": "z", "long": "bounds.x * scale.x"}}]),
    );
    assert_eq!(
        pieces.iter().map(|piece| &piece["attributes"]["module"]).collect::<Vec<_>>(),
        ["post", "panel", "post", "panel", "post"]
    );
    assert_eq!(
        [attribute(&pieces, "along"), attribute(&pieces, "long")],
        [[5.25, 8.0, 10.75, 13.5, 16.25], [0.5, 5.0, 0.5, 5.0, 0.5]]
    );
    assert_eq!(
        places(
            json!([segments, {"filter": "z < 15"}, {"subdivide": {"length": 6}}, {"cross_section": [[2, 1]]}])
        ),
        [[8.0, 11.0, 7.88], [8.0, 11.0, 13.63]]
    );
}

#[test]
fn expressions_and_density_steps_give_these_numbers() {
    let cases = [
        ("1 + 2 * 3 - 8 / 4 % 3", 5.0),
        ("x > 3 && !(z > 9) || false ? 1e1 : -1", 10.0),
        ("clamp(position * 2, 0, 9).x + min(1, 2) + max(vec(1, 5, 3), 2).y", 14.0),
        ("int(-2.7) + float(material != 'snow') + float(bool(0))", -1.0),
        ("length(vec(3, 4, 0)) + pow(2, params.gap) + sin(30)", 13.5),
        ("rotation.y + 0 * random(1, 2)", 40.0),
        ("0 / 0", 0.0),
    ];
    for (text, expected) in cases {
        assert_eq!(
            attribute(
                &scatter(
                    false,
                    json!([{"points": [[4, 6]]}, {"set": {"rotation": [10, 40, 20]}}, {"set": {"v": text}}])
                ),
                "v"
            ),
            [expected],
            "{text}"
        );
    }
    let row = |step: Value| {
        attribute(
            &scatter(
                false,
                json!([{"points": [[0, 0], [2, 0], [40, 0]]}, {"set": {"v": "x * 3"}}, step]),
            ),
            "v",
        )
    };
    assert_eq!(row(json!({"blur": {"attribute": "v", "radius": 4}})), [2.0, 4.0, 120.0]);
    assert_eq!(
        row(json!({"remap": {"attribute": "v", "from": [0, 12], "to": [1, 3]}})),
        [1.0, 2.0, 3.0]
    );
}

#[test]
fn a_sub_graph_takes_parameters_and_counts_towards_freshness() {
    let project = Project::new();
    let mut recipe = level(&project, false);
    recipe["scatter"] = json!({"p": [{"graph": {"path": "rules/row.json", "params": {"at": [[7, 7]]}}}, {"graph": "rules/row.json"}]});
    for lift in [1.0, 2.0] {
        project.write("rules/row.json", json!({"params": {"at": [[1, 1]]}, "steps": [{"points": "$at"}, {"project": {"offset": lift}}]}).to_string());
        assert_eq!(
            positions(&layer(&project, &recipe)),
            [7.0, 1.0].map(|at| DVec3::new(at, 10.0 + lift, at))
        );
    }
}

#[test]
fn bad_rules_are_refused_before_they_run() {
    let project = Project::new();
    let mut recipe = level(&project, false);
    project.write("loop.json", r#"[{"graph": "loop.json"}]"#);
    let cases: [(Value, &[&str]); 10] = [
        (
            json!({"filter": "slope < 30 && snwo < 1"}),
            &["level.bake.json:1:", "scatter.p[0].filter", "character 15", "`snwo`", "`snow`"],
        ),
        (json!({"filter": "slope + 1"}), &["must be true or false"]),
        (json!({"filter": "material < 3"}), &["`<` cannot take (a string, a number)"]),
        (json!({"filter": "(".repeat(999)}), &["too long"]),
        (json!({"set": {"slope": 1}}), &["comes from the surface"]),
        (json!({"surfase": {}}), &["`surface`"]),
        (json!({"surface": {"per_m2": "$lots"}}), &["`lots`", "`params`"]),
        (json!({"surface": {"per_m2": 1e6}}), &["limit is 12000000"]),
        (json!({"layer": "q"}), &["p -> q -> p"]),
        (json!({"graph": "loop.json"}), &["cycle"]),
    ];
    for (step, parts) in cases {
        recipe["scatter"] = json!({"p": [step], "q": [{"layer": "p"}]});
        assert_mentions(&project.refusal(&recipe), parts);
    }
}

/// Any change to the bits of a shape's vertices would deal its points anew, in every recipe.
#[test]
fn points_on_a_shape_stay_where_the_first_release_put_them() {
    let project = Project::new();
    project.bake(&json!({
        "volume": [
            {"add": {"sphere": {"radius": 5.1}}},
            {"add": {"box": {"size": [6.3, 3.1, 6.3]}}, "at": [20, 0.1, 0]},
        ],
        "mesh": {"cell_size": 0.4, "max_error": 0}, "sprites": false, "maps": false,
        "scatter": {"a": [{"surface": {"per_m2": 0.1}}]},
    }));
    let points = project.json("baked/level/level_points.json");
    assert_eq!(points["layers"]["a"].as_array().unwrap().len(), 14);
    for (n, x) in [(0, -3.058895), (1, -1.501720), (7, 21.862076)] {
        let found = points["layers"]["a"][n]["position"][0].as_f64().unwrap();
        assert!((found - x).abs() < 1e-6, "{n}: {found}");
    }
}
