//! Snow on models and props.

use crate::support::{Project, assert_mentions, hills, slabs};
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub type Faces = Vec<[Vec3; 3]>;

const MESH: &str = "baked/level/level.glb";

/// The triangles of each named node, in the scene's space.
pub fn nodes(bytes: &[u8]) -> BTreeMap<String, Faces> {
    let file = gltf::Gltf::from_slice(bytes).unwrap();
    let mut found = BTreeMap::<String, Faces>::new();
    let roots = file.default_scene().unwrap().nodes();
    let mut open: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = open.pop() {
        let place = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        open.extend(node.children().map(|child| (child, place)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            let reader = primitive.reader(|_| file.blob.as_deref());
            let mut corners: Vec<Vec3> = reader
                .read_positions()
                .unwrap()
                .map(|p| place.transform_point3(p.into()))
                .collect();
            if let Some(indices) = reader.read_indices() {
                corners = indices.into_u32().map(|index| corners[index as usize]).collect();
            }
            found
                .entry(node.name().unwrap_or("").into())
                .or_default()
                .extend(corners.as_chunks().0);
        }
    }
    found
}

/// The height of the highest face over a place.
pub fn top(faces: &Faces, at: Vec2) -> Option<f32> {
    let height = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.xz() - at);
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = weights / weights.element_sum();
        (weights.min_element() > -1e-6).then(|| weights.dot(corners.map(|p| p.y).into()))
    };
    faces.iter().filter_map(height).reduce(f32::max)
}

/// A floor 10 m square with its top at 0, and a roof 4 m square 1 m over its middle.
fn shelter() -> Project {
    let project = Project::new();
    let floor = ("floor", [0.0, -0.5, 0.0], [10.0, 1.0, 10.0]);
    project
        .write("m.gltf", slabs(&[floor, ("roof", [0.0, 1.1, 0.0], [4.0, 0.2, 4.0])]).to_string());
    project
}

fn recipe(mut model: Value) -> Value {
    model["path"] = "m.gltf".into();
    json!({"model": model, "sprites": false})
}

/// The snow's height at places all over the shelter's floor, with their distance from its middle.
fn floor_snow(project: &Project, scale: f32) -> Vec<(f32, Option<f32>)> {
    let snow = &nodes(&project.read(MESH))["floor_snow"];
    let places = (0..2500).map(|n| Vec2::new((n % 50) as f32, (n / 50) as f32) * 0.2 - 4.9);
    places.map(|at| (at.abs().max_element(), top(snow, at * scale).map(|y| y / scale))).collect()
}

#[test]
fn snow_covers_open_ground_to_its_depth_and_none_lies_under_a_roof_at_any_scale() {
    let project = shelter();
    for scale in [1.0, 1e-3, 1e4] {
        project.bake(&recipe(json!({"scale": scale, "snow": 0.3 * scale})));
        let snow = floor_snow(&project, scale);
        let open = snow.iter().filter(|(out, _)| *out > 2.0);
        let covered = open.clone().filter(|(_, y)| y.is_some_and(|y| y > 0.0)).count();
        assert!(10 * covered > 9 * open.count(), "{scale}: {covered}");
        for (out, y) in snow {
            assert!(out > 1.5 || y.is_none(), "{scale}: {y:?} at {out}");
            assert!(
                !(3.2..4.0).contains(&out) || (y.unwrap() - 0.3).abs() < 0.06,
                "{y:?} at {out}"
            );
        }
    }
}

#[test]
fn cover_is_the_share_that_keeps_its_snow() {
    let project = shelter();
    project.bake(&recipe(json!({"hide": ["roof"], "snow": {"depth": 0.15, "cover": 0.5}})));
    let covered = floor_snow(&project, 1.0).iter().filter(|(_, y)| y > &Some(0.0)).count();
    assert!((900..1600).contains(&covered), "{covered} of 2500");
}

#[test]
fn the_source_is_kept_and_snow_keeps_to_its_budget_at_any_thread_count() {
    let project = shelter();
    let stats = project.bake(&recipe(json!({"snow": {"max_triangles": 100}})));
    let found = nodes(&project.read(MESH));
    assert_eq!(Vec::from_iter(found.keys()), ["floor", "floor_snow", "roof", "roof_snow"]);
    let snow = found["floor_snow"].len() + found["roof_snow"].len();
    assert!((50..=100).contains(&snow), "{snow}");
    assert_eq!(stats["triangles"], 24 + snow);
    assert_eq!(found["floor"].len(), 12);
    assert!(found["floor"].iter().flatten().all(|p| p.xz().abs() == Vec2::splat(5.0)));

    project.succeed(&["bake", "level.bake.json", "-j", "1", "-o", "one"]);
    project.succeed(&["bake", "level.bake.json", "-j", "5", "-o", "five"]);
    assert!(project.tree("one") == project.tree("five"));
}

#[test]
fn odd_requests_are_named() {
    let project = shelter();
    let refusal = |model| project.refusal(recipe(model));
    assert_mentions(
        &refusal(json!({"snow": {"bare": ["rof*"]}})),
        &["model.snow.bare[0]", "rof*", "roof"],
    );
    assert_mentions(
        &refusal(json!({"snow": {"bare": ["#12"]}})),
        &["model.snow.bare[0]", "must be a colour"],
    );
    let turned = json!({"snow": {"bare": [{"min": [1, 0, 0], "max": [0, 1, 1]}]}});
    assert_mentions(&refusal(turned), &["model.snow.bare[0]", "swap"]);
    assert_mentions(
        &refusal(json!({"hide": ["rof"], "snow": true})),
        &["model.hide", "rof", "floor", "roof"],
    );
    let warnings = |model| project.bake(&recipe(model))["warnings"].to_string();
    assert_mentions(&warnings(json!({"snow": 1e-5})), &["model.snow", "thinnest"]);
    let mut wall = slabs(&[("wall", [0.0; 3], [2.0; 3])]);
    wall["accessors"][0]["count"] = 6.into();
    project.write("m.gltf", wall.to_string());
    assert_mentions(&warnings(json!({"snow": true})), &["no face that looks up"]);
}

#[test]
fn props_have_snow_where_the_ground_has_and_each_variant_is_stored_once() {
    let project = Project::new();
    project.write("m.gltf", slabs(&[("crate", [0.0, 0.5, 0.0], [1.0; 3])]).to_string());
    project.gray("flat.png", [33, 33], |_, _| 0.0);
    project.gray("east.png", [33, 33], |x, _| f64::from(x > 16.0));
    let spawn = json!({"models": [{"path": "m.gltf"}], "snow": 0.2});
    project.bake(&json!({
        "heightmap": {"path": "flat.png", "range": [0, 1]}, "snow": {"path": "east.png", "depth": 0.5},
        "maps": false, "sprites": false,
        "scatter": {"crates": [{"points": [[4, 4], [4, 28], [28, 4], [28, 28]]}, {"spawn": spawn}]}
    }));
    let bytes = project.read("baked/level/level_props.glb");
    assert_eq!(gltf::Gltf::from_slice(&bytes).unwrap().meshes().len(), 2);
    let props = nodes(&bytes);
    assert_eq!(props.len(), 4);
    for faces in props.values() {
        assert_eq!(faces.len() > 12, faces[0][0].x > 16.0);
    }
}

#[test]
fn a_sunken_prop_has_all_its_base_on_or_in_the_ground_beneath_the_snow() {
    let project = Project::new();
    project.write("m.gltf", slabs(&[("hut", [0.0, 2.0, 0.0], [4.0; 3])]).to_string());
    project.gray("hills.png", [65, 65], hills);
    let mut recipe = json!({
        "heightmap": {"path": "hills.png", "range": [0, 20]},
        "mesh": {"max_error": 0}, "maps": false, "sprites": false,
    });
    project.bake(&recipe);
    let ground: Faces = nodes(&project.read(MESH)).into_values().flatten().collect();
    recipe["snow"] = json!({"depth": 1});
    recipe["scatter"] = json!({"huts": [
        {"points": [[10, 12], [30, 41], [50, 20]]},
        {"project": {"sink": true}},
        {"spawn": {"models": [{"path": "m.gltf"}]}},
    ]});
    project.bake(&recipe);
    let huts = nodes(&project.read("baked/level/level_props.glb"));
    assert_eq!(huts.len(), 3);
    for hut in huts.values() {
        let base = hut.iter().flatten().map(|p| p.y).fold(f32::MAX, f32::min);
        let gaps = hut.iter().flatten().map(|p| base - top(&ground, p.xz()).unwrap());
        let widest = gaps.fold(f32::MIN, f32::max);
        assert!((-0.5..0.02).contains(&widest), "{widest}");
    }
}
