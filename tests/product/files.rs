//! The kinds of mesh file.

use crate::support::{Glb, Project, hills};
use serde_json::{Value, json};

fn level(project: &Project, mesh: &Value) -> Value {
    project.gray("height.png", [129, 97], hills);
    let mut recipe = json!({
        "heightmap": {"path": "height.png", "range": [0, 40], "pixel_size": 1.1},
        "snow": {"depth": 0.7, "line": [10, 30]},
        "volume": [{"add": {"sphere": {"radius": 12}}, "at": [70, 30, 40]}],
        "mesh": mesh, "maps": false, "sprites": false,
    });
    recipe["mesh"]["chunk_cells"] = 64.into();
    recipe
}

/// A GLB file's JSON and binary data.
fn parts(bytes: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..][..length]).unwrap(), &bytes[28 + length..])
}

#[test]
fn split_files_hold_what_the_manifest_says_and_join_without_cracks() {
    let project = Project::new();
    let stats =
        project.bake(&level(&project, &json!({"split": true, "lods": 2, "collision": true})));
    let manifest = project.json("baked/level/manifest.json");
    let mut mixed = Glb::default();
    assert_eq!(manifest["files"].as_array().unwrap().len(), 4 * 3);
    assert_eq!(manifest["chunks"][1]["lods"][1]["file"], "chunks/level_x1_z0_lod1.glb");
    for (index, chunk) in manifest["chunks"].as_array().unwrap().iter().enumerate() {
        assert!(chunk["lods"][0]["max_error"].as_f64() <= stats["max_error"].as_f64());
        let lod = &chunk["lods"][usize::from(index % 3 == 0)];
        let glb =
            Glb::read(&project.read(&format!("baked/level/{}", lod["file"].as_str().unwrap())));
        assert_eq!(
            (&chunk["name"], &lod["triangles"]),
            (&json!(glb.nodes[0]), &json!(glb.triangles.len()))
        );
        let first = mixed.positions.len();
        mixed.triangles.extend(glb.triangles.iter().map(|corners| corners.map(|n| first + n)));
        mixed.positions.extend(glb.positions);
    }
    mixed.assert_no_cracks();
}

#[test]
fn collision_is_welded_bare_and_named_for_godot() {
    let project = Project::new();
    let mut recipe = level(&project, &json!({"closed": true, "collision": {"max_error": 0.5}}));
    recipe["mesh"]["chunk_cells"] = 256.into();
    project.bake(&recipe);
    let glb = Glb::read(&project.read("baked/level/level_collision.glb"));
    assert_eq!(glb.nodes, ["chunk_x0_z0-colonly"]);
    assert!(glb.normals.is_empty() && glb.snow.is_empty());
    let welded = glb.euler_characteristic() + glb.triangles.len() as i64 / 2;
    assert_eq!(glb.positions.len() as i64, welded);
}

#[test]
fn gltf_names_the_files_beside_it() {
    let project = Project::new();
    let mesh = json!({"format": "gltf", "lods": 2, "textures": {"format": "jpeg"}});
    let mut recipe = level(&project, &mesh);
    recipe["name"] = "a b".into();
    project.bake(&recipe);
    let file = project.json("baked/a b/a b_lod1.gltf");
    assert_eq!(file["buffers"][0]["uri"], "a%20b_lod1.bin");
    assert_eq!(file["buffers"][0]["byteLength"], project.read("baked/a b/a b_lod1.bin").len());
    for (index, end) in ["", "_lod1_normal", "_ao"].iter().enumerate() {
        assert_eq!(file["images"][index]["uri"], format!("textures/a%20b{end}.jpg"));
        assert_eq!(
            project.picture(&format!("baked/a b/textures/a b{end}.jpg")).dimensions(),
            (129, 97)
        );
    }
}

#[test]
fn compression_halves_the_geometry_and_moves_no_vertex() {
    let project = Project::new();
    let geometry_bytes = |bytes: &[u8]| {
        let (file, binary) = parts(bytes);
        let view =
            |image: &Value| &file["bufferViews"][image["bufferView"].as_u64().unwrap() as usize];
        let images = file["images"].as_array().into_iter().flatten();
        binary.len() as u64
            - images.map(|image| view(image)["byteLength"].as_u64().unwrap()).sum::<u64>()
    };
    for textures in [true, false] {
        let [plain, packed] = [false, true].map(|compress| {
            let mesh = json!({"compress": compress, "textures": textures, "closed": true});
            project.bake(&level(&project, &mesh));
            project.read("baked/level/level.glb")
        });
        assert!(parts(&plain).0["extensionsRequired"].is_null());
        let sizes = [geometry_bytes(&plain), geometry_bytes(&packed)];
        assert!(2 * sizes[1] <= sizes[0], "{sizes:?}");
        // Taken as a shape, each gives the same solid.
        let [plain, packed] = [plain, packed].map(|bytes| {
            project.write("model.glb", bytes);
            let recipe =
                json!({"volume": [{"add": {"model": "model.glb"}}], "mesh": {"cell_size": 6}});
            project.mesh(&recipe).0.volume()
        });
        assert!((plain / packed - 1.0).abs() < 1e-5, "{plain} {packed}");
    }
}

#[test]
fn indices_are_short_and_ordered_for_the_vertex_cache() {
    let project = Project::new();
    let (glb, _) = project.mesh(&level(&project, &json!({"max_error": 0})));
    let mut cache = std::collections::VecDeque::new();
    let mut misses = 0;
    for index in glb.triangles.as_flattened() {
        if !cache.contains(index) {
            cache.push_front(*index);
            cache.truncate(16);
            misses += 1;
        }
    }
    assert!(misses * 10 < glb.triangles.len() * 8, "{misses} in {}", glb.triangles.len());
    let (file, _) = parts(&project.read("baked/level/level.glb"));
    assert!(file["accessors"].as_array().unwrap().iter().all(|at| at["componentType"] != 5125));
}

#[test]
fn a_chunk_records_its_holes() {
    let project = Project::new();
    project.gray("height.png", [33, 33], |x, z| if (x, z) == (9.0, 20.0) { 0.0 } else { 0.5 });
    project.mesh(&json!({"heightmap": {"path": "height.png", "nodata": 0, "voids": "hole"}}));
    let hole =
        parts(&project.read("baked/level/level.glb")).0["nodes"][0]["extras"]["holes"][0].take();
    assert!(hole["min"][0].as_f64() < Some(9.0) && hole["max"][2].as_f64() > Some(20.0), "{hole}");
}
