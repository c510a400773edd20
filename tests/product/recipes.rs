//! Recipes as people write and save them, and the limits on what they may ask.

use crate::support::{Project, assert_mentions, ball_model, hills};
use serde_json::{Value, json};

#[test]
fn any_way_of_saving_a_recipe_gives_the_same_level() {
    let project = Project::new();
    project.gray("côte sud/new hills.png", [17, 17], hills);
    project
        .write("côte sud/caves.json", "\u{feff}[{\"subtract\": {\"sphere\": {\"radius\": 4}}},]");
    let plain = r#"{"heightmap": "côte sud/new hills.png", "volume": "côte sud/caves.json", "sprites": false}"#;
    let noted =
        format!("// Été\r\n/* a\r\nnote */{}", plain.replace(", ", ",\r\n").replace('}', ",}"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>()
    };
    let forms = [
        plain.into(),
        noted.clone().into_bytes(),
        noted.replace("\r\n", "\r").into_bytes(),
        format!("\u{feff}{noted}").into_bytes(),
        utf16(&format!("\u{feff}{noted}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{noted}"), u16::to_be_bytes),
        utf16(plain, u16::to_le_bytes),
        plain.chars().map(|c| c as u8).collect(),
        plain.replace('/', "\\\\").into_bytes(),
        plain.replace('/', "\\").into_bytes(),
    ];
    for (n, form) in forms.iter().enumerate() {
        project.write("x.bake.json", form).succeed(&["bake", "x.bake.json", "-o", &n.to_string()]);
        assert!(project.tree(&n.to_string()) == project.tree("0"), "form {n}");
    }
}

#[test]
fn extends_and_set_merge_objects_and_replace_the_rest() {
    let project = Project::new();
    project.gray("levels/ramp.png", [9, 9], |x, _| x / 8.0);
    project.gray("shared/half.png", [2, 2], |_, _| 0.5);
    let tower = |height: u8| json!([{"add": {"box": {"size": [8, height, 8]}}}]);
    let common = json!({"name": "common", "heightmap": {"pixel_size": 2, "range": [0, 8]}, "snow": "half.png", "volume": tower(90), "sprites": false});
    project.write("shared/common.json", common.to_string());
    let own = json!({"extends": "../shared/common.json", "heightmap": "ramp.png", "snow": {"depth": 4}, "volume": tower(40)});
    project.write("levels/pass.bake.json", own.to_string());
    let corner = |sets: &[&str]| {
        let stats: Value = serde_json::from_str(
            &project.succeed(&[&["bake", "levels", "--stats=json"], sets].concat()),
        )
        .unwrap();
        assert_eq!(stats["levels"][0]["name"], "pass");
        [0, 1].map(|axis| stats["levels"][0]["bounds"]["max"][axis].as_f64().unwrap().round())
    };
    assert_eq!(corner(&[]), [16.0, 22.0]);
    assert_eq!(corner(&["--set", "snow=null", "--set", "heightmap.pixel_size=1"]), [8.0, 20.0]);
    assert_eq!(corner(&["--set", "volume.0.at=[0,5,0]"]), [16.0, 27.0]);
}

#[test]
fn runaway_recipes_are_refused() {
    let project = Project::new();
    let group = |inner: Value| json!([{"add": {"group": inner}}]);
    project
        .write("a.json", r#"{"extends": "./level.bake.json"}"#)
        .write("loop.json", group(json!("loop.json")).to_string());
    assert_mentions(&project.refusal(json!({"extends": "a.json"})), &["a.json:1:13", "cycle"]);
    assert_mentions(&project.refusal(json!({"volume": "loop.json"})), &["loop.json:1:", "cycle"]);

    let ball = json!([{"add": {"sphere": {"radius": 1}}}]);
    let nested = |depth: usize| (0..depth).fold(ball.clone(), |inner, _| group(inner));
    project.mesh(&json!({"volume": nested(32), "mesh": {"cell_size": 0.25}}));
    assert_mentions(&project.refusal(json!({"volume": nested(33)})), &["over 32 groups deep"]);

    project.write("0.json", ball.to_string());
    for n in 1..30 {
        let half = json!({"add": {"group": format!("{}.json", n - 1)}});
        project.write(&format!("{n}.json"), json!([half, half]).to_string());
    }
    assert_mentions(
        &project.refusal(json!({"volume": "29.json"})),
        &["17.json", "past 100000 edits"],
    );
    let many = |inner: Value| json!([{"add": {"group": inner}, "repeat": {"count": 400, "step": [1, 0, 0]}}]);
    assert_mentions(&project.refusal(json!({"volume": many(many(ball))})), &["past 100000 edits"]);
}

#[test]
fn the_schema_describes_every_key_and_init_links_it() {
    fn check(schema: &Value) {
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            assert!(property["description"].is_string(), "{key} has no description");
        }
        schema["definitions"].as_object().into_iter().flatten().for_each(|(_, inner)| check(inner));
    }
    let project = Project::new();
    let schema: Value = serde_json::from_str(&project.succeed(&["schema"])).unwrap();
    check(&schema);
    project.succeed(&["init"]);
    assert_eq!(project.json("snowbake.schema.json"), schema);
    assert_mentions(
        &String::from_utf8(project.read("demo.bake.json")).unwrap(),
        &[r#""$schema": "snowbake.schema.json""#],
    );
}

/// Swaps one of the numbers or strings in a text for a hostile one, or damages a byte.
fn mutate(text: &str, seed: u64) -> Vec<u8> {
    const HOSTILE: [&str; 16] = [
        "0", "-1", "1e9", "-1e9", "1e-9", "1e300", "0.5", "null", "true", "[]", "{}", "\"\"",
        "[[1]]", "\"..\"", "65536", "[0,0,0]",
    ];
    let draw = |part: u64, below: usize| {
        u64::from_le_bytes(
            *blake3::hash(&(seed * 8 + part).to_le_bytes()).as_bytes().first_chunk().unwrap(),
        ) as usize
            % below
    };
    if draw(0, 4) == 0 {
        let mut bytes = text.as_bytes().to_vec();
        bytes[draw(1, text.len())] = draw(2, 256) as u8;
        return bytes;
    }
    let mut json: Value = serde_json::from_str(text).unwrap();
    let mut pointer = String::new();
    for step in 0.. {
        let pick = |count: usize| draw(1000 * seed + 3 + step, count);
        let part = match json.pointer(&pointer).unwrap() {
            Value::Array(items) if !items.is_empty() => pick(items.len()).to_string(),
            Value::Object(members) if !members.is_empty() => {
                members.keys().nth(pick(members.len())).unwrap().clone()
            }
            _ => break,
        };
        pointer = format!("{pointer}/{part}");
    }
    *json.pointer_mut(&pointer).unwrap() =
        serde_json::from_str(HOSTILE[draw(2, HOSTILE.len())]).unwrap();
    json.to_string().into_bytes()
}

#[test]
fn mutated_recipes_and_models_give_an_error_or_a_result() {
    let project = Project::new();
    project.gray("h.png", [9, 9], hills);
    let model = ball_model(2.0, |face| face % 200 == 0);
    let volume = json!([
        {"add": {"box": {"size": [3, 4, 3], "round": 1}}, "scale": 1, "rotate": [0, 9, 0], "at": [4, 1, 4], "on_ground": true, "blend": 1},
        {"subtract": {"tube": {"points": [[0, 1, 0], [4, 1, 6], [8, 1, 8]], "radius": [1, 2, 1], "smooth": true}}, "roughen": {"amplitude": 0.2, "wavelength": 3}},
        {"add": {"group": [{"add": {"prism": {"outline": [[0, 0], [3, 0], [0, 3]], "height": 5}}}]}, "repeat": {"count": 2, "turn": 30}},
        {"intersect": {"plane": {"normal": [0, 1, 0]}}, "at": [0, 5, 0]},
        {"add": {"model": "m.gltf"}},
    ]).to_string();
    let recipe = json!({
        "heightmap": {"path": "h.png", "range": [0, 3], "pixel_size": 1, "origin": [0, 0]},
        "snow": {"path": "h.png", "depth": 1, "line": [0, 2], "shed": [30, 60]},
        "volume": "v.json",
        "materials": {"rock": {"color": "#804020", "ior": 1.2}},
        "mesh": {"chunk_cells": 4, "closed": true, "floor": -3, "max_error": 0},
        "sprites": false,
    })
    .to_string();
    let files = [("x.bake.json", &recipe), ("v.json", &volume), ("m.gltf", &model)];
    let bakes = (0..450).filter(|&seed| {
        for (n, (name, text)) in files.into_iter().enumerate() {
            project.write(
                name,
                if seed % 3 == n as u64 { mutate(text, seed) } else { text.clone().into_bytes() },
            );
        }
        snowbake::bake(project.path("x.bake.json"), &snowbake::Options::new(project.path("out")))
            .is_ok()
    });
    assert!((30..420).contains(&bakes.count()));
}
