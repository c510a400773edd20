//! What works on a whole output folder: `atlas` and `--prune`.

use crate::support::{Project, assert_mentions, slabs};
use image::RgbaImage;
use serde_json::json;
use std::collections::BTreeSet;

/// Three baked models, of which `post` and `twin` are the same.
fn pack() -> Project {
    let project = Project::new();
    for (name, size) in
        [("post", [1.0, 3.0, 0.5]), ("twin", [1.0, 3.0, 0.5]), ("slab", [3.0, 1.0, 2.0])]
    {
        project.write(&format!("pack/{name}.gltf"), slabs(&[("part", [0.0; 3], size)]).to_string());
    }
    let clips = json!({"spin": {"yaw": [10, 80], "frames": 3}});
    let sprites = json!({"size": 32, "directions": [0, 45], "preview": false, "shadow": true, "clips": clips});
    project.write("defaults.json", json!({"sprites": sprites}).to_string());
    project.succeed(&["bake", "pack", "--defaults", "defaults.json"]);
    project
}

fn showing(picture: &RgbaImage, shift: [u32; 2]) -> BTreeSet<(u32, u32, [u8; 4])> {
    let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    pixels.map(|(x, y, pixel)| (x + shift[0], y + shift[1], pixel.0)).collect()
}

#[test]
fn every_frame_restores_from_the_atlas() {
    let project = pack();
    project.succeed(&[
        "atlas",
        "baked",
        "-o",
        "out/all",
        "--max-size",
        "100",
        "--formats",
        "json,godot,aseprite",
    ]);
    let first = project.json("out/all.json");
    let further = first["meta"]["related_multi_packs"].as_array().unwrap();
    let further =
        further.iter().map(|name| project.json(&format!("out/{}", name.as_str().unwrap())));
    let mut count = 0;
    for page in further.chain([first.clone()]) {
        for (key, frame) in page["frames"].as_object().unwrap() {
            let level = &key["Angle_000/".len()..][..4];
            let [[x, y, w, h], [left, top, ..]] = ["frame", "spriteSourceSize"].map(|rect| {
                ["x", "y", "w", "h"].map(|part| frame[rect][part].as_u64().unwrap() as u32)
            });
            for (field, ending) in [("image", ""), ("normal_map", "_normal")] {
                let picture =
                    project.picture(&format!("out/{}", page["meta"][field].as_str().unwrap()));
                let cut = image::imageops::crop_imm(&picture, x, y, w, h).to_image();
                let loose = project.picture(&format!("baked/{level}/sprites/{key}{ending}.png"));
                assert!(showing(&cut, [left, top]) == showing(&loose, [0, 0]), "{key}{ending}");
            }
            count += 1;
        }
    }
    assert_eq!(count, 3 * 2 * 4);
    assert!(
        project.path("out/all.tres").exists() && project.path("out/all_p2.aseprite.json").exists()
    );
}

#[test]
fn equal_pictures_are_stored_once_and_what_cannot_be_packed_is_named() {
    let project = pack();
    project.succeed(&["atlas", "baked/post", "baked/twin", "-o", "all"]);
    let atlas = project.json("all.json");
    assert_eq!(atlas["frames"]["Angle_045/post"], atlas["frames"]["Angle_045/twin"]);
    assert_eq!(atlas["animations"]["Angle_045/twin_spin"][2], "Angle_045/twin_spin_0002");

    let refusal = |size| project.fail(&["atlas", "baked", "-o", "all", "--max-size", size]);
    assert_mentions(&refusal("8"), &["Angle_000/post", "--max-size"]);
    project.write("baked/slab/sprites/slab.png", "painted over");
    assert_mentions(&refusal("512"), &["slab.png", "altered"]);
    assert_eq!(project.json("all.json"), atlas);
}

#[test]
fn prune_removes_only_unaltered_outputs_of_levels_that_are_gone() {
    let project = pack();
    let bake = ["bake", "pack", "--defaults", "defaults.json", "--prune"];
    let with = |flag| project.run(&[&bake[..], &[flag]].concat());
    for name in ["post", "twin"] {
        std::fs::remove_file(project.path(&format!("pack/{name}.gltf"))).unwrap();
    }
    project
        .write("baked/twin/sprites/twin.png", "painted over")
        .write("baked/twin/notes.txt", "mine");
    let before = project.tree("baked");
    let planned = with("--dry-run");
    let said = String::from_utf8([planned.stdout, planned.stderr].concat()).unwrap();
    assert_mentions(&said, &["post_normal.png"]);
    assert_eq!(with("--check").status.code(), Some(3));
    assert!(project.tree("baked") == before);

    project.succeed(&bake);
    let (slab, rest): (Vec<_>, Vec<_>) =
        project.tree("baked").into_keys().partition(|path| path.starts_with("slab/"));
    assert_eq!(slab.len(), before.keys().filter(|path| path.starts_with("slab/")).count());
    assert_eq!(rest, ["twin/notes.txt", "twin/sprites/twin.png"]);
    assert!(!project.path("baked/post").exists());
}

#[test]
fn a_smaller_atlas_removes_its_own_pages_and_nothing_else() {
    let project = pack();
    project.succeed(&[
        "atlas",
        "baked",
        "-o",
        "out/all",
        "--max-size",
        "64",
        "--formats",
        "json,godot",
    ]);
    assert!(project.path("out/all_p3.png").exists());
    project.write("out/all_p2.png", "painted over").write("out/all_p99.png", "not ours");
    for out in ["out/all", "clean/all"] {
        project.succeed(&["atlas", "baked", "-o", out]);
    }
    assert_eq!(
        project.differences("out", "clean"),
        ["all_p2.png", "all_p99.png"].map(String::from).into()
    );
}
