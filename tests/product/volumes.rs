//! Every shape, operation and modifier, judged from closed meshes.

use crate::support::{Glb, Project, assert_mentions, ball_model};
use glam::DVec3;
use serde_json::{Value, json};
use std::f64::consts::PI;

fn solid(project: &Project, volume: Value) -> (Glb, Value) {
    project.mesh(&json!({"volume": volume, "mesh": {"max_error": 0, "cell_size": 0.25}}))
}

fn extent(stats: &Value) -> [[f64; 3]; 2] {
    ["min", "max"].map(|end| {
        [0, 1, 2].map(|axis| (stats["bounds"][end][axis].as_f64().unwrap() * 10.0).round() / 10.0)
    })
}

#[test]
fn each_shape_has_its_volume_and_genus() {
    let project = Project::new();
    project
        .write("ball.gltf", ball_model(5.0, |_| true))
        .write("holed.gltf", ball_model(5.0, |face| face % 97 != 0));
    project.write("parts/ring.json", r#"[{"add": {"torus": {"radius": 5, "tube_radius": 1.5}}}]"#);
    let ball = |radius: f64| 4.0 / 3.0 * PI * radius * radius * radius;
    let circle: Vec<_> = (0..12)
        .map(|n| libm::sincos(f64::from(n) * PI / 6.0))
        .map(|(x, z)| [6.0 * x, 0.0, 6.0 * z])
        .collect();
    let half = json!([{"add": {"sphere": {"radius": 5}}}, {"intersect": {"plane": {"normal": [1, 2, 0]}}}]);
    let cases = [
        (json!({"sphere": {"radius": 5}}), ball(5.0), 0),
        (json!({"box": {"size": [8, 6, 10]}}), 480.0, 0),
        (json!({"box": {"size": [8, 8, 8], "round": 2}}), 64.0 + 192.0 + 48.0 * PI + ball(2.0), 0),
        (json!({"cylinder": {"radius": 4, "height": 9}}), PI * 144.0, 0),
        (json!({"cone": {"radius": 6, "height": 9}}), PI * 108.0, 0),
        (json!({"torus": {"radius": 5, "tube_radius": 2}}), 40.0 * PI * PI, 1),
        (
            json!({"tube": {"points": [[0, 0, 0], [6, 8, 0]], "radius": 2}}),
            40.0 * PI + ball(2.0),
            0,
        ),
        // Caps of heights 4.8 and 1.6 on a frustum 9.6 long.
        (
            json!({"tube": {"points": [[0, 0, 0], [10, 0, 0]], "radius": [4, 2]}}),
            PI * (55.296 + 86.016 + 3.755),
            0,
        ),
        (
            json!({"tube": {"points": circle, "radius": 2, "smooth": true, "closed": true}}),
            48.0 * PI * PI,
            1,
        ),
        (
            json!({"prism": {"outline": [[0, 0], [10, 0], [10, 4], [4, 4], [4, 10], [0, 10]], "height": 6}}),
            384.0,
            0,
        ),
        (json!({"group": half}), ball(5.0) / 2.0, 0),
        (json!({"group": "parts/ring.json"}), 22.5 * PI * PI, 1),
        (json!({"model": "ball.gltf"}), ball(5.0), 0),
        (json!({"model": {"path": "holed.gltf"}}), ball(5.0), 0),
    ];
    for (shape, volume, genus) in cases {
        for rotate in [[0, 0, 0], [20, 35, 50]] {
            let (mesh, _) = solid(&project, json!([{"add": shape, "rotate": rotate}]));
            assert!(
                (mesh.volume() / volume - 1.0).abs() < 0.02,
                "{shape}: {} for {volume}",
                mesh.volume()
            );
            assert_eq!(mesh.euler_characteristic(), 2 - 2 * genus, "{shape} turned by {rotate:?}");
        }
    }
}

#[test]
fn shapes_are_scaled_then_turned_then_moved() {
    let cone = json!({"add": {"cone": {"radius": 1, "height": 4}}, "at": [3, 0, 0]});
    let (mesh, stats) = solid(
        &Project::new(),
        json!([{"add": {"group": [cone]}, "scale": 2, "rotate": [0, 0, 90], "at": [10, 0, 0]}]),
    );
    assert_eq!(extent(&stats)[1][0], 14.0);
    // The cone pointed up, and now points west.
    assert!(
        mesh.positions.iter().all(|p| p.x > 7.0 || p.with_x(0.0).distance(DVec3::Y * 6.0) < 0.3)
    );
}

#[test]
fn repeats_step_or_turn_about_their_group() {
    let project = Project::new();
    let post = json!({"box": {"size": [2, 2, 2]}});
    let (row, stats) =
        solid(&project, json!([{"add": post, "repeat": {"count": 4, "step": [3, 0, 1]}}]));
    assert_eq!((row.euler_characteristic(), extent(&stats)), (8, [[-1.0; 3], [10.0, 1.0, 4.0]]));
    let ring = json!([{"add": post, "at": [5, 0, 0], "repeat": {"count": 2, "turn": 90}}]);
    let (_, stats) = solid(&project, json!([{"add": {"group": ring}, "at": [20, 0, 0]}]));
    assert_eq!(extent(&stats), [[19.0, -1.0, -6.0], [26.0, 1.0, 1.0]]);
}

#[test]
fn roughen_stays_within_its_amplitude_and_follows_the_seed() {
    let volume =
        json!([{"add": {"sphere": {"radius": 6}}, "roughen": {"amplitude": 0.8, "wavelength": 5}}]);
    let [first, second] = [1, 2].map(|seed| Project::new().mesh(&json!({"seed": seed, "volume": volume, "mesh": {"max_error": 0, "cell_size": 0.25}})).0);
    let farthest = first.positions.iter().map(|p| (p.length() - 6.0).abs()).fold(0.0, f64::max);
    assert!((0.4..0.81).contains(&farthest) && first.positions != second.positions, "{farthest}");
}

#[test]
fn on_ground_counts_from_the_heightmap() {
    let project = Project::new();
    project.gray("ramp.png", [41, 21], |x, _| x / 40.0);
    let post = json!({"add": {"box": {"size": [3, 8, 3]}}, "at": [0, 1, 0], "on_ground": true, "repeat": {"count": 2, "step": [20, 0, 0]}});
    let volume = json!([
        {"add": {"group": [post]}, "at": [110, 0, 5], "on_ground": true},
        {"add": {"tube": {"points": [[110, 1, 15], [130, 4, 15]], "radius": 2}}, "on_ground": true},
    ]);
    let heightmap = json!({"path": "ramp.png", "range": [0, 8], "origin": [100, 0]});
    let tops = project
        .mesh(&json!({"heightmap": heightmap, "volume": volume, "mesh": {"max_error": 0}}))
        .0
        .tops([41, 21], 1.0);
    let found = [(10, 5), (30, 5), (10, 15), (30, 15)]
        .map(|(x, z)| (tops[z * 41 + x] * 10.0).round() / 10.0);
    assert_eq!(found, [7.0, 11.0, 5.1, 12.0]);
}

#[test]
fn a_plane_floods_or_cuts_a_heightmap() {
    let project = Project::new();
    project.gray("ramp.png", [21, 11], |x, _| x / 20.0);
    for (edit, volume) in [
        (json!({"add": {"plane": {}}, "at": [0, 5, 0]}), 1650.0),
        (json!({"subtract": {"plane": {"normal": [0, -1, 0]}}, "at": [0, 5, 0]}), 1150.0),
        (json!({"intersect": {"plane": {"normal": [1, 0, 0]}}, "at": [10.5, 0, 0]}), 485.6),
    ] {
        let mesh = json!({"max_error": 0, "closed": true, "floor": -2});
        let (mesh, _) = project.mesh(&json!({"heightmap": {"path": "ramp.png", "range": [0, 10]}, "volume": [edit], "mesh": mesh}));
        assert!(
            mesh.euler_characteristic() == 2 && (mesh.volume() / volume - 1.0).abs() < 0.01,
            "{edit}: {}",
            mesh.volume()
        );
    }
    assert_mentions(
        &project.refusal(json!({"volume": [{"add": {"plane": {}}}]})),
        &["no end", "`intersect`"],
    );
}

#[test]
fn paint_changes_the_material_and_not_the_shape() {
    let project = Project::new();
    let ball = json!({"add": {"sphere": {"radius": 4}}, "material": "ice"});
    let paint = json!({"paint": {"plane": {}}, "material": "brick"});
    let bake = |volume: Value| {
        project.mesh(&json!({"volume": volume, "materials": {"brick": {"color": "#ff0000", "roughness": 0.5}}, "mesh": {"max_error": 0, "cell_size": 0.25}})).0
    };
    let plain = bake(json!([ball]));
    let painted = bake(json!([ball, paint]));
    assert!((plain.volume() - painted.volume()).abs() < 1e-6);
    for (p, color) in
        painted.positions.iter().zip(&painted.colors).filter(|(p, _)| p.y.abs() > 0.26)
    {
        assert_eq!(*color == Some(glam::Vec3::X), p.y < 0.0, "{p}");
    }
    let file = gltf::Gltf::from_slice(&project.read("baked/level/level.glb")).unwrap();
    let materials: Vec<_> = file
        .materials()
        .map(|m| (m.name().unwrap(), m.pbr_metallic_roughness().roughness_factor()))
        .collect();
    assert_eq!(materials, [("ice", 0.1), ("brick", 0.5)]);
}

#[test]
fn snow_settles_on_a_model_with_holes() {
    let project = Project::new();
    project.write("holed.gltf", ball_model(5.0, |face| face % 97 != 0));
    let (mesh, stats) = project.mesh(&json!({"volume": [{"add": {"model": "holed.gltf"}, "scale": 2}], "snow": {"depth": 1.5}, "mesh": {"max_error": 0, "cell_size": 0.5}}));
    assert_eq!(extent(&stats).map(|end| end[1]), [-10.0, 11.5]);
    assert!(
        mesh.positions
            .iter()
            .zip(&mesh.snow)
            .all(|(p, &snow)| (p.y > -1.0 || snow == 0.0) && (p.y < 5.0 || snow == 1.5))
    );
}

#[test]
fn a_thin_edit_is_named_with_a_cell_size_that_holds_it() {
    let wall = json!({"add": {"box": {"size": [6, 6, 0.2]}}, "scale": 1.5, "name": "pane"});
    let (_, stats) = solid(&Project::new(), json!([{"add": {"sphere": {"radius": 2}}}, wall]));
    assert_mentions(
        &stats["warnings"].to_string(),
        &["volume[1]", "pane", "0.3 m thick", "cell_size of 0.15"],
    );
}
