//! Many levels, and the gates that CI holds them to.

use crate::support::{Project, assert_mentions, ball_model, hills};
use serde_json::{Value, json};
use std::process::{Command, Stdio};
use std::time::Duration;

/// Five small levels, each with a recipe.
fn levels() -> Project {
    let project = Project::new();
    for n in 0..5 {
        project
            .gray(&format!("art #1/h {n}.png"), [33, 25], |x, z| hills(x + 9.0 * f64::from(n), z));
        let recipe = json!({"heightmap": {"path": format!("art #1/h {n}.png"), "range": [0, 9]}, "sprites": false});
        project.write(&format!("l{n}.bake.json"), recipe.to_string());
    }
    project
}

/// The exit status, and each level's stats.
pub fn run(project: &Project, args: &[&str]) -> (i32, Vec<Value>) {
    let output = project.run(&[args, &["--stats=json"]].concat());
    let stats: Value = serde_json::from_slice(&output.stdout).unwrap();
    (output.status.code().unwrap(), stats["levels"].as_array().unwrap().clone())
}

fn column(levels: &[Value], key: &str) -> Value {
    levels.iter().map(|level| level[key].clone()).collect()
}

#[test]
fn a_folder_of_bare_files_bakes_with_companions_and_defaults() {
    let project = Project::new();
    for name in ["a_height.png", "a_snow.png", "deep/b.png"] {
        project.gray(name, [9, 9], |_, _| 1.0);
    }
    project
        .write("deep/b_volume.json", r#"[{"add": {"box": {"size": [6, 20, 6]}}}]"#)
        .write("ball.gltf", ball_model(2.0, |_| true));
    project.write(
        "common.json",
        r#"{"heightmap": {"range": [0, 5.5]}, "sprites": {"size": 16, "directions": 1}}"#,
    );
    for (status, input) in [("baked", "."), ("fresh", "."), ("fresh", "**/*.*[gf]")] {
        let (exit, levels) = run(&project, &["bake", input, "--defaults", "common.json"]);
        assert_eq!(
            (exit, column(&levels, "name"), column(&levels, "status")),
            (0, json!(["a", "ball", "b"]), json!([status, status, status]))
        );
        let tops: Vec<f64> = levels
            .iter()
            .map(|level| (level["bounds"]["max"][1].as_f64().unwrap() * 10.0).round())
            .collect();
        assert_eq!(tops, [65.0, 20.0, 100.0]);
    }
    assert_mentions(&project.fail(&["bake"]), &["holds no *.bake.json"]);
}

#[test]
fn bad_levels_and_twins_fail_without_stopping_the_rest() {
    let project = levels();
    project
        .write("l1.bake.json", "{")
        .write("more/L3.bake.json", r#"{"extends": "../l3.bake.json"}"#);
    let (exit, levels) = run(&project, &["bake"]);
    assert_eq!(
        (exit, column(&levels, "status")),
        (1, json!(["baked", "failed", "baked", "failed", "baked", "failed"]))
    );
    assert_mentions(
        &project.fail(&["bake", "-q"]),
        &["3 fresh, 3 failed", "  l1: ./l1.bake.json:1:2", "are both the level"],
    );
}

#[test]
fn shards_and_make_give_the_bytes_of_one_run() {
    let project = levels();
    project.succeed(&["bake", "-o", "plain"]);
    let shards = ["1/3", "2/3", "3/3"].map(|shard| {
        project
            .command(&["bake", "-q", "-o", "sharded", "--stats", "--shard", shard])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    });
    let baked = shards.map(|shard| {
        String::from_utf8(shard.wait_with_output().unwrap().stdout)
            .unwrap()
            .matches("(baked)")
            .count()
    });
    assert!(baked == [2, 2, 1] && project.tree("sharded") == project.tree("plain"));

    let manual = include_str!("../../docs/batches.md");
    let makefile = manual.split_once("```make\n").unwrap().1.split_once("```").unwrap().0;
    project.write(
        "Makefile",
        makefile.replace("snowbake bake", concat!(env!("CARGO_BIN_EXE_snowbake"), " bake")),
    );
    let make = || {
        String::from_utf8(
            Command::new("make").arg("-j2").current_dir(project.path(".")).output().unwrap().stdout,
        )
        .unwrap()
        .matches("--depfile")
        .count()
    };
    assert!([make(), make()] == [5, 0] && project.tree("baked") == project.tree("plain"));
    let changed =
        std::fs::File::options().write(true).open(project.path("art #1/h 2.png")).unwrap();
    changed.set_modified(std::time::SystemTime::now() + Duration::from_secs(5)).unwrap();
    assert_eq!(make(), 1);
}

#[test]
fn check_fails_only_if_an_output_would_change() {
    let project = levels();
    let check =
        |extra: &[&str]| run(&project, &[&["bake", "l0.bake.json", "--check"], extra].concat());
    assert!(check(&[]).0 == 3 && !project.path("baked").exists());
    project.succeed(&["bake", "l0.bake.json"]);
    let before = project.tree("baked");
    assert_eq!(
        [check(&[]).0, check(&["--set", "seed=0"]).0, check(&["--set", "maps=false"]).0],
        [0, 0, 3]
    );
    assert_mentions(
        &check(&["--snow-depth", "1"]).1[0]["error"].to_string(),
        &["would change", "l0.glb"],
    );
    assert!(project.tree("baked") == before);
}

#[test]
fn a_dry_run_lists_what_a_bake_then_writes() {
    let project = levels();
    let sprites = r#"sprites={"size": 16, "directions": 2, "formats": ["json", "godot"], "clips": {"spin": {"yaw": [0, 90], "frames": 3}}}"#;
    for mesh in [
        r#"mesh={"lods": 2, "collision": true}"#,
        r#"mesh={"split": true, "chunk_cells": 16, "format": "gltf", "lods": 2}"#,
    ] {
        let args = [
            "bake",
            "l0.bake.json",
            "--set",
            mesh,
            "--set",
            sprites,
            "-o",
            &mesh.len().to_string(),
        ];
        let (exit, planned) = run(&project, &[&args[..], &["--dry-run"]].concat());
        assert!(exit == 0 && planned[0]["frames"] == 8 && !project.path(args[7]).exists());
        project.succeed(&args);
        let written: Vec<String> = project
            .tree(&format!("{}/l0", args[7]))
            .into_keys()
            .filter(|path| !path.starts_with(".snowbake/"))
            .collect();
        assert_eq!(planned[0]["planned_files"], json!(written));
    }
}

#[test]
fn budgets_hold_for_baked_and_fresh_levels() {
    let project = levels();
    for key in ["triangles", "chunk_triangles", "bytes", "file_bytes"] {
        let bake = |limit: u32| {
            run(&project, &["bake", "l0.bake.json", "--set", &format!("budgets.{key}={limit}")])
        };
        assert_eq!(bake(1_000_000).0, 0);
        for status in ["baked", "fresh"] {
            let (exit, levels) = bake(10);
            assert!(exit == 3 && levels[0]["status"] == status);
            assert_mentions(
                &levels[0]["failed_checks"].to_string(),
                &[&format!("budgets.{key} is 10")],
            );
        }
    }
}

#[test]
fn inspect_agrees_with_the_bake_and_finds_damage() {
    let project = Project::new();
    project.gray("h.png", [49, 33], |x, z| if (x, z) == (9.0, 9.0) { 0.0 } else { hills(x, z) });
    let heightmap = json!({"path": "h.png", "range": [0, 20], "origin": [500_000.3, 7], "nodata": 0, "voids": "hole"});
    let cave = json!([{"subtract": {"sphere": {"radius": 7}}, "at": [500_030, 9, 23]}]);
    let meshes = [
        json!({"split": true, "format": "gltf", "chunk_cells": 16}),
        json!({"compress": true}),
        json!({"chunk_cells": 16}),
    ];
    for (mesh, sprites) in meshes.into_iter().zip([json!(false), json!(false), json!({"size": 16})])
    {
        let mut baked = project.bake(&json!({"heightmap": heightmap, "snow": {"line": [8, 12]}, "volume": cave, "mesh": mesh, "sprites": sprites}));
        baked["seconds"] = json!({});
        assert_eq!(run(&project, &["inspect", "baked/level"]), (0, vec![baked]));
    }
    let whole = run(&project, &["inspect", "baked"]).1;
    let (exit, file) = run(&project, &["inspect", "baked/level/level.glb"]);
    assert!(
        exit == 0
            && ["triangles", "vertices", "chunks", "bounds", "snow_coverage"]
                .iter()
                .all(|key| file[0][key] == whole[0][key])
    );

    project.write("baked/level/maps/level.png", "painted over");
    let (exit, levels) = run(&project, &["inspect", "baked/level"]);
    assert_eq!(
        (exit, &levels[0]["failed_checks"]),
        (3, &json!(["maps/level.png is missing or altered"]))
    );
    let (exit, levels) = run(
        project.write("torn.gltf", ball_model(1.0, |face| face != 2000)),
        &["inspect", "torn.gltf"],
    );
    assert_eq!((exit, &levels[0]["cracks"]), (3, &json!(3)));
}

#[test]
fn watch_bakes_again_and_survives_a_broken_save() {
    use std::io::BufRead;
    let project = levels();
    let mut child = project
        .command(&["bake", "l0.bake.json", "--watch"])
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let lines = std::io::BufReader::new(child.stderr.take().unwrap()).lines();
    let (send, receive) = std::sync::mpsc::channel();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| send.send(line)));
    let round = || {
        std::iter::from_fn(|| receive.recv_timeout(Duration::from_secs(60)).ok())
            .take_while(|line| !line.starts_with("watching"))
            .collect::<String>()
    };
    let mut rounds = vec![round()];
    project.write("art #1/h 0.png", "half a file");
    rounds.push(round());
    project.write("art #1/h 0.png", project.read("art #1/h 1.png"));
    rounds.push(round());
    child.kill().and_then(|()| child.wait()).unwrap();
    rounds
        .iter()
        .zip(["l0: baked", "h 0.png, which", "l0: baked"])
        .for_each(|(said, expected)| assert_mentions(said, &[expected]));
}

#[test]
fn hostile_names_are_refused_or_stay_text() {
    let project = levels();
    let bake = |setting: String| {
        project
            .run(&["bake", "l0.bake.json", "--report", "r.html", "--set", &setting])
            .status
            .code()
    };
    let page = || String::from_utf8(project.read("r.html")).unwrap();
    for name in ["../up", "say \"hi\"", "<script>", "a\u{7}\nb"] {
        assert_eq!(bake(format!("name={}", json!(name))), Some(1));
        assert_eq!(bake(format!("sprites.clips={}", json!({name: {"yaw": [0, 9]}}))), Some(1));
        assert!(page().matches("<script>").count() == 1 && !page().contains('\u{7}'));
        let ball = json!([{"add": {"sphere": {"radius": 9}}, "material": name}]);
        project.bake(&json!({"volume": ball, "materials": {name: {}}, "mesh": {"cell_size": 2}, "sprites": false}));
        assert_eq!(
            gltf::Gltf::from_slice(&project.read("baked/level/level.glb"))
                .unwrap()
                .materials()
                .next()
                .unwrap()
                .name(),
            Some(name)
        );
    }
    assert_mentions(
        &project.fail(&["bake", "l0.bake.json", "--set", "name=a;b", "--depfile", "d"]),
        &["a depfile cannot name"],
    );
    assert!(!project.path("up").exists() && !project.path("d").exists());
}

#[test]
fn help_has_examples_and_completions_know_the_options() {
    let project = Project::new();
    assert_mentions(&project.succeed(&["bake", "--help"]), &["Examples:", "Exit status"]);
    assert_mentions(&project.succeed(&["completions", "bash"]), &["--shard", "inspect"]);
}
