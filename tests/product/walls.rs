//! Snow meets walls, brinks and overhangs without a saw-tooth.

use crate::support::{Glb, Project};
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};
use std::f64::consts::PI;

/// The height of the ground under [`on_a_plain`].
const GROUND: f64 = 0.5;

/// One edit at full detail, under 1.2 m of snow that slides off steep faces.
fn on_a_plain(edit: Value) -> Glb {
    let project = Project::new();
    project.gray("flat.png", [41, 41], |_, _| 0.0);
    let heightmap = json!({"path": "flat.png", "range": [GROUND, 1]});
    let snow = json!({"depth": 1.2, "shed": [40, 60]});
    let mesh = json!({"max_error": 0});
    project.mesh(&json!({"heightmap": heightmap, "snow": snow, "volume": [edit], "mesh": mesh})).0
}

/// Whether heights make one smooth curve when they are ordered by distance.
fn is_one_profile(mut points: Vec<(f64, f64)>) -> bool {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_smooth =
        |pair: &[(f64, f64)]| (pair[0].1 - pair[1].1).abs() < 0.1 + 2.0 * (pair[1].0 - pair[0].0);
    points.len() > 50 && points.windows(2).all(is_smooth)
}

#[test]
fn snow_lies_level_up_to_a_wall_or_a_face_that_sheds_it() {
    // The cylinder and the box have columns exactly on their walls.
    for shape in [
        json!({"cone": {"radius": 10, "height": 36}}),
        json!({"cylinder": {"radius": 5, "height": 36}}),
        json!({"box": {"size": [8, 36, 8]}}),
    ] {
        let mesh = on_a_plain(json!({"add": shape, "at": [20, 14, 20]}));
        let lowest = mesh.positions.iter().map(|p| p.y).fold(f64::MAX, f64::min);
        assert!((lowest - GROUND - 1.2).abs() < 0.02, "{shape}: {lowest}");
        let mut on_snow =
            mesh.positions.iter().zip(&mesh.snow).filter(|(p, snow)| p.y < 9.0 && **snow > 0.0);
        assert!(on_snow.all(|(p, _)| p.y < lowest + 0.05), "{shape}");
    }
}

#[test]
fn snow_rounds_off_evenly_at_the_brink_of_a_tower_or_a_pit() {
    let cylinder = json!({"cylinder": {"radius": 7.3, "height": 12.4}});
    for (operation, top, inwards) in [("add", 6.2, -1.0), ("subtract", GROUND, 1.0)] {
        let mesh = on_a_plain(json!({operation: cylinder, "at": [20, 0, 20]}));
        let profile =
            mesh.positions.iter().map(|p| (((p.xz() - 20.0).length() - 7.3) * inwards, p.y - top));
        let profile: Vec<_> = profile.filter(|&(from_wall, _)| from_wall > 0.05).collect();
        let is_rounded = |&(from_wall, depth): &(f64, f64)| {
            (from_wall > 0.4 || depth < 0.7) && (from_wall < 1.7 || (depth - 1.2).abs() < 0.02)
        };
        assert!(profile.iter().all(is_rounded), "{operation}");
        assert!(is_one_profile(profile), "{operation}");
    }
}

#[test]
fn snow_covers_a_corner_too_tight_for_the_lattice_and_is_no_deeper_there() {
    let slab = json!({"box": {"size": [60, 12.4, 12], "round": 0.5}});
    let mesh = on_a_plain(json!({"add": slab, "rotate": [0, 30, 0], "at": [20, 0, 20]}));
    let across = DVec3::new(0.5, 0.0, libm::cos(PI / 6.0));
    let roof = mesh.positions.iter().filter(|p| p.y > 3.0 && (p.xz() - 20.0).length() < 16.0);
    let profile = roof.map(|p| (6.0 - (*p - 20.0).dot(across).abs(), p.y));
    assert!(is_one_profile(profile.filter(|&(from_wall, _)| from_wall > 0.15).collect()));
    assert!(mesh.snow.iter().all(|&snow| snow < 1.2001));
}

#[test]
fn snow_ends_in_an_even_line_under_a_slanting_roof() {
    let project = Project::new();
    project.gray("flat.png", [65, 65], |_, _| 0.0);
    let roof =
        json!([{"add": {"box": {"size": [200, 3, 20]}}, "rotate": [0, 20, 0], "at": [32, 12, 32]}]);
    let (mesh, _) = project.mesh(&json!({"heightmap": {"path": "flat.png", "range": [0.5, 1]}, "snow": {"depth": 1}, "volume": roof, "mesh": {"max_error": 0}}));
    let across = DVec3::new(libm::sin(PI / 9.0), 0.0, libm::cos(PI / 9.0));
    let on_ground = mesh
        .positions
        .iter()
        .zip(&mesh.snow)
        .filter(|(p, _)| p.y < 3.0 && (8.0..56.0).contains(&p.x));
    let mut profile: Vec<_> =
        on_ground.map(|(p, &snow)| ((*p - 32.0).dot(across).abs() - 10.0, snow)).collect();
    profile.sort_by(|a, b| a.0.total_cmp(&b.0));
    // A saw-tooth would put deep snow and bare ground at one distance from the drip line.
    assert!(profile.windows(2).all(|pair| (pair[0].1 - pair[1].1).abs() < 0.25));
    assert!(
        profile
            .iter()
            .all(|&(out, snow)| (out > -1.0 || snow == 0.0) && (out < 4.5 || snow == 1.0))
    );
}
