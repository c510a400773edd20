//! Meshes within an error bound.

use crate::support::{Glb, Project, assert_mentions, hills};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const SIZE: [u32; 2] = [129, 97];

/// Rough snowy hills, and their height at each pixel.
fn level(project: &Project) -> (Value, Vec<f64>) {
    let heights = project.gray("h.png", SIZE, |x, z| {
        0.93 * hills(x / 2.0, z / 2.0) + 0.03 * hills(z * 5.0, x * 4.0)
    });
    let recipe = json!({"heightmap": {"path": "h.png", "range": [0, 40]}, "snow": {"depth": 0.5}, "mesh": {"chunk_cells": 48}});
    (recipe, heights.iter().map(|height| height * 40.0 + 0.5).collect())
}

fn caves() -> Value {
    json!([
        {"subtract": {"tube": {"points": [[-9, 12, 40], [140, 14, 52]], "radius": 4}}},
        {"add": {"torus": {"radius": 12, "tube_radius": 3}}, "rotate": [90, 20, 0], "at": [96, 0, 80], "on_ground": true},
    ])
}

fn worst_gap(mesh: &Glb, heights: &[f64]) -> f64 {
    mesh.tops(SIZE, 1.0)
        .iter()
        .zip(heights)
        .map(|(top, height)| (top - height).abs())
        .fold(0.0, f64::max)
}

#[test]
fn the_bound_holds_at_every_column_and_is_what_the_stats_say() {
    let project = Project::new();
    let (mut recipe, heights) = level(&project);
    let mut fewest = usize::MAX;
    for (key, bound) in
        [(json!(0.001), 0.001), (json!(null), 0.1), (json!(0.25), 0.25), (json!(1), 1.0)]
    {
        recipe["mesh"]["max_error"] = key;
        let (mesh, stats) = project.mesh(&recipe);
        let gap = worst_gap(&mesh, &heights);
        assert!(
            gap <= bound && (gap - stats["max_error"].as_f64().unwrap()).abs() < 1e-4,
            "{gap} for {bound}: {stats}"
        );
        assert!(mesh.triangles.len() < fewest && stats["error_bound"] == bound);
        mesh.assert_no_cracks();
        mesh.assert_normals_agree();
        fewest = mesh.triangles.len();
    }
    assert!(fewest < 700, "{fewest}");
}

#[test]
fn open_ground_keeps_its_bound_beside_caves_and_the_genus_stays() {
    let project = Project::new();
    let (mut recipe, heights) = level(&project);
    recipe["volume"] = caves();
    recipe["mesh"]["closed"] = true.into();
    recipe["mesh"]["max_error"] = 0.into();
    let full = project.mesh(&recipe).0;
    let full_tops = full.tops(SIZE, 1.0);
    for bound in [0.1, 0.25, 1.0] {
        recipe["mesh"]["max_error"] = bound.into();
        let mesh = project.mesh(&recipe).0;
        let open = mesh
            .tops(SIZE, 1.0)
            .into_iter()
            .enumerate()
            .filter(|&(n, _)| (full_tops[n] - heights[n]).abs() < 1e-3);
        // A simplified arch or cave roof may come to hang over a column beside it.
        assert!(
            open.clone().count() > 10_000
                && open.clone().all(|(n, top)| top >= full_tops[n] - bound)
        );
        assert!(open.filter(|&(n, top)| top > full_tops[n] + bound).count() < 20);
        assert_eq!(mesh.euler_characteristic(), full.euler_characteristic());
        assert!(mesh.triangles.len() * 4 < full.triangles.len());
    }
}

#[test]
fn regions_baked_apart_make_up_the_whole_level_bit_for_bit() {
    let project = Project::new();
    let (mut recipe, _) = level(&project);
    recipe["volume"] = caves();
    let mut vertices = |region: Value| {
        recipe["mesh"]["region"] = region;
        let mesh = project.mesh(&recipe).0;
        mesh.assert_normals_agree();
        (
            mesh.positions
                .iter()
                .zip(&mesh.normals)
                .map(|pair| format!("{pair:?}"))
                .collect::<BTreeSet<_>>(),
            mesh.nodes,
        )
    };
    let west = vertices(json!([-5, 0, 96, 96]));
    let east = vertices(json!([96, 0, 500, 96]));
    assert_eq!(east.1, ["chunk_x2_z0", "chunk_x2_z1"]);
    assert!(&west.0 | &east.0 == vertices(json!(null)).0);
    recipe["mesh"]["region"] = json!([200, 0, 300, 9]);
    assert_mentions(&project.refusal(&recipe), &["mesh.region", "[0, 0, 128, 96]"]);
}

#[test]
fn max_triangles_raises_the_error_until_the_level_fits() {
    let project = Project::new();
    let (mut recipe, heights) = level(&project);
    recipe["mesh"]["max_triangles"] = 900.into();
    let (mesh, stats) = project.mesh(&recipe);
    assert!((810..=900).contains(&mesh.triangles.len()), "{}", mesh.triangles.len());
    assert!((0.1..=stats["error_bound"].as_f64().unwrap()).contains(&worst_gap(&mesh, &heights)));
    recipe["mesh"]["max_triangles"] = 5.into();
    assert_mentions(&project.refusal(&recipe), &["mesh.max_triangles is 5", "needs 12"]);
}
