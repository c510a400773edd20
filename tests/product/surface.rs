//! The full-detail surface.

use crate::support::{Glb, Project, hills};
use glam::DVec3;
use serde_json::{Value, json};

#[test]
fn every_pixel_is_at_ground_plus_snow() {
    let project = Project::new();
    let ground = project.gray("h.png", [70, 45], hills);
    let snow = project.gray("s.png", [70, 45], |x, z| (hills(z * 3.0, x * 2.0) - 0.4).max(0.0));
    let (mesh, stats) = project.mesh(&json!({
        "heightmap": {"path": "h.png", "pixel_size": 2, "range": [-20, 60]},
        "snow": {"path": "s.png", "depth": 5},
        "mesh": {"max_error": 0, "chunk_cells": 32},
    }));
    for (n, top) in mesh.tops([70, 45], 2.0).into_iter().enumerate() {
        assert!((top - (ground[n] * 80.0 - 20.0 + snow[n] * 5.0)).abs() <= 0.02 * 2.0, "pixel {n}");
    }
    assert_eq!(
        mesh.nodes,
        ["chunk_x0_z0", "chunk_x1_z0", "chunk_x2_z0", "chunk_x0_z1", "chunk_x1_z1", "chunk_x2_z1"]
    );
    assert_eq!(
        (stats["bounds"]["max"][0].as_f64(), stats["bounds"]["max"][2].as_f64()),
        (Some(138.0), Some(88.0))
    );
    assert_eq!(
        [&stats["triangles"], &stats["vertices"]],
        [mesh.triangles.len(), mesh.positions.len()]
    );
}

#[test]
fn a_steep_hill_has_no_terraces() {
    // Its steepest slope is 70°.
    let hill =
        |x: f64, z: f64| libm::exp(-((x - 32.0) * (x - 32.0) + (z - 32.0) * (z - 32.0)) / 200.0);
    let project = Project::new();
    let height = 45.3;
    let pixels = project.gray("h.png", [65, 65], hill);
    let ground = |x: f64, z: f64| {
        let i = x.floor().min(63.0);
        let j = z.floor().min(63.0);
        let row = |j: f64| {
            pixels[(j * 65.0 + i) as usize] * (1.0 - (x - i))
                + pixels[(j * 65.0 + i + 1.0) as usize] * (x - i)
        };
        height * (row(j) * (1.0 - (z - j)) + row(j + 1.0) * (z - j))
    };
    for (cell, cells_deep) in
        [(1.0, 0.0), (1.0, 0.3), (1.0, 3.0), (0.25, 0.0), (0.25, 0.3), (0.25, 3.0)]
    {
        let (mesh, _) = project.mesh(&json!({
            "heightmap": {"path": "h.png", "range": [0, height]},
            "snow": {"depth": cell * cells_deep},
            "mesh": {"max_error": 0, "cell_size": cell},
        }));
        for (p, normal) in mesh.positions.iter().zip(&mesh.normals) {
            assert!(
                (p.y - ground(p.x, p.z) - cell * cells_deep).abs() < 0.03 * cell,
                "{p} at cell {cell}"
            );
            let rise = height * hill(p.x, p.z) / 100.0;
            let true_normal = DVec3::new((p.x - 32.0) * rise, 1.0, (p.z - 32.0) * rise).normalize();
            assert!(normal.as_dvec3().dot(true_normal) > 0.999, "normal at {p}");
        }
        assert!(mesh.faces().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0), "a face overhangs");
    }
}

/// A tunnel that leaves by both rims, an arch and a tilted block, on 48 cells of ground.
fn built(cell: f64, [x, z]: [f64; 2]) -> Value {
    let at = |i: f64, y: f64, j: f64| json!([x + i * cell, y * cell, z + j * cell]);
    json!([
        {"subtract": {"tube": {"points": [at(-5.0, 4.0, 16.0), at(55.0, 6.0, 20.0)], "radius": 3.0 * cell}}},
        {"add": {"torus": {"radius": 9.0 * cell, "tube_radius": 2.0 * cell}}, "rotate": [90, 30, 0], "at": at(30.0, 12.0, 33.0), "blend": cell},
        {"add": {"box": {"size": [6.0 * cell, 20.0 * cell, 4.0 * cell]}}, "rotate": [0, 20, 15], "at": at(1.0, 12.0, 40.0)},
    ])
}

#[test]
fn chunks_weld_at_any_cell_size_far_from_the_origin() {
    let project = Project::new();
    project.gray("hills.png", [49, 49], hills);
    project.gray("flat.png", [49, 49], |_, _| 0.5);
    project.gray("steps.png", [49, 49], |x, z| (hills(x, z) * 15.0).round() / 15.0);
    for (cell, map) in [0.1, 0.3, 1.0]
        .into_iter()
        .flat_map(|cell| ["hills.png", "flat.png", "steps.png"].map(|map| (cell, map)))
    {
        let mut recipe = json!({
            "heightmap": {"path": map, "pixel_size": cell, "range": [0, 15.0 * cell], "origin": [10_000, -10_000]},
            "snow": {"depth": cell},
            "volume": built(cell, [10_000.0, -10_000.0]),
            "mesh": {"max_error": 0, "chunk_cells": 16},
        });
        let (open, stats) = project.mesh(&recipe);
        open.assert_no_cracks();
        open.assert_normals_agree();
        assert_eq!(open.origin, DVec3::new(10_000.0, 0.0, -10_000.0));
        assert_eq!(
            [&stats["cracks"], &stats["non_manifold_edges"], &stats["degenerate_triangles"]],
            [0; 3]
        );
        recipe["mesh"]["closed"] = true.into();
        let (closed, _) = project.mesh(&recipe);
        assert!(closed.open_edges().is_empty() && closed.volume() > 0.0, "{map} at {cell}");
    }
}

#[test]
fn a_volume_alone_is_watertight_far_from_the_origin() {
    for cell in [0.1, 0.3, 1.0] {
        let ball =
            json!([{"add": {"sphere": {"radius": 12.0 * cell}}, "at": [-10_000, 0, 10_000]}]);
        let (mesh, _) = Project::new().mesh(&json!({"volume": ball, "snow": {"depth": cell}, "mesh": {"max_error": 0, "cell_size": cell}}));
        assert_eq!(mesh.euler_characteristic(), 2);
        assert!(mesh.volume() > 0.0 && mesh.nodes[0].starts_with("chunk_x-"));
    }
}

#[test]
fn the_floor_may_lie_under_on_or_through_the_ground() {
    let project = Project::new();
    project.gray("ramp.png", [21, 11], |x, _| ((x - 10.0) / 10.0).max(0.0));
    for (floor, volume) in
        [(json!(null), 900.0), (json!(-10), 2500.0), (json!(0), 500.0), (json!(4), 180.0)]
    {
        let mesh = json!({"max_error": 0, "closed": true, "floor": floor, "chunk_cells": 8});
        let (mesh, _) = project
            .mesh(&json!({"heightmap": {"path": "ramp.png", "range": [0, 10]}, "mesh": mesh}));
        assert_eq!(mesh.euler_characteristic(), 2);
        assert!((mesh.volume() - volume).abs() < 3.0, "floor {floor}: {}", mesh.volume());
    }
}

#[test]
fn tunnel_under_a_thick_roof_stays_bare() {
    let project = Project::new();
    project.gray("h.png", [49, 33], hills);
    let mut recipe = json!({
        "heightmap": {"path": "h.png", "range": [12, 30]},
        "volume": [{"subtract": {"tube": {"points": [[-5, 4, 10], [55, 6, 20]], "radius": 4}}}],
        "mesh": {"max_error": 0},
    });
    let inside = |mesh: Glb| -> Vec<_> {
        let under = (0..mesh.positions.len()).filter(|&n| mesh.positions[n].y < 11.0);
        under.map(|n| (mesh.positions[n], mesh.normals[n], mesh.colors[n], mesh.snow[n])).collect()
    };
    let bare = inside(project.mesh(&recipe).0);
    recipe["snow"] = json!({"depth": 2.5});
    assert!(bare.len() > 1000 && bare.iter().all(|vertex| vertex.3 == 0.0));
    assert_eq!(inside(project.mesh(&recipe).0), bare);
}

#[test]
fn snow_lies_on_a_bridge_or_under_it_as_tops_says() {
    let project = Project::new();
    project.gray("h.png", [33, 33], |_, _| 0.0);
    for (tops, expected) in [
        ("volume", [(0.5, 0.0), (8.7, 0.0), (13.3, 3.0)]),
        ("heightmap", [(3.5, 3.0), (8.7, 0.0), (10.3, 0.0)]),
    ] {
        let (mesh, _) = project.mesh(&json!({
            "heightmap": {"path": "h.png", "range": [0.5, 1]},
            "snow": {"depth": 3, "tops": tops},
            "volume": [{"add": {"box": {"size": [40, 1.6, 9]}}, "at": [16, 9.5, 16]}],
            "mesh": {"max_error": 0},
        }));
        let on_axis =
            mesh.positions.iter().zip(&mesh.snow).filter(|(p, _)| p.x == 16.0 && p.z == 16.0);
        let mut found: Vec<_> =
            on_axis.map(|(p, &snow)| ((p.y * 100.0).round() / 100.0, snow)).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        assert_eq!(found, expected);
    }
}

#[test]
fn snow_follows_its_line_and_sheds_from_slopes() {
    let project = Project::new();
    project.gray("ramp.png", [41, 5], |x, _| x / 40.0);
    let depths = |snow: Value| {
        let (mesh, stats) = project.mesh(&json!({"heightmap": {"path": "ramp.png", "range": [0, 40]}, "snow": snow, "mesh": {"max_error": 0}}));
        let tops = mesh.tops([41, 5], 1.0);
        (
            [5, 15, 35].map(|x| ((tops[x] - x as f64) * 10.0).round() / 10.0),
            stats["snow_coverage"].as_f64().unwrap(),
        )
    };
    let (grown, coverage) = depths(json!({"depth": 2, "line": [10, 20]}));
    assert!(grown == [0.0, 1.0, 2.0] && (coverage - 0.75).abs() < 0.03, "{grown:?} {coverage}");
    assert_eq!(depths(json!({"depth": 2, "shed": [30, 50]})), ([0.5; 3], 1.0));
    assert_eq!(depths(json!({"depth": 2, "shed": [20, 40]})), ([0.0; 3], 0.0));
}

#[test]
fn holes_are_open_but_no_cracks_and_a_closed_level_walls_them() {
    let project = Project::new();
    project.gray("h.png", [33, 33], |x, z| {
        if (x - 16.0).abs() < 4.0 && (z - 9.0).abs() < 3.0 { 0.0 } else { hills(x, z) }
    });
    for max_error in [0.0, 0.2] {
        let heightmap = json!({"path": "h.png", "range": [0, 10], "nodata": 0, "voids": "hole"});
        let mut recipe = json!({"heightmap": heightmap, "snow": {}, "mesh": {"max_error": max_error, "chunk_cells": 16}});
        let (open, stats) = project.mesh(&recipe);
        assert_eq!(open.tops([33, 33], 1.0).iter().filter(|top| top.is_infinite()).count(), 7 * 5);
        assert!(stats["cracks"] == 0 && open.faces().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
        recipe["mesh"]["closed"] = true.into();
        assert_eq!(project.mesh(&recipe).0.euler_characteristic(), 0);
    }
}
