//! A level's folder is brought in step with a bake, and nothing else in it is harmed.

use crate::batches::run;
use crate::support::{Project, assert_mentions, ball_model, hills};
use serde_json::{Value, json};
use std::fs;
use std::time::{Duration, Instant, SystemTime};

fn recipe(project: &Project, cave: [u8; 3], mesh: Value) -> Value {
    if !project.path("h.png").exists() {
        project.gray("h.png", [97, 49], hills);
    }
    let cave = json!([{"subtract": {"sphere": {"radius": 4}}, "at": cave, "on_ground": true}]);
    json!({"heightmap": {"path": "h.png", "range": [0, 20]}, "volume": cave, "mesh": mesh, "sprites": false})
}

/// The files that a bake writes.
fn rewritten(project: &Project, recipe: &Value) -> Vec<String> {
    let paths = || {
        project
            .tree("baked/level")
            .into_keys()
            .filter(|name| !name.ends_with("/cache"))
            .map(|name| (project.path(&format!("baked/level/{name}")), name))
    };
    paths().for_each(|(path, _)| {
        fs::File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(SystemTime::UNIX_EPOCH)
            .unwrap()
    });
    project.bake(recipe);
    paths()
        .filter(|(path, _)| path.metadata().unwrap().modified().unwrap() > SystemTime::UNIX_EPOCH)
        .map(|(_, name)| name)
        .collect()
}

#[test]
fn only_files_that_change_are_written() {
    let project = Project::new();
    let level =
        |cave| recipe(&project, cave, json!({"split": true, "chunk_cells": 48, "textures": false}));
    project.bake(&level([15, 0, 20]));
    assert_eq!(rewritten(&project, &level([15, 0, 20])), [""; 0]);
    let mut moved = level([17, 0, 24]);
    moved["maps"] = false.into();
    assert_eq!(rewritten(&project, &moved), ["chunks/level_x0_z0.glb", "manifest.json"]);
    assert!(!project.path("baked/level/maps").exists());
    moved["sprites"] = json!({"size": 16, "directions": 1, "loose": false});
    assert!(rewritten(&project, &moved).iter().all(|name| !name.starts_with("chunks")));

    fs::remove_file(project.path("baked/level/preview.png")).unwrap();
    let mut altered = project.read("baked/level/chunks/level_x1_z0.glb");
    altered[2000] ^= 1;
    project.write("baked/level/chunks/level_x1_z0.glb", altered);
    assert_eq!(rewritten(&project, &moved), ["chunks/level_x1_z0.glb", "preview.png"]);
}

#[test]
fn a_file_counts_in_the_digest_by_its_key_and_not_by_a_name() {
    let project = Project::new();
    let mut level = recipe(&project, [15, 0, 20], json!(false));
    let inner = json!({"edits": [{"add": {"model": "ball.gltf"}, "at": [20, 10, 20]}]});
    // None of the strings under `path`, `model` and `mask` here names a file.
    level["params"] = json!({"path": "nowhere", "shape": inner});
    level["scatter"] = json!({"mask": [
        {"grid": {"spacing": 4}},
        {"set": {"model": "'none'"}},
        {"switch": {"on": "model", "cases": {"none": [{"within": "$shape"}, {"mask": "m.png"}]}}},
    ]});
    let mut digests = std::collections::BTreeSet::new();
    for (radius, gray) in [(9.0, 1.0), (12.0, 1.0), (12.0, 0.5)] {
        project.write("ball.gltf", ball_model(radius, |_| true));
        project.gray("m.png", [2, 2], |_, _| gray);
        project.bake(&level);
        digests.insert(project.json("baked/level/manifest.json")["digest"].to_string());
    }
    assert_eq!(digests.len(), 3);
}

#[test]
fn other_peoples_files_are_never_removed_or_replaced() {
    let project = Project::new();
    let mut level = recipe(&project, [15, 0, 20], json!({}));
    project.bake(&level);
    let theirs = [
        "level.glb.meta",
        "maps/level.png.import",
        "notes.json",
        "level_lod1.glb",
        "../outside.png",
    ]
    .map(|name| format!("baked/level/{name}"));
    let mut manifest = project.json("baked/level/manifest.json");
    for name in &theirs {
        project.write(name, "mine");
        let entry = json!({"path": &name[12..], "bytes": 4, "hash": format!("blake3:{}", blake3::hash(b"mine"))});
        manifest["files"]
            .as_array_mut()
            .unwrap()
            .extend(Some(entry).filter(|_| !name.contains("lod1")));
    }
    project.write("baked/level/manifest.json", manifest.to_string());
    level["maps"] = false.into();
    project.bake(&level);
    level["mesh"]["lods"] = 2.into();
    assert_mentions(
        &project.refusal(&level),
        &["level_lod1.glb is not from an earlier bake", "--force"],
    );
    assert!(
        theirs.iter().all(|name| project.read(name) == b"mine")
            && !project.path("baked/level/maps/level.png").exists()
    );
    project.succeed(&["bake", "--force"]);
    assert!(project.read(&theirs[3]).starts_with(b"glTF"));
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_bake_out_of_its_folder() {
    let project = Project::new();
    let mut level = recipe(&project, [15, 0, 20], json!({}));
    project.bake(&level);
    fs::rename(project.path("baked/level/maps"), project.path("elsewhere")).unwrap();
    fs::rename(project.path("baked/level/level.glb"), project.path("elsewhere/kept.glb")).unwrap();
    for (target, link) in
        [("elsewhere", "baked/level/maps"), ("elsewhere/kept.glb", "baked/level/level.glb")]
    {
        std::os::unix::fs::symlink(project.path(target), project.path(link)).unwrap();
    }
    let outside = project.tree("elsewhere");
    level["snow"] = json!({});
    assert_mentions(
        &project.write("level.bake.json", level.to_string()).fail(&["bake", "--force"]),
        &["maps is a link"],
    );
    project.succeed(&["bake", "--force", "--set", "maps=false"]);
    assert!(project.tree("elsewhere") == outside);
}

#[cfg(unix)]
#[test]
fn a_bake_that_cannot_write_changes_nothing() {
    let project = Project::new();
    project.bake(&recipe(&project, [15, 0, 20], json!({})));
    let before = project.tree("baked");
    // A limit on file size fails writes part way, as a full disk does.
    let script = concat!(
        "trap '' XFSZ; ulimit -f 16; exec '",
        env!("CARGO_BIN_EXE_snowbake"),
        "' bake --snow-depth 2"
    );
    let output = std::process::Command::new("sh")
        .args(["-c", script])
        .current_dir(project.path("."))
        .output()
        .unwrap();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write"]);
    assert!(output.status.code() == Some(1) && project.tree("baked") == before);
}

#[test]
fn a_kill_at_any_moment_leaves_whole_files_and_the_next_bake_repairs_it() {
    let project = Project::new();
    let split = |cells: u8, lods: u8| {
        recipe(
            &project,
            [cells, 0, 20],
            json!({"split": true, "chunk_cells": cells, "lods": lods, "format": "gltf"}),
        )
    };
    let recipes = [split(16, 1), split(12, 2), split(32, 1)];
    let mut duration = Duration::ZERO;
    let clean = [0, 1, 2].map(|n| {
        project.write(
            &format!("{n}/level.bake.json"),
            recipes[n].to_string().replace("h.png", "../h.png"),
        );
        let start = Instant::now();
        project.succeed(&["bake", &n.to_string(), "-o", &format!("clean{n}")]);
        duration = duration.max(start.elapsed());
        project.tree(&format!("clean{n}/level"))
    });
    let journal = project.path("baked/level/.snowbake/journal");
    for seed in 0..20u8 {
        project.succeed(&["bake", "0"]);
        let mut child = project.command(&["bake", "1", "-q"]).spawn().unwrap();
        // The commit is brief, so half of the moments are counted from its start.
        while seed % 2 == 1 && !journal.exists() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let span = if seed % 2 == 1 { Duration::from_millis(6) } else { duration };
        std::thread::sleep(span * u32::from(blake3::hash(&[seed]).as_bytes()[0]) / 255);
        child.kill().and_then(|()| child.wait()).unwrap();

        let mut found = project.tree("baked/level");
        found.retain(|name, _| !name.starts_with(".snowbake/") || name.ends_with("lock"));
        assert!(
            found
                .iter()
                .all(|(name, bytes)| clean[..2].iter().any(|files| files.get(name) == Some(bytes))),
            "seed {seed}"
        );
        for (n, files) in clean[..2].iter().enumerate() {
            let passes = project.run(&["bake", &n.to_string(), "--check"]).status.success();
            let outputs = files.iter().filter(|(name, _)| !name.ends_with("/cache"));
            assert_eq!(passes, found.iter().eq(outputs) && !journal.exists(), "seed {seed}");
        }
        project.succeed(&["bake", "2"]);
        assert!(project.tree("baked/level") == clean[2], "seed {seed}");
    }
}

#[test]
fn two_bakes_into_one_folder_take_turns() {
    let project = Project::new();
    project.write(
        "level.bake.json",
        recipe(&project, [15, 0, 20], json!({"split": true})).to_string(),
    );
    let bakes = ["mesh.chunk_cells=12", "mesh.chunk_cells=16"]
        .map(|cells| project.command(&["bake", "-q", "--set", cells]).spawn().unwrap());
    assert!(bakes.into_iter().all(|mut bake| bake.wait().unwrap().success()));
    let listed = project.json("baked/level/manifest.json")["files"].as_array().unwrap().len();
    assert_eq!(
        (run(&project, &["inspect", "baked"]).0, project.tree("baked").len()),
        (0, listed + 3)
    );
}

#[test]
fn a_folder_from_the_first_release_opens_and_rebakes() {
    let project = Project::new();
    for (name, bytes) in project.tree(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/version-1")) {
        project.write(&name, bytes);
    }
    let (exit, levels) = run(&project, &["inspect", "baked/knoll"]);
    let kept = project.json("baked/knoll/manifest.json");
    assert!(
        exit == 0
            && kept["stats"]
                .as_object()
                .unwrap()
                .iter()
                .all(|(key, value)| levels[0][key] == *value)
    );
    // That release baked other bytes from the same recipe.
    let (exit, levels) = run(&project, &["bake", "--check"]);
    assert_eq!(exit, 3);
    assert_mentions(&levels[0]["error"].to_string(), &["a bake would change knoll.glb"]);
    project.succeed(&["bake"]);
    project.succeed(&["bake", "-o", "anew"]);
    assert!(project.tree("baked") == project.tree("anew"));

    project.write("baked/knoll/manifest.json", r#"{"version": 2}"#);
    for args in [&["bake", "--force"], &["inspect", "baked"]] {
        assert_mentions(&project.fail(args), &["manifest.json is of version 2", "upgrade"]);
    }
}
