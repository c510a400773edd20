//! Caves and shapes darken as the sky is hidden from them.

use crate::support::Project;
use serde_json::json;

#[test]
fn a_cave_darkens_with_depth_alike_in_every_chunk() {
    let project = Project::new();
    project.gray("h.png", [129, 33], |x, _| ((x - 20.0) / 8.0).clamp(0.1, 1.0));
    let (glb, _) = project.mesh(&json!({
        "heightmap": { "path": "h.png", "range": [0, 30] },
        "materials": { "chalk": { "color": "#ffffff" } },
        "volume": [{ "subtract": { "tube": { "points": [[10, 8, 16], [120, 8, 16]], "radius": 4 } }, "material": "chalk" }],
        "mesh": { "chunk_cells": 16 },
    }));
    let floor = |from: f64, to: f64| {
        let points = glb
            .positions
            .iter()
            .zip(&glb.colors)
            .filter(|(p, _)| (from..to).contains(&p.x) && p.y < 6.0);
        let shades: Vec<f32> = points.filter_map(|(_, color)| Some(color.as_ref()?.z)).collect();
        shades.iter().sum::<f32>() / shades.len() as f32
    };
    let shades = [floor(23.0, 27.0), floor(28.0, 34.0), floor(36.0, 50.0), floor(70.0, 120.0)];
    assert!(
        shades.is_sorted_by(|a, b| a > b) && shades[0] > 0.3 && (0.049..0.08).contains(&shades[3]),
        "{shades:?}"
    );

    let mut seen = std::collections::BTreeMap::new();
    for (p, color) in
        glb.positions.iter().zip(&glb.colors).filter(|(p, color)| p.x > 30.0 && color.is_some())
    {
        assert_eq!(seen.entry(p.to_array().map(f64::to_bits)).or_insert(color), &color, "at {p}");
    }
}

#[test]
fn merged_snow_ends_before_a_cliff_and_the_whole_cliff_is_textured() {
    let project = Project::new();
    let share = |x: f64, z: f64| ((x + 0.37 * z - 36.0) / 8.0).clamp(0.0, 1.0);
    project.gray("h.png", [65, 65], |x, z| share(x, z) * share(x, z) * (3.0 - 2.0 * share(x, z)));
    let mut recipe = json!({ "heightmap": { "path": "h.png", "range": [0, 25] }, "snow": { "depth": 0.5, "shed": [35, 52] } });
    assert!(project.mesh(&recipe).0.colors.iter().all(Option::is_none));
    recipe["sprites"] = false.into();
    project.bake(&recipe);
    let snow = project.picture("baked/level/maps/level_snow.png");
    for (x, z, pixel) in snow.enumerate_pixels().filter(|&(_, z, _)| (4..60).contains(&z)) {
        let along = f64::from(x) + 0.37 * f64::from(z);
        assert!(!(36.5..43.5).contains(&along) || pixel[0] < 26, "snow at {x}, {z}");
        assert!((31.0..49.0).contains(&along) || pixel[0] == 255, "none at {x}, {z}");
    }
}
