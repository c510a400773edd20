//! Maps that come as tiles.

use crate::support::{Project, assert_mentions, hills};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn patches(x: f64, z: f64) -> f64 {
    hills(1.7 * z, x + 9.0)
}

/// Its maps are named with `ending`. A road and a cave cross every cut near them.
fn world(ending: &str) -> Value {
    let [height, other] = ["h", "s"].map(|stem| format!("maps/{stem}{ending}.png"));
    json!({
        "heightmap": {
            "path": height, "range": [0, 30], "colormap": other,
            "splat": { "path": other, "materials": ["rock"] },
        },
        "snow": { "path": other, "depth": 1.2, "shed": [30, 50] },
        "roads": [{ "points": [[4, 20], [60, 40], [90, 30]], "smooth": true, "material": "rock" }],
        "volume": [{ "subtract": { "tube": { "points": [[20, 12, 5], [45, 10, 70]], "radius": 4 } } }],
        "mesh": { "split": true, "chunk_cells": 32 },
        "sprites": false,
    })
}

fn draw(project: &Project, layout @ [count, side, overlap]: [u32; 3]) {
    for (stem, value) in [("maps/h", hills as fn(f64, f64) -> f64), ("maps/s", patches)] {
        project.gray(&format!("{stem}.png"), [count * (side - overlap) + overlap; 2], value);
        project.tiles(stem, layout, value);
    }
}

fn chunks(project: &Project, recipe: &Value) -> BTreeMap<String, Vec<u8>> {
    project.write("level.bake.json", recipe.to_string());
    project.succeed(&["bake", "level.bake.json", "--force"]);
    project.tree("baked/level/chunks")
}

#[test]
fn tiles_bake_as_the_whole_map_does() {
    for layout in [[3, 33, 1], [3, 32, 0]] {
        let project = Project::new();
        draw(&project, layout);
        let [whole, tiled] = ["", "_x{x}_y{y}"].map(|ending| {
            let mut recipe = world(ending);
            recipe["snow"]["wind"] = json!({ "from": "w" });
            recipe["snow"]["slide"] = 40.into();
            chunks(&project, &recipe)
        });
        assert!(whole.len() == 9 && whole == tiled, "{layout:?}");
    }
}

#[test]
fn a_region_reads_only_the_tiles_within_its_reach() {
    let project = Project::new();
    draw(&project, [6, 65, 1]);
    let [mut whole, mut tiled] = ["", "_x{x}_y{y}"].map(world);
    for recipe in [&mut whole, &mut tiled] {
        recipe["mesh"]["region"] = json!([32, 0, 96, 64]);
        recipe["maps"] = json!({ "heights": "png" });
    }
    let expected = chunks(&project, &whole);
    let maps = project.tree("baked/level/maps");
    project.write("maps/h_x4_y0.png", "broken").write("maps/s_x1_y3.png", "broken");
    assert!(expected.len() == 4 && chunks(&project, &tiled) == expected);
    assert!(project.tree("baked/level/maps") == maps);

    project.write("maps/h_x4_y0.png", "broken again");
    assert_eq!(project.bake(&tiled)["status"], "fresh");
    project.gray("maps/h_x1_y0.png", [65; 2], |x, z| {
        if x == 9.0 && z == 9.0 { 0.5 } else { hills(64.0 + x, z) }
    });
    assert_eq!(project.bake(&tiled)["status"], "baked");
    tiled["mesh"]["region"] = json!([256, 0, 300, 30]);
    assert_mentions(&project.refusal(tiled), &["h_x4_y0.png"]);
}

#[test]
fn a_region_of_a_wide_world_has_the_weather_of_the_whole() {
    let project = Project::new();
    for x in 0..12 {
        project.gray(&format!("t{x:02}.png"), [65, 33], |own, z| hills(f64::from(64 * x) + own, z));
    }
    let mut recipe = json!({
        "heightmap": { "path": "t{x}.png", "range": [0, 500], "pixel_size": 20 },
        "snow": { "wind": { "from": "sw" }, "slide": 35, "settle": 50, "melt": { "amount": 0.3 } },
        "mesh": { "split": true, "chunk_cells": 32 }, "sprites": false,
    });
    let whole = chunks(&project, &recipe);
    recipe["mesh"]["region"] = json!([5760, 0, 7040, 640]);
    project.write("t11.png", "broken");
    let part = chunks(&project, &recipe);
    assert!(part.len() == 2 && part.iter().all(|(name, bytes)| whole[name] == *bytes));
}

/// An ASCII grid of so many cells of 2 m, whose first lies so many cells into a larger one.
fn survey(project: &Project, name: &str, [west, north]: [u32; 2], [width, height]: [u32; 2]) {
    let south = 5000 - 2 * (north + height);
    let mut text = format!(
        "ncols {width}\nnrows {height}\nxllcorner {}\nyllcorner {south}\ncellsize 2\nNODATA_value -1\n",
        700 + 2 * west
    );
    for (x, z) in (north..north + height).flat_map(|z| (west..west + width).map(move |x| (x, z))) {
        let is_void = (18..23).contains(&x) && z == 12;
        text += &format!(
            "{:.2}\n",
            if is_void { -1.0 } else { 100.0 + 20.0 * hills(x.into(), z.into()) }
        );
    }
    project.write(name, text);
}

#[test]
fn georeferenced_files_find_their_own_places_and_voids_are_filled_across_them() {
    let project = Project::new();
    survey(&project, "whole.asc", [0, 0], [33, 31]);
    for (name, corner, size) in [
        ("d", [0, 0], [20, 20]),
        ("a", [20, 0], [13, 20]),
        ("c", [0, 20], [20, 11]),
        ("b", [20, 20], [13, 11]),
    ] {
        survey(&project, &format!("parts/{name}.asc"), corner, size);
    }
    let recipe = |path: Value| json!({ "heightmap": { "path": path, "base": "min" }, "mesh": { "split": true }, "sprites": false });
    let whole = chunks(&project, &recipe("whole.asc".into()));
    let list = |names: &[&str]| names.iter().map(|name| format!("parts/{name}.asc")).collect();
    assert!(whole == chunks(&project, &recipe("parts/*.asc".into())));
    assert!(whole == chunks(&project, &recipe(list(&["a", "b", "c", "d"]))));
    let found: Value =
        serde_json::from_str(&project.succeed(&["inspect", "parts/*.asc", "--stats=json"]))
            .unwrap();
    let found = &found["heightmaps"][0];
    assert_eq!(
        json!([found["width"], found["voids"], found["tiles"]["count"]]),
        json!([33, 5, [2, 2]])
    );

    project.write("parts/a.prj", "EPSG:32632").write("parts/b.prj", "EPSG:32633");
    assert_mentions(
        &project.refusal(recipe("parts/*.asc".into())),
        &["a.asc", "b.asc", "coordinate systems"],
    );
}

#[test]
fn y_may_run_north_from_any_number() {
    let project = Project::new();
    draw(&project, [2, 33, 1]);
    for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        project.write(
            &format!("z/{}/{:03}.png", x - 1, 8 - y),
            project.read(&format!("maps/h_x{x}_y{y}.png")),
        );
    }
    let recipe =
        |keys: Value| json!({ "heightmap": keys, "mesh": { "split": true }, "sprites": false });
    let whole = chunks(&project, &recipe(json!({ "path": "maps/h.png" })));
    for flip in [json!(true), Value::Null] {
        assert!(
            whole
                == chunks(
                    &project,
                    &recipe(json!({ "path": "z/{x}/{y}.png", "flip_tiles": flip }))
                )
        );
    }
    let wrong = recipe(json!({ "path": "z/{x}/{y}.png", "flip_tiles": false }));
    assert_mentions(&project.refusal(wrong), &["007.png", "008.png", "seam"]);
    assert_mentions(
        &project.succeed(&["inspect", "maps/h_x{x}_y{y}.png"]),
        &["65 x 65", "2 x 2, each 33 x 33", "overlap of 1"],
    );
}

/// The size that `inspect` finds for a set.
fn size_of(project: &Project, path: &str) -> Value {
    let found: Value =
        serde_json::from_str(&project.succeed(&["inspect", path, "--stats=json"])).unwrap();
    json!([found["heightmaps"][0]["width"], found["heightmaps"][0]["height"]])
}

#[test]
fn overlap_and_direction_are_found_from_the_pixels() {
    let island =
        |x: f64, z: f64| (hills(x, z) * (1.0 - libm::hypot(x - 45.0, z - 41.0) / 36.0)).max(0.0);
    let rough = |x: f64, z: f64| {
        0.8 * hills(x, z) + 0.1 * libm::sin(x * x * 7.3 + z * z * 3.1 + x * z).abs()
    };
    let lands: [&dyn Fn(f64, f64) -> f64; 3] = [&hills, &island, &rough];
    for (number, (side, overlap)) in
        [(48, 0), (49, 0), (48, 1), (49, 1), (50, 2), (56, 8)].into_iter().enumerate()
    {
        for (land, runs_north) in lands.into_iter().zip([number % 2 == 0, true, number % 2 == 1]) {
            let project = Project::new();
            project.gray("h.png", [2 * side - overlap; 2], land);
            project.tiles("t", [2, side, overlap], land);
            for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let row = if runs_north { 1 - y } else { y };
                project
                    .write(&format!("u{x}_{row}.png"), project.read(&format!("t_x{x}_y{y}.png")));
            }
            let [whole, tiled] = ["h.png", "u{x}_{y}.png"].map(|path| {
                let heightmap = json!({ "path": path, "range": [0, 20] });
                let mesh = json!({ "split": true, "textures": false });
                chunks(&project, &json!({ "heightmap": heightmap, "mesh": mesh, "maps": false, "sprites": false }))
            });
            assert!(whole == tiled, "{side} pixels that share {overlap}, north: {runs_north}");
        }
    }
}

#[test]
fn no_file_that_fits_a_pattern_is_passed_over() {
    let project = Project::new();
    for x in [0, 1] {
        project.gray(&format!("t{}.png", 3_999_999_999 + x as u64), [32; 2], |own, z| {
            hills(own + f64::from(32 * x), z)
        });
    }
    assert_eq!(size_of(&project, "t{x}.png"), json!([64, 32]));
    project.write("t7.png", project.read("t3999999999.png"));
    assert_mentions(&project.fail(&["inspect", "t{x}.png"]), &["lacks the tile", "t8.png"]);
    project.write(&format!("t{}.png", "9".repeat(50)), "");
    assert_mentions(&project.fail(&["inspect", "t{x}.png"]), &["9999999", "too large"]);
    #[cfg(unix)]
    {
        survey(&project, "a.asc", [0, 0], [9, 9]);
        std::os::unix::fs::symlink("gone", project.path("b.asc")).unwrap();
        assert_mentions(&project.fail(&["inspect", "*.asc"]), &["b.asc", "does not exist"]);
    }
}

#[test]
fn a_grid_may_lack_a_tile_if_voids_are_expected_and_may_have_a_cliff_if_it_is_dictated() {
    let project = Project::new();
    project.tiles("t", [2, 32, 0], hills);
    project.gray("t_x1_y1.png", [32; 2], |_, _| 0.0);
    let mut recipe = json!({ "heightmap": { "path": "t_x{x}_y{y}.png", "range": [0, 9] } });
    assert_mentions(
        &project.refusal(&recipe),
        &["t_x1_y1.png", "seam", "`overlap`", "`flip_tiles`"],
    );
    let mut dictated = recipe.clone();
    dictated["heightmap"]["overlap"] = 0.into();
    dictated["heightmap"]["flip_tiles"] = false.into();
    assert!(project.mesh(&dictated).0.top_at(50.0, 50.0) < 0.02);
    std::fs::remove_file(project.path("t_x1_y1.png")).unwrap();
    recipe["heightmap"]["voids"] = "hole".into();
    let glb = project.mesh(&recipe).0;
    assert!(glb.positions.iter().all(|p| p.x < 32.0 || p.z < 32.0) && glb.top_at(60.0, 9.0) > 0.0);
}

#[test]
fn a_batch_of_adjoining_tiles_says_how_to_bake_them_as_one() {
    let project = Project::new();
    project.tiles("grid/t", [2, 17, 1], hills);
    survey(&project, "near/a.asc", [0, 0], [9, 9]);
    survey(&project, "near/b.asc", [9, 0], [9, 9]);
    survey(&project, "apart/c.asc", [0, 0], [9, 9]);
    survey(&project, "apart/d.asc", [40, 0], [9, 9]);
    project.gray("apart/level1.png", [33; 2], hills);
    project.gray("apart/level2.png", [33; 2], |x, z| 0.1 * hills(z, x));
    let said = |folder: &str| {
        String::from_utf8(project.run(&["bake", folder, "--dry-run"]).stderr).unwrap()
    };
    assert_mentions(&said("grid"), &["adjoining", "t_x{x}_y{y}.png"]);
    assert_mentions(&said("near"), &["adjoining", "*.asc"]);
    assert!(!said("apart").contains("adjoining"));
}

#[test]
fn tiles_that_make_no_map_are_named() {
    let odd = "maps/h_x1_y1.png";
    type Spoil<'a> = &'a dyn Fn(&Project);
    let faults: [(Spoil, &str); 4] = [
        (&|project| std::fs::remove_file(project.path(odd)).unwrap(), "lacks the tile"),
        (&|project| drop(project.gray(odd, [33, 30], hills)), "33 x 30"),
        (&|project| image::GrayImage::new(33, 33).save(project.path(odd)).unwrap(), "8-bit"),
        (&|project| drop(project.gray(odd, [33, 33], hills)), "disagree"),
    ];
    for (spoil, words) in faults {
        let project = Project::new();
        draw(&project, [3, 33, 1]);
        spoil(&project);
        assert_mentions(
            &project.refusal(world("_x{x}_y{y}")),
            &["heightmap", "h_x1_y1.png", words],
        );
        assert!(!project.path("baked").exists());
    }
    let project = Project::new();
    draw(&project, [2, 33, 1]);
    assert_mentions(&project.refusal(world("{x}_{y}")), &["matches no file"]);
    let alone = json!({ "heightmap": { "path": "maps/h.png", "overlap": 1 } });
    assert_mentions(&project.refusal(alone), &["heightmap.overlap", "one file"]);
}
