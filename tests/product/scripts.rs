//! Scatter steps written in Rhai.

use crate::manual::{blocks, script_name};
use crate::scatter::{layer, level, positions, set};
use crate::support::{Project, assert_mentions};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

/// Hills with snow and a tunnel. The layer `p` has these steps, and `s.rhai` holds the script.
fn recipe(project: &Project, script: &str, steps: Value) -> Value {
    project.write("s.rhai", script);
    let mut recipe = level(project, true);
    recipe["params"] = json!({"gap": 8, "others": "wells"});
    recipe["scatter"] = json!({"p": steps, "wells": [{"points": [[10, 10], [50, 40], [13, 14]]}, {"set": {"depth": "x"}}]});
    recipe
}

fn run(script: &str, steps: Value) -> Vec<Value> {
    let project = Project::new();
    layer(&project, &recipe(&project, script, steps))
}

/// On the one point at [20, 30], with a reach of 25 m.
fn on_one(later: &[Value]) -> Value {
    let first = [json!({"points": [[20, 30]]}), json!({"script": {"path": "s.rhai", "reach": 25}})];
    first.iter().chain(later).cloned().collect()
}

fn attributes(script: &str, later: &[Value]) -> Vec<Value> {
    run(script, on_one(later)).iter().map(|point| point["attributes"].clone()).collect()
}

#[test]
fn filter_set_and_grid_as_scripts_give_the_same_points() {
    let source = json!({"surface": {"per_m2": 0.1, "on": ["ground", "floor", "wall"]}});
    let turn = json!({"jitter": {"turn": [20, 180, 20]}});
    let script = json!({"script": {"path": "s.rhai", "reach": 2}});
    let set = json!({"set": {"x": "x + 1.5", "y": "y + 1", "scale": "1 + snow", "kind": "slope > 20 ? 'fir' : material", "up": "normal * 2", "dry": "sheltered"}});
    let twins = [
        (
            json!({"filter": "slope < 30 && material == 'ground'"}),
            r#"fn point(p) { if p.slope < 30 && p.material == "ground" { p } }"#,
        ),
        (
            set,
            r#"fn point(p) {
            p.x += 1.5; p.y += 1; p.scale = 1 + p.snow; p.dry = p.sheltered;
            p.kind = if p.slope > 20 { "fir" } else { p.material };
            p.up = p.normal.map(|part| part * 2);
            p
        }"#,
        ),
    ];
    for (step, text) in twins {
        let expected = run("", json!([source, turn, step, turn]));
        assert!(
            expected.len() > 100 && run(text, json!([source, turn, script, turn])) == expected,
            "{text}"
        );
    }
    let grid = r#"fn generate(cell) {
        let points = [];
        for z in range(cell.min[1], cell.max[1], param("gap")) {
            for x in range(cell.min.x, cell.max.x, param("gap")) { points.push(#{ x: x, z: z }); }
        }
        points
    }"#;
    let expected = self::set(&run("", json!([{"grid": {"spacing": 8}}])));
    for cell in [16, 64] {
        let made = run(grid, json!([{"script": {"path": "s.rhai", "cell": cell}}]));
        assert!(made.len() == 81 && self::set(&made) == expected);
    }
}

#[test]
fn four_regions_add_up_at_one_thread_and_at_four() {
    let project = Project::new();
    let script = r#"fn point(p) {
        let out = [];
        for n in 0..random(0, 3) {
            let q = #{ x: p.x + random(-2, 2), z: p.z + random(-2, 2) };
            q.note = `${near(q, "p", 3).len()} by ${near(p, param("others"), 6).len()}`;
            if surface(q.x, q.z)?.slope < 40 { out.push(q); }
        }
        out
    }"#;
    project.write("g.rhai", "fn generate(c) { [1, 2].map(|n| #{ x: random(c.min.x, c.max.x), z: random(c.min.z, c.max.z) }) }");
    let steps = json!([{"script": {"path": "g.rhai", "cell": 2}}, {"script": {"path": "s.rhai", "reach": 6}}, {"jitter": {"turn": 9}}]);
    let mut recipe = recipe(&project, script, steps);
    let whole = layer(&project, &recipe);
    assert!(whole.len() > 2000 && set(&whole).len() == whole.len());
    for jobs in ["1", "4"] {
        let mut all = Vec::new();
        for region in [[0, 0, 32, 32], [32, 0, 64, 32], [0, 32, 32, 64], [32, 32, 64, 64]] {
            recipe["mesh"] = json!({"chunk_cells": 16, "region": region, "textures": false});
            project.write("level.bake.json", recipe.to_string());
            project.succeed(&["bake", "level.bake.json", "--force", "-j", jobs]);
            all.extend(
                project.json("baked/level/level_points.json")["layers"]["p"]
                    .as_array()
                    .unwrap()
                    .clone(),
            );
        }
        assert!(all.len() == whole.len() && set(&all) == set(&whole), "{jobs}");
    }
}

#[test]
fn later_steps_and_layers_use_attributes_of_every_kind() {
    let script = r#"const SIZES = [2, 3]; fn size(n) { SIZES[n] * global::SIZES[0] }
        fn point(p) { [0, 1].map(|n| p + #{ size: size(n), old: n == 1, kind: `k${n}`, tint: [n, 1, 2] }) }"#;
    let later = [
        json!({"set": {"twice": "tint * size", "copy": "kind", "young": "!old"}}),
        json!({"switch": {"on": "kind", "cases": {"k1": [{"noise": {"wavelength": 9, "range": [2, 2], "attribute": "size"}}]}}}),
        json!({"filter": "old && kind != 'k0'"}),
    ];
    let expected = json!({"copy": "k1", "kind": "k1", "old": true, "size": 12.0, "tint": [1.0, 1.0, 2.0], "twice": [6.0, 6.0, 12.0], "young": false});
    assert_eq!(attributes(script, &later), std::slice::from_ref(&expected));

    let project = Project::new();
    let mut recipe = recipe(&project, script, json!([{"layer": "q"}, {"filter": "copy == 'k1'"}]));
    recipe["scatter"]["q"] = on_one(&later);
    assert_eq!(layer(&project, &recipe)[0]["attributes"], expected);
}

#[test]
fn it_works_in_branches_and_sub_graphs_with_their_parameters() {
    let script = r#"fn point(p) { p.sum = param("gap") / param("own") + param("inner")[1]; p }"#;
    let step = json!({"script": {"path": "s.rhai", "params": {"own": "$half"}}});
    let graph = json!({"graph": {"params": {"half": 16, "inner": [0, 3]}, "steps": [step]}});
    let points = run(
        script,
        json!([{"points": [[9, 9], [40, 9]]}, {"branch": {"if": "x < 20", "then": [graph]}}]),
    );
    assert_eq!([0, 1].map(|n| points[n]["attributes"]["sum"].clone()), [3.5, 0.0]);
}

#[test]
fn near_gives_the_nearest_first_with_its_attributes() {
    let script = r#"fn point(p) { let name = "wells"; near(p, name, 24).map(|well| #{ x: p.x, z: p.z, depth: well.depth }) }"#;
    assert_eq!(attributes(script, &[]), [json!({"depth": 13.0}), json!({"depth": 10.0})]);
}

#[test]
fn a_point_has_the_attributes_that_its_script_never_names() {
    for test in [r#"("sl" + "ope") in p"#, "p.len() == 18", r#"`${p}`.contains("bounds")"#] {
        let script = format!("fn point(p) {{ p.found = {test}; p }}");
        assert_eq!(attributes(&script, &[]), [json!({"found": true})], "{test}");
    }
}

#[test]
fn heights_count_from_the_surface_or_are_just_as_given() {
    let script = "fn point(p) {
        let lifted = p; lifted.x += 9; lifted.y += 2;
        let landed = p; landed.x += 9; landed.y = surface(landed.x, p.z).height;
        let shifted = p; shifted.position[0] += 9;
        [#{ x: 29, z: 30 }, lifted, landed, shifted, #{ x: 29, y: 77, z: 30 }]
    }";
    let found = positions(&run(script, on_one(&[])));
    let ground = found[0].y;
    for (found, y) in found.iter().zip([ground, ground + 2.0, ground, ground, 77.0]) {
        assert!(found.distance(DVec3::new(29.0, y, 30.0)) < 1e-9, "{found}, {y}");
    }
}

#[test]
fn a_script_is_an_input_like_any_other() {
    let project = Project::new();
    let script = "fn point(p) {\n  p.name = \"Zoë\x21\";\n  p\n}";
    let recipe = recipe(&project, script, on_one(&[]));
    let expected = layer(&project, &recipe);
    assert_eq!(expected[0]["attributes"]["name"], "Zoë!");
    project.succeed(&["bake", "level.bake.json", "--depfile", "deps.d"]);
    assert_mentions(&String::from_utf8(project.read("deps.d")).unwrap(), &["s.rhai"]);
    let windows = format!("\u{feff}{}", script.replace('\n', "\r\n"));
    for bytes in
        [windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        project.write("s.rhai", bytes);
        assert_eq!(layer(&project, &recipe), expected);
    }
    project.write("s.rhai", script.replace("Zoë", "Ann"));
    assert_eq!(layer(&project, &recipe)[0]["attributes"]["name"], "Ann!");
}

#[test]
fn print_shows_the_first_lines_in_order_and_changes_no_output() {
    let project = Project::new();
    let recipe = recipe(
        &project,
        "print(\"start\"); fn point(p) { print(`x\n${p.x}`); p }",
        json!([{"grid": {"spacing": 1}}, {"script": "s.rhai"}]),
    );
    project.write("level.bake.json", recipe.to_string());
    let said =
        String::from_utf8(project.run(&["bake", "level.bake.json", "-q", "-j4"]).stderr).unwrap();
    let numbered = (0..19).map(|x| format!("s.rhai: x\\n{x}.0\n")).collect::<String>();
    assert_eq!(said, format!("s.rhai: start\n{numbered}s.rhai printed more, which is not shown\n"));
    assert!(
        !String::from_utf8(project.read("baked/level/manifest.json")).unwrap().contains("start")
    );
}

#[cfg(unix)]
#[test]
fn a_runaway_or_wrong_script_gets_a_clear_error_under_a_cap_on_memory() {
    let project = Project::new();
    let cases = [
        ("loop {}", "endless loop"),
        ("try { loop {} } catch {} p", "endless loop"),
        ("point(p)", "endless recursion"),
        ("let s = \"x\"; loop { s += s; }", "64 MiB"),
        ("let s = \"xx\"; loop { s.replace(\"x\", s); }", "64 MiB"),
        ("let a = [1]; loop { a += a; }", "64 MiB"),
        ("let a = [1]; loop { a = [a, a]; }", "64 MiB"),
        ("let a = []; loop { a = [a]; }", "endless loop"),
        ("let f = || 1; loop { let g = f; f = || g; }", "64 MiB"),
        ("let f = || 1; loop { f = f.curry(f, f); }", "64 MiB"),
        ("let a = []; a.pad(1000000000, p); a", "64 MiB"),
        ("let a = []; for n in 0..1000000000 { a.push(#{ x: p.x, z: p.z }); } a", "64 MiB"),
        ("let a = []; a.pad(20000, #{ x: p.x, z: p.z }); a", "limit of 12000000 points"),
        ("for n in 0..3000000 {} p", "operations; do less"),
        ("42", "returns a number where a point should be"),
        ("[p, [p]]", "returns an array of 1 where"),
        ("#{ y: 3 }", "without `x` and `z`"),
        ("p.density = 0.0 / 0.0; p", "NaN in `density`"),
        ("p.x = sqrt(-1); p", "NaN in `x`"),
        ("p.scale = [1, 2]; p", "an array of 2 in `scale`"),
        ("p.density = \"high\"; p", "a string in `density`, which holds a number"),
        ("p.v = if p.x > 9 { 1 } else { [1, 2, 3] }; p", "keep to one kind"),
        ("p.slope = 99; p", "comes from the surface"),
        ("if p.slpoe < 30 { p }", "no `slpoe`"),
        ("surface(p.x + 3, p.z); p", "past its `reach` of 2 m"),
        ("near(p, \"wells\", 2.5); p", "past its `reach` of 2 m"),
        ("near(#{ x: p.x + 1, z: p.z }, \"wells\", 1.5); p", "past its `reach` of 2 m"),
        ("p.z -= 2.1; p", "past its `reach` of 2 m"),
        ("near(p, \"well\", 1); p", "no layer"),
        ("param(\"gaps\")", "not in `params`"),
        ("timestamp()", "not found"),
        ("sleep(99)", "not found"),
        ("print(\"last words\"); throw \"my own\"", "s.rhai: last words"),
    ];
    for (body, words) in cases {
        let steps =
            json!([{"grid": {"spacing": 0.25}}, {"script": {"path": "s.rhai", "reach": 2}}]);
        project.write(
            "level.bake.json",
            recipe(&project, &format!("\nfn point(p) {{ {body} }}"), steps).to_string(),
        );
        let output = project.run_within(2_000_000, &["bake", "level.bake.json", "-q", "-j2"]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{body}: {message}");
        assert_mentions(&message, &["s.rhai:2:", words, "layer \"p\""]);
        assert!(
            message.contains("at the point [") || message.contains("all its calls"),
            "{message}"
        );
    }
}

#[test]
fn faults_have_their_places() {
    let project = Project::new();
    let filter = |text: &str| vec![json!({"filter": text})];
    let cases: [(&str, Vec<Value>, &[&str]); 10] = [
        ("fn point(p) {\n  p.x +\n}", vec![], &["s.rhai:3:1:"]),
        (
            "fn half(n) {\n  n / 0\n}\nfn point(p) { half(1) }",
            vec![],
            &["s.rhai:2:5:", "zero", "at the point [20.00, "],
        ),
        ("fn points(p) { p }", vec![], &["s.rhai:1:1:", "exactly one of"]),
        ("import \"other\"; fn point(p) { p }", vec![], &["s.rhai:1:1:", "import"]),
        ("fn point(p) { eval(\"p\") }", vec![], &["s.rhai:1:15:", "eval"]),
        ("let n = 0; fn point(p) { n += 1; p }", vec![], &["s.rhai:1:26:", "constant"]),
        (
            "let n = 0; const NEXT = || n += 1; fn point(p) { p }",
            vec![],
            &["`NEXT` holds a function"],
        ),
        (
            "fn generate(c) { [#{ x: c.max.x + 26, z: c.min.z }] }",
            vec![],
            &["outside its cell", "in the cell from [0, 0] to [64, 64]"],
        ),
        (
            "fn point(p) { p.age = 1; p }",
            filter("agee > 1"),
            &["scatter.p[2].filter", "the nearest is `age`"],
        ),
        (
            "fn point(p) { p.age = \"old\"; p }",
            filter("age > 1"),
            &["scatter.p[2].filter", "`>` cannot take (a string, a number)"],
        ),
    ];
    for (script, later, words) in cases {
        assert_mentions(&project.refusal(recipe(&project, script, on_one(&later))), words);
    }
}

#[test]
fn the_examples_in_the_manual_do_what_it_says() {
    let project = Project::new();
    project.succeed(&["init"]);
    let mut parts = Vec::new();
    for (language, text) in blocks(include_str!("../../docs/scripts.md")) {
        let name = if language == "rhai" {
            script_name(text).into()
        } else {
            format!("{}.json", parts.len())
        };
        let before = parts.last().map_or("demo.bake.json", String::as_str);
        project.write(&name, text.replace("demo.bake.json", before));
        parts.extend((language == "jsonc").then_some(name));
    }
    let lane = json!([{"spline": {"spline": {"road": "lane"}, "spacing": 0.5}}]);
    let all = json!({
        "extends": parts.last(), "mesh": false, "maps": false, "sprites": false, "views": null, "snow": null, "structures": null,
        "tracks": null, "scatter": {"pines": null, "boulders": null, "lane": lane},
    });
    project.bake(&all);
    let places =
        |layer: &str| -> Vec<DVec2> { project.positions(layer).iter().map(|p| p.xz()).collect() };
    let nearest = |place: DVec2, others: &[DVec2]| {
        *others.iter().min_by(|a, b| a.distance(place).total_cmp(&b.distance(place))).unwrap()
    };

    let stones = places("stones");
    let radii: Vec<f64> =
        stones.iter().map(|stone| stone.distance(DVec2::new(576.0, 938.0))).collect();
    assert!(
        stones.len() == 40
            && radii.is_sorted()
            && stones.windows(2).all(|pair| (3.0..3.6).contains(&pair[0].distance(pair[1])))
    );

    let lane = places("lane");
    let houses = project.json("baked/level/level_points.json")["layers"]["village"].take();
    assert!(places("village").len() > 10);
    for (place, house) in places("village").into_iter().zip(houses.as_array().unwrap()) {
        let rotation =
            DQuat::from_array([0, 1, 2, 3].map(|part| house["rotation"][part].as_f64().unwrap()));
        let way = nearest(place, &lane) - place;
        assert!(
            (9.5..13.1).contains(&way.length())
                && (rotation * DVec3::Z).xz().dot(way.normalize()) > 0.98,
            "{house}"
        );
    }

    let old = places("old");
    let saplings = places("saplings");
    assert!(
        saplings.len() > 20
            && saplings.iter().all(|&own| (4.5..13.0).contains(&nearest(own, &old).distance(own)))
    );
}
