//! Snow as a surface of its own.

use crate::support::{Glb, Project, hills};
use glam::Vec3Swizzles;
use serde_json::{Value, json};

const SIDE: [u32; 2] = [97, 97];

/// The solid and the snow of a file.
fn surfaces(project: &Project, file: &str) -> [Glb; 2] {
    let bytes = project.read(&format!("baked/level/{file}"));
    ["chunk_x", "snow_x"].map(|start| {
        Glb::part(&bytes, |node, material| node.starts_with(start) && material != "snow_fringe")
    })
}

/// A round hill, which is steepest 16 m from its middle.
fn hill(project: &Project) -> Value {
    project.gray("h.png", SIDE, |x, z| {
        libm::exp(-((x - 48.3) * (x - 48.3) + (z - 47.6) * (z - 47.6)) / 512.0)
    });
    json!({
        "heightmap": { "path": "h.png", "range": [0, 60] },
        "snow": { "depth": 0.5, "shed": [35, 52], "surface": "separate" },
        "mesh": { "chunk_cells": 32, "lods": 3 },
    })
}

/// Hills with a tunnel and an arch across chunk borders.
fn landscape(project: &Project) -> Value {
    project.gray("h.png", SIDE, hills);
    json!({
        "heightmap": { "path": "h.png", "range": [0, 22] },
        "snow": { "depth": 0.6, "shed": [30, 45], "surface": "separate" },
        "volume": [
            { "subtract": { "tube": { "points": [[-5, 9, 30], [100, 9, 40]], "radius": 3 } } },
            { "add": { "torus": { "radius": 14, "tube_radius": 3.5 } }, "rotate": [90, 25, 0], "at": [62, 12, 66] },
        ],
        "mesh": { "chunk_cells": 32 },
    })
}

#[test]
fn the_snow_line_round_a_hill_is_a_circle() {
    let project = Project::new();
    project.mesh(&hill(&project));
    let [_, snow] = surfaces(&project, "level.glb");
    let points = snow.open_edges().into_iter().flat_map(|[from, to]| [from, from.midpoint(to)]);
    let radii: Vec<f64> = points.map(|p| p.xz().distance([48.3, 47.6].into())).collect();
    for ring in [0.0..16.0, 16.0..40.0] {
        let radii = || radii.iter().copied().filter(|radius| ring.contains(radius));
        let mean = radii().sum::<f64>() / radii().count() as f64;
        let wander = radii().map(|radius| (radius - mean).abs()).fold(0.0, f64::max);
        assert!(radii().count() > 20 && wander < 0.15, "{wander} about {mean}");
    }
}

#[test]
fn at_every_detail_level_snow_covers_gentle_ground_and_keeps_off_the_cliff() {
    let project = Project::new();
    project.mesh(&hill(&project));
    for file in ["level.glb", "level_lod1.glb", "level_lod2.glb"] {
        let [ground, snow] = surfaces(&project, file).map(|glb| glb.tops(SIDE, 1.0));
        for (index, (ground, snow)) in ground.into_iter().zip(snow).enumerate() {
            let radius = libm::hypot((index % 97) as f64 - 48.3, (index / 97) as f64 - 47.6);
            let slope = libm::atan(60.0 * radius / 256.0 * libm::exp(-radius * radius / 512.0))
                .to_degrees();
            assert!(slope > 40.0 || snow > ground + 0.01, "{file}: bare at {radius}");
            assert!(slope < 55.0 || snow <= ground, "{file}: snow at {radius}");
        }
    }
}

#[test]
fn both_surfaces_keep_the_bound_and_the_solid_is_the_summer_level() {
    let project = Project::new();
    let mut recipe = landscape(&project);
    recipe["volume"] = Value::Null;
    recipe["snow"]["fringe"] = 0.into();
    let (both, stats) = project.mesh(&recipe);
    let [solid, _] = surfaces(&project, "level.glb");
    assert!(
        stats["max_error"].as_f64().unwrap() <= 0.1 && solid.snow.iter().all(|&depth| depth == 0.0)
    );
    recipe["mesh"]["max_error"] = 0.into();
    let (full, _) = project.mesh(&recipe);
    recipe["snow"] = Value::Null;
    let (summer, _) = project.mesh(&recipe);
    for (simplified, exact) in [(both, full), (solid, summer)] {
        let gaps = simplified
            .tops(SIDE, 1.0)
            .into_iter()
            .zip(exact.tops(SIDE, 1.0))
            .map(|(a, b)| (a - b).abs());
        // Full detail keeps a hundredth of a cell from lattice points.
        let worst = gaps.fold(0.0, f64::max);
        assert!(worst < 0.115, "{worst}");
    }
}

#[test]
fn snow_lies_on_an_arch_and_not_under_it_and_the_figures_count_it() {
    let project = Project::new();
    let mut recipe = landscape(&project);
    recipe["mesh"]["closed"] = true.into();
    recipe["mesh"]["collision"] = true.into();
    let (both, stats) = project.mesh(&recipe);
    let [solid, snow] = surfaces(&project, "level.glb");
    assert!(both.nodes.windows(2).any(|pair| pair == ["chunk_x1_z2", "snow_x1_z2"]));
    assert_eq!(solid.open_edges().len(), 0);
    let crown = 66 * 97 + 62;
    let collision = Glb::read(&project.read("baked/level/level_collision.glb"));
    for top in [&snow, &collision].map(|glb| glb.tops(SIDE, 1.0)[crown]) {
        assert!((top - 30.1).abs() < 0.2, "{top}");
    }
    let is_sheltered = |p: &glam::DVec3| p.y < 22.0 && p.xz().distance([62.0, 66.0].into()) < 2.0;
    assert!(!snow.positions.iter().any(is_sheltered));

    assert_eq!(stats["triangles"], both.triangles.len());
    let inspected: Value =
        serde_json::from_str(&project.succeed(&["inspect", "baked/level", "--stats=json"]))
            .unwrap();
    for key in ["triangles", "vertices", "chunks", "snow_coverage", "bounds"] {
        assert_eq!(inspected["levels"][0][key], stats[key], "{key}");
    }
    for key in ["cracks", "non_manifold_edges", "degenerate_triangles"] {
        assert_eq!([&stats[key], &inspected["levels"][0][key]], [0, 0], "{key}");
    }
}

#[test]
fn regions_baked_apart_are_the_whole_levels_chunks() {
    let project = Project::new();
    let mut recipe = landscape(&project);
    recipe["mesh"]["split"] = true.into();
    recipe["materials"] = json!({ "ground": { "texture": "soil" } });
    recipe["sprites"] = false.into();
    project.bake(&recipe);
    let whole = project.tree("baked/level/chunks");
    recipe["mesh"]["region"] = json!([32, 32, 64, 96]);
    project.bake(&recipe);
    let part = project.tree("baked/level/chunks");
    assert!(part.len() == 2 && part.iter().all(|(name, bytes)| whole[name] == *bytes));
}

#[test]
fn a_thaw_draws_separate_snow_back() {
    let project = Project::new();
    let mut recipe = landscape(&project);
    recipe["sprites"] = json!({
        "size": 48, "directions": 1, "preview": false, "lighting": "flat", "loose": true,
        "clips": { "thaw": { "frames": 4, "snow": [1, 0] } },
    });
    project.bake(&recipe);
    let white = [0, 1, 2, 3].map(|frame| {
        let picture =
            project.picture(&format!("baked/level/sprites/Angle_000/level_thaw_{frame:04}.png"));
        picture.pixels().filter(|pixel| pixel[3] > 0 && pixel[2] > 220).count()
    });
    assert!(white.is_sorted_by(|a, b| a > b) && white[3] == 0, "{white:?}");
}

/// Deep snow on hills, with a block whose walls it lies against and whose brinks it rounds.
fn blocky(project: &Project) -> Value {
    let mut recipe = landscape(project);
    recipe["snow"]["depth"] = 1.2.into();
    let block = json!({ "add": { "box": { "size": [13, 30, 9] } }, "rotate": [0, 20, 0], "at": [30, 10, 64] });
    recipe["volume"].as_array_mut().unwrap().push(block);
    recipe
}

#[test]
fn collision_keeps_its_bound_from_the_snow_that_is_drawn_at_walls_and_brinks_too() {
    for bound in [0.1, 0.35] {
        let project = Project::new();
        let mut recipe = blocky(&project);
        recipe["mesh"]["collision"] = json!({ "max_error": bound });
        let (drawn, _) = project.mesh(&recipe);
        let [_, snow] = surfaces(&project, "level.glb");
        let collision = Glb::read(&project.read("baked/level/level_collision.glb"));
        collision.assert_no_cracks();
        for (from, to) in [(&snow, &collision), (&collision, &drawn)] {
            let points = from.faces().step_by(5).flat_map(|[a, b, c]| [a, (a + b + c) / 3.0]);
            let (gap, place) =
                points.map(|p| (to.distance(p), p)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
            assert!(gap <= bound, "{gap} at {place} under {bound}");
        }
    }
}

#[test]
fn points_heights_and_soundings_follow_the_snow_that_is_drawn() {
    let project = Project::new();
    let mut recipe = blocky(&project);
    recipe["mesh"]["max_error"] = 0.into();
    recipe["maps"] = json!({ "heights": "png" });
    recipe["sprites"] = false.into();
    recipe["scatter"] = json!({ "on": [{ "surface": { "per_m2": 2, "on": "built" } }] });
    project.bake(&recipe);
    let drawn = Glb::read(&project.read("baked/level/level.glb"));
    let points = project.json("baked/level/level_points.json");
    let points = points["layers"]["on"].as_array().unwrap();
    assert!(points.len() > 200, "{}", points.len());
    for point in points {
        let p = glam::DVec3::from(
            serde_json::from_value::<[f64; 3]>(point["position"].clone()).unwrap(),
        );
        assert!(drawn.distance(p) < 0.02, "{p}");
    }
    // The snow on an edit is smoother than its map.
    project.gray("s.png", SIDE, |x, _| if x % 3.0 < 1.0 { 1.0 } else { 0.5 });
    recipe["snow"]["path"] = "s.png".into();
    project.bake(&recipe);
    let drawn = Glb::read(&project.read("baked/level/level.glb"));
    let heights =
        image::load_from_memory(&project.read("baked/level/maps/level_height.png")).unwrap();
    let range = project.json("baked/level/manifest.json")["heights"]["range"].take();
    let [low, high]: [f64; 2] = serde_json::from_value(range).unwrap();
    let heights = heights.into_luma16();
    // This row crosses the block.
    for x in 15..45 {
        let height = low + (high - low) * f64::from(heights[(x, 64)][0]) / 65_535.0;
        let gap = drawn.distance(glam::DVec3::new(x.into(), height, 64.0));
        assert!(gap < 0.1, "{gap} at {x}");
        let found = project.succeed(&[
            "inspect",
            "level.bake.json",
            "--at",
            &format!("{x},64"),
            "--stats=json",
        ]);
        let found: Value = serde_json::from_str(&found).unwrap();
        let top = &found["columns"][0]["surfaces"][0];
        assert!(
            (top["height"].as_f64().unwrap() + top["snow"].as_f64().unwrap() - height).abs() < 0.02,
            "{found}"
        );
    }
}
