//! Tiling materials, splat maps and ice.

use crate::support::{Glb, Project, assert_mentions, hills};
use glam::{DVec2, Vec3Swizzles};
use serde_json::{Value, json};

fn faces_of(project: &Project, material: &str) -> Glb {
    Glb::part(&project.read("baked/level/level.glb"), |_, name| name == material)
}

fn document(bytes: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(bytes).unwrap().json).unwrap()
}

fn paint(project: &Project, name: &str, side: u32, pixel: impl Fn(u32, u32) -> [u8; 3]) {
    image::RgbImage::from_fn(side, side, |x, y| pixel(x, y).into())
        .save(project.path(name))
        .unwrap();
}

/// Level ground 5 m high, with a disc of `pond` that is 12 m in radius.
fn disc(project: &Project, pond: Value) -> Value {
    project.gray("h.png", [65, 65], |_, _| 0.5);
    paint(project, "splat.png", 65, |x, z| {
        let inside = 12.0 - DVec2::new(x.into(), z.into()).distance(DVec2::splat(32.0));
        [0, (127.5 + 100.0 * inside) as u8, 0]
    });
    json!({
        "heightmap": { "path": "h.png", "range": [0, 10], "splat": { "path": "splat.png", "materials": ["", "pond"] } },
        "materials": { "pond": pond },
        "mesh": { "chunk_cells": 32 },
        "sprites": false,
    })
}

#[test]
fn each_face_is_projected_along_its_nearest_axis_at_the_given_size() {
    let project = Project::new();
    project.mesh(&json!({
        "volume": [{ "add": { "sphere": { "radius": 9 } }, "material": "stone" }],
        "materials": { "stone": { "texture": "soil", "texture_size": 2.5 } },
        "mesh": { "cell_size": 1 },
    }));
    let ball = faces_of(&project, "stone");
    assert_eq!(ball.euler_characteristic(), 2);
    for (corners, [a, b, c]) in ball.triangles.iter().zip(ball.faces()) {
        let [p, q, r] = corners.map(|index| glam::Vec2::from(ball.uvs[index]).as_dvec2() * 2.5);
        // V runs down, so a picture that is not mirrored turns the other way.
        let ratio = -(q - p).perp_dot(r - p) / (b - a).cross(c - a).abs().max_element();
        assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
    }
}

#[test]
fn a_picture_is_stored_once_and_chunks_of_their_own_share_it() {
    let project = Project::new();
    project.gray("h.png", [65, 65], hills);
    paint(&project, "grass.jpg", 16, |x, _| [40, 100 + 8 * x as u8, 30]);
    paint(&project, "bumps.png", 8, |x, _| [120 + 2 * x as u8, 128, 255]);
    let texture = json!({ "color": "grass.jpg", "normal": "bumps.png" });
    let mut recipe = json!({
        "heightmap": { "path": "h.png", "range": [0, 25] },
        "materials": { "ground": { "texture": texture }, "rock": { "texture": texture, "color": "#808080" } },
        "mesh": { "chunk_cells": 16 },
    });
    project.mesh(&recipe);
    let whole = document(&project.read("baked/level/level.glb"));
    assert_eq!(["images", "materials"].map(|key| whole[key].as_array().unwrap().len()), [2, 2]);
    assert!(whole.get("extensionsUsed").is_none());

    recipe["mesh"]["split"] = true.into();
    recipe["sprites"] = false.into();
    project.bake(&recipe);
    let chunk = document(&project.read("baked/level/chunks/level_x1_z2.glb"));
    assert_eq!(chunk["images"][0]["uri"], "../textures/level_m0.jpg");
    assert_eq!(project.tree("baked/level/textures").len(), 2);
    assert!(project.read("baked/level/textures/level_m0.jpg") == project.read("grass.jpg"));
}

#[test]
fn a_splat_map_gives_a_round_border_in_the_mesh_and_the_maps() {
    let project = Project::new();
    let stats = project.bake(&disc(&project, json!({ "texture": "soil", "color": "#c02020" })));
    assert_eq!([&stats["cracks"], &stats["non_manifold_edges"]], [0, 0]);
    let edges = faces_of(&project, "pond").open_edges();
    let misses = edges
        .iter()
        .map(|[from, to]| (from.midpoint(*to).xz().distance(DVec2::splat(32.0)) - 12.0).abs());
    let worst = misses.fold(0.0, f64::max);
    assert!(edges.len() > 12 && worst < 0.3, "{worst}");
    let map = project.picture("baked/level/maps/level.png");
    assert!(map[(32, 32)][0] > 2 * map[(32, 32)][1] && map[(5, 5)][0] < map[(5, 5)][1]);
}

#[test]
fn a_material_keeps_its_own_share_of_either_kind_of_snow() {
    let project = Project::new();
    for (surface, factor) in
        [("merged", 0.0), ("separate", 0.0), ("merged", 0.5), ("separate", 2.0)]
    {
        let mut recipe = disc(&project, json!({ "snow": factor }));
        recipe["snow"] = json!({ "depth": 0.8, "surface": surface });
        let tops = project.mesh(&recipe).0.tops([65, 65], 1.0);
        let misses = [tops[32 * 65 + 32] - 5.0 - 0.8 * factor, tops[0] - 5.8];
        assert!(misses.iter().all(|miss| miss.abs() <= 0.1), "{surface}: {misses:?}");
    }
}

#[test]
fn a_lake_has_a_bed_whether_it_is_added_or_painted_unless_the_level_is_closed() {
    let project = Project::new();
    let mut painted = disc(&project, json!({ "kind": "refractive" }));
    painted["mesh"]["textures"] = false.into();
    let mut added = painted.clone();
    added["heightmap"]["splat"] = Value::Null;
    added["volume"] = json!([
        { "subtract": { "cylinder": { "radius": 12, "height": 6 } }, "at": [32, 5.2, 32] },
        { "add": { "cylinder": { "radius": 13, "height": 3 } }, "at": [32, 3, 32], "material": "pond" },
    ]);
    for (mut recipe, bed) in [(painted, 4.5), (added, 2.2)] {
        assert_eq!(project.mesh(&recipe).1["cracks"], 0);
        project.succeed(&["inspect", "baked/level"]);
        let opaque = faces_of(&project, "terrain").tops([65, 65], 1.0);
        assert!(opaque.iter().all(|top| top.is_finite()), "the sky shows through");
        assert!((opaque[32 * 65 + 32] - bed).abs() < 0.11, "{}", opaque[32 * 65 + 32]);
        recipe["mesh"]["closed"] = true.into();
        assert_eq!(project.mesh(&recipe).0.euler_characteristic(), 2);
    }
}

#[test]
fn snow_can_be_carried_in_the_second_texture_coordinates_or_not_at_all() {
    let project = Project::new();
    let mut recipe = disc(&project, json!({ "snow": 0 }));
    recipe["snow"] = json!({ "depth": 0.8 });
    recipe["mesh"]["textures"] = false.into();
    for (key, extra) in
        [(json!("TEXCOORD_1"), &["TEXCOORD_0", "TEXCOORD_1"][..]), (json!(false), &[])]
    {
        recipe["mesh"]["snow_attribute"] = key;
        let coverage = project.mesh(&recipe).1["snow_coverage"].as_f64().unwrap();
        let file = document(&project.read("baked/level/level.glb"));
        let mut names: Vec<_> =
            file["meshes"][0]["primitives"][0]["attributes"].as_object().unwrap().keys().collect();
        names.sort();
        assert_eq!(names, [&["COLOR_0", "NORMAL", "POSITION"], extra].concat());
        assert_mentions(
            &project.succeed(&["inspect", "baked/level"]),
            &[&format!("{:.1}%", 100.0 * coverage)],
        );
    }
}

#[test]
fn bad_pictures_and_names_are_refused_and_a_blank_splat_map_is_noted() {
    let project = Project::new();
    let recipe = disc(&project, json!({}));
    image::GrayImage::new(4097, 1).save(project.path("wide.png")).unwrap();
    let cases: [(&str, Value, &[&str]); 8] = [
        (
            "/materials/pond",
            json!({ "texture": { "color": "gone.png" } }),
            &["pond.texture.color", "gone.png"],
        ),
        (
            "/materials/pond",
            json!({ "texture": { "color": "wide.png" } }),
            &["4097 x 1", "4096", "resize"],
        ),
        (
            "/materials/pond",
            json!({ "texture": { "normal": "h.png" } }),
            &["no tangent-space normal map"],
        ),
        ("/materials/pond", json!({ "texture": {} }), &["names no picture"]),
        ("/materials/pond", json!({ "texture": "rok" }), &["pond.texture", "rock"]),
        ("/materials/pond", json!({ "texture_size": 2 }), &["texture_size", "there is none"]),
        ("/heightmap/splat/materials", json!(["pnod"]), &["splat.materials[0]", "\"pond\""]),
        ("/heightmap/splat/materials", json!(["", "", "", "pond"]), &["no alpha", "RGBA"]),
    ];
    for (place, value, parts) in cases {
        let mut recipe = recipe.clone();
        *recipe.pointer_mut(place).unwrap() = value;
        assert_mentions(&project.refusal(recipe), parts);
    }
    paint(&project, "splat.png", 3, |_, _| [0; 3]);
    assert_mentions(
        &project.bake(&recipe)["warnings"].to_string(),
        &["heightmap.splat", "weighs nothing"],
    );
}

#[test]
fn the_opaque_solid_goes_on_behind_any_ice() {
    let project = Project::new();
    project.gray("h.png", [33; 2], |_, _| 0.25);
    project.mesh(&json!({
        "heightmap": { "path": "h.png", "range": [0, 20] },
        "mesh": { "textures": false, "chunk_cells": 16 },
        "volume": [
            { "add": { "box": { "size": [6, 20, 20] } }, "at": [22.3, 10, 16] },
            { "add": { "box": { "size": [8, 6, 8] } }, "at": [17, 7.3, 16], "material": "ice" },
        ],
    }));
    // The ground is under the block, and the wall behind it.
    let opaque = faces_of(&project, "terrain");
    assert!((opaque.top_at(15.0, 16.0) - 5.0).abs() < 0.11, "{}", opaque.top_at(15.0, 16.0));
    assert!(opaque.distance([19.3, 8.0, 16.0].into()) < 0.11);
}
