//! `--mirror`, and the names and the report of a pack.

use crate::packs::{paint, textured, turned};
use crate::support::{Project, assert_mentions, slabs};
use base64::Engine;
use serde_json::{Value, json};

const BAKE: [&str; 7] = [
    "bake",
    "pack",
    "--model-snow=0.1",
    "--set=sprites=false",
    "--mirror",
    "winter",
    "--stats=json",
];
const FILES: [&str; 4] = ["art/t 1.png", "hut/scene.bin", "hut/scene.gltf", "wall/scene.glb"];

/// A `.gltf` with its own buffer, and a `.glb`. They share a picture.
fn pack(picture: &str) -> Project {
    let project = Project::new();
    paint(&project, &format!("pack/{}", picture.replace("%20", " ")), |_| [99, 99, 99, 255]);
    let mut model = textured(&turned(4, &[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]));
    model["images"][0]["uri"] = format!("../{picture}").into();
    let uri = model["buffers"][0].as_object_mut().unwrap().remove("uri").unwrap();
    let data = base64::engine::general_purpose::STANDARD
        .decode(uri.as_str().unwrap().split_once(',').unwrap().1)
        .unwrap();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = gltf::Glb {
        header,
        json: model.to_string().into_bytes().into(),
        bin: Some(data.clone().into()),
    };
    model["buffers"][0]["uri"] = "scene.bin".into();
    project.write("pack/wall/scene.glb", glb.to_vec().unwrap());
    project.write("pack/hut/scene.gltf", model.to_string()).write("pack/hut/scene.bin", data);
    project
}

fn with<'a>(more: &[&'a str]) -> Vec<&'a str> {
    [&BAKE[..], more].concat()
}

fn files(project: &Project) -> Vec<String> {
    project.tree("winter").into_keys().filter(|path| !path.starts_with(".snowbake")).collect()
}

fn levels(project: &Project, args: &[&str], key: &str) -> Vec<Value> {
    let stats: Value = serde_json::from_str(&project.succeed(args)).unwrap();
    stats["levels"].as_array().unwrap().iter().map(|level| level[key].clone()).collect()
}

/// A bake of the mirror finds all that the first one made.
fn assert_whole(project: &Project) {
    let again = [
        "bake",
        "winter",
        "-o",
        "again",
        r#"--set=sprites={"size":8,"preview":false}"#,
        "--stats=json",
    ];
    for key in ["name", "triangles", "bounds"] {
        assert_eq!(levels(project, &again, key), levels(project, &BAKE, key));
    }
}

#[test]
fn it_keeps_every_path_and_format_and_a_shared_picture_once() {
    let project = pack("art/t%201.png");
    project.succeed(&with(&["--dry-run"]));
    assert!(!project.path("winter").exists());
    assert_eq!(levels(&project, &BAKE, "name"), ["hut_scene", "wall_scene"]);
    assert_eq!(files(&project), FILES);
    assert_eq!(Vec::from_iter(project.differences("pack", "winter")).split_off(2), FILES[2..]);
    assert!(
        project.read("winter/wall/scene.glb").starts_with(b"glTF")
            && project.json("winter/hut/scene.gltf").is_object()
    );
    for path in &FILES[2..] {
        let bytes = project.read(&format!("winter/{path}"));
        assert!(!bytes.windows(4).any(|own| own == b"\x89PNG"));
        let file = gltf::Gltf::from_slice(&bytes).unwrap();
        assert_eq!(file.document.as_json().images[0].uri.as_deref(), Some("../art/t%201.png"));
        assert!(file.nodes().any(|node| node.name() == Some("thing_snow")));
    }
    assert_whole(&project);
    project.succeed(&[
        "bake",
        "pack",
        "--model-snow=0.1",
        "--set=sprites=false",
        "--mirror=one",
        "-o",
        "o",
        "-j1",
    ]);
    assert!(project.differences("winter", "one").is_empty());
}

#[test]
fn a_picture_from_outside_the_pack_is_embedded() {
    let project = pack("../outside.png");
    project.succeed(&BAKE);
    assert_eq!(files(&project), FILES[1..]);
    std::fs::rename(project.path("outside.png"), project.path("gone.png")).unwrap();
    project.succeed(&[
        "bake",
        "winter",
        "-o",
        "again",
        r#"--set=sprites={"size":8,"preview":false}"#,
    ]);
}

#[test]
fn it_is_fresh_checked_mended_and_pruned_like_any_output() {
    let project = pack("art/t%201.png");
    let check = || project.run(&with(&["--check"])).status.code().unwrap();
    project.succeed(&BAKE);
    assert_eq!((levels(&project, &BAKE, "status"), check()), (vec![json!("fresh"); 2], 0));
    let whole = project.tree("winter");
    project.write("winter/hut/scene.gltf", "{}");
    assert_eq!((check(), project.read("winter/hut/scene.gltf")), (3, b"{}".into()));
    assert_eq!(levels(&project, &BAKE, "status"), ["baked", "fresh"]);
    assert!(project.tree("winter") == whole);

    std::fs::remove_dir_all(project.path("pack/hut")).unwrap();
    project.write("winter/notes.txt", "mine").succeed(&BAKE);
    assert_eq!(files(&project).len(), 5);
    assert_eq!(project.run(&with(&["--check", "--prune"])).status.code(), Some(3));
    project.succeed(&with(&["--prune"]));
    assert_eq!(files(&project), [FILES[0], "notes.txt", FILES[3]]);
}

#[test]
fn it_never_writes_over_the_pack_or_a_stranger() {
    let project = pack("art/t%201.png");
    let before = project.tree("pack");
    for folder in ["pack", "pack/hut", ".", "pack/new/..", "pack/../pack/"] {
        let said =
            project.fail(&["bake", "pack", "--model-snow=0.1", "--force", "--mirror", folder]);
        assert_mentions(&said, &["--mirror", "over the pack itself"]);
    }
    assert_mentions(
        &project.fail(&["bake", "pack/wall/scene.glb", "--mirror=winter"]),
        &["needs a folder"],
    );
    assert!(project.tree("pack") == before);

    project.write("winter/wall/scene.glb", "mine");
    assert_mentions(&project.fail(&BAKE), &["scene.glb", "not from an earlier bake", "--force"]);
    assert_eq!(project.read("winter/wall/scene.glb"), b"mine");
    project.succeed(&with(&["--force"]));
    assert_whole(&project);

    // Inside the pack, it is no input of the next bake.
    let inside = [
        "bake",
        "pack",
        "--model-snow=0.1",
        "--set=sprites=false",
        "--mirror=pack/winter",
        "--stats=json",
    ];
    assert_eq!([(); 2].map(|()| levels(&project, &inside, "name").len()), [2; 2]);
}

#[test]
fn a_recipe_in_the_pack_stands_for_its_model() {
    let project = pack("art/t%201.png");
    project.write(
        "pack/hut.bake.json",
        json!({"model": {"path": "hut/scene.gltf", "snow": {"bare": ["thing"]}}}).to_string(),
    );
    assert_eq!(levels(&project, &BAKE, "snow_coverage"), [0.0, 1.0]);
    assert_eq!(files(&project), FILES);
}

#[test]
fn files_of_one_name_are_told_apart_by_as_few_folders_as_will_do_and_the_report_shows_each_twice() {
    let project = Project::new();
    for path in ["a/x/scene", "b/x/scene", "scene", "a/hut", "b/hut", "a/well"] {
        project.write(&format!("{path}.gltf"), slabs(&[("it", [0.0; 3], [1.0; 3])]).to_string());
    }
    let args =
        ["bake", ".", "--model-snow=0.1", "--set=sprites=false", "--stats=json", "--report=r.html"];
    assert_eq!(
        levels(&project, &args, "name"),
        ["a_hut", "well", "a_x_scene", "b_hut", "b_x_scene", "scene"]
    );
    let page = String::from_utf8(project.read("r.html")).unwrap();
    let picture = |alt: &str| {
        page.split(&format!(r#"alt="well, {alt}" src=""#)).nth(1).unwrap().split('"').next()
    };
    assert_ne!(picture("bare"), picture("under snow"));
    assert_eq!(page.matches(", under snow").count(), 6);
}
