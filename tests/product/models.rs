//! Sprites of glTF models.

use crate::support::{Project, assert_mentions, ball_model};
use base64::Engine;
use glam::{Vec2, Vec3};
use image::RgbaImage;
use serde_json::{Value, json};

fn draw(project: &Project, model: &Value, sprites: Value) -> RgbaImage {
    let mut keys = json!({"directions": 1, "pitch": 0, "lighting": "flat", "pixels_per_meter": 16});
    keys.as_object_mut().unwrap().extend(sprites.as_object().unwrap().clone());
    project.write("m.gltf", model.to_string()).bake(&json!({"model": "m.gltf", "sprites": keys}));
    project.picture("baked/level/sprites/Angle_000/level.png")
}

/// Adds an accessor of floats to a model, and returns its index.
fn floats(model: &mut Value, shape: &str, count: usize, values: &[f32]) -> usize {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(&bytes)
    );
    let index = model["accessors"].as_array().unwrap().len();
    let mut push = |list: &str, item: Value| model[list].as_array_mut().unwrap().push(item);
    push("buffers", json!({"byteLength": bytes.len(), "uri": uri}));
    push("bufferViews", json!({"buffer": index, "byteLength": bytes.len()}));
    push(
        "accessors",
        json!({"bufferView": index, "componentType": 5126, "count": count, "type": shape}),
    );
    index
}

/// An upright card, 2 m square, as a strip with no indices or normals.
fn card() -> Value {
    let primitive =
        json!({"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0});
    let mut model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [primitive]}], "materials": [{}],
        "accessors": [], "bufferViews": [], "buffers": [],
    });
    floats(&mut model, "VEC3", 4, &[-1.0, 2.0, 0.0, -1.0, 0.0, 0.0, 1.0, 2.0, 0.0, 1.0, 0.0, 0.0]);
    floats(&mut model, "VEC2", 4, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0]);
    model
}

#[test]
fn a_white_ball_has_true_normals_and_white_edges() {
    let project = Project::new();
    let mut ball: Value = serde_json::from_str(&ball_model(2.0, |_| true)).unwrap();
    ball["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = 0.into();
    // The pivot lies on a pixel's corner, so this puts the ball's centre on a pixel's centre.
    let color = draw(&project, &ball, json!({"supersample": 4, "pivot": [-0.03125, 0.03125, 0]}));
    assert!(color.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 100);
    assert!(color.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]));

    let normals = project.picture("baked/level/sprites/Angle_000/level_normal.png");
    let pivot =
        &project.json("baked/level/sprites/level.json")["frames"]["Angle_000/level"]["pivot"];
    let centre = [("x", color.width()), ("y", color.height())]
        .map(|(axis, side)| (pivot[axis].as_f64().unwrap() * f64::from(side)).round() as u32);
    assert_eq!(normals[(centre[0], centre[1])].0, [128, 128, 255, 255]);
    assert!(normals[(centre[0], centre[1] - 30)][1] > 240);
    for (x, y, pixel) in normals.enumerate_pixels() {
        let at = Vec2::new(x as f32 - centre[0] as f32, centre[1] as f32 - y as f32) / 32.0;
        let stored = Vec3::from_array([0, 1, 2].map(|n| f32::from(pixel[n]) / 127.5 - 1.0));
        assert!(
            at.length() > 0.97
                || stored.angle_between(at.extend((1.0 - at.length_squared()).sqrt()))
                    < 2f32.to_radians(),
            "{at}"
        );
    }
}

#[test]
fn textures_transforms_and_alpha_are_drawn_as_authored() {
    let project = Project::new();
    let mut model = card();
    let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 102], [255; 4]];
    RgbaImage::from_fn(2, 2, |x, y| texels[(y * 2 + x) as usize].into())
        .save(project.path("my skin.png"))
        .unwrap();
    model["images"] = json!([{"uri": "my%20skin.png"}]);
    model["samplers"] = json!([{"magFilter": 9728}]);
    model["textures"] = json!([{"source": 0, "sampler": 0}]);
    let mut quarters = |material: Value, texture: Value| {
        model["materials"][0] = material;
        model["materials"][0]["pbrMetallicRoughness"] = json!({"baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": texture}}});
        let picture = draw(&project, &model, json!({}));
        [(9, 9), (25, 9), (9, 25), (25, 25)].map(|at| picture[at].0)
    };
    assert_eq!(quarters(json!({"alphaMode": "BLEND"}), json!({})), texels);
    assert_eq!(
        quarters(json!({"alphaMode": "MASK"}), json!({"offset": [0.5, 0]})),
        [texels[1], texels[0], texels[3], [0; 4]]
    );
    assert_eq!(
        quarters(json!({}), json!({"rotation": std::f64::consts::FRAC_PI_2})),
        [[0, 0, 255, 255], texels[0], texels[3], texels[1]]
    );
}

#[test]
fn skinned_and_node_animations_move_within_one_canvas() {
    for is_skinned in [false, true] {
        let project = Project::new();
        let mut model = card();
        let times = floats(&mut model, "SCALAR", 2, &[0.0, 2.0]);
        let places = floats(&mut model, "VEC3", 2, &[0.0, 0.0, 0.0, 4.0, 0.0, 0.0]);
        let channel = json!({"sampler": 0, "target": {"node": 1, "path": "translation"}});
        model["animations"] = json!([{"name": "slide", "channels": [channel], "samplers": [{"input": times, "output": places}]}]);
        model["nodes"] = json!([{"mesh": 0}, {"children": [0]}]);
        if is_skinned {
            let joints = floats(&mut model, "VEC4", 4, &[0.0; 16]);
            let weights = floats(&mut model, "VEC4", 4, &[0.25; 16]);
            let attributes = &mut model["meshes"][0]["primitives"][0]["attributes"];
            attributes["JOINTS_0"] = joints.into();
            attributes["WEIGHTS_0"] = weights.into();
            model["nodes"] = json!([{"mesh": 0, "skin": 0}, {}]);
            model["skins"] = json!([{"joints": [1]}]);
        }
        draw(
            &project,
            &model,
            json!({"clips": {"go": {"animation": "slide", "frames": 4, "loop": true}}}),
        );
        let columns = [0, 1, 2, 3].map(|frame| {
            let picture =
                project.picture(&format!("baked/level/sprites/Angle_000/level_go_000{frame}.png"));
            let covered: Vec<u32> =
                (0..picture.width()).filter(|&x| picture[(x, 9)][3] > 0).collect();
            (covered[0], covered.len())
        });
        assert_eq!(columns, [1, 17, 33, 49].map(|first| (first, 32)));
    }
}

#[test]
fn ice_is_see_through_and_a_hold_out_hides_what_is_behind() {
    let project = Project::new();
    let slab = |x: i8, z: i8, material: &str| json!({"add": {"box": {"size": [4, 4, 1]}}, "at": [x, 0, z], "material": material});
    let volume = json!([
        slab(-5, 0, "ice"),
        slab(0, 0, "ice"),
        slab(0, -3, "red"),
        slab(5, 0, "hide"),
        slab(5, -3, "red")
    ]);
    let materials = json!({"red": {"color": "#ff0000"}, "hide": {"kind": "absorbing"}});
    project.bake(&json!({"volume": volume, "materials": materials, "sprites": {"directions": 1, "pitch": 0, "pixels_per_meter": 4}}));
    let picture = project.picture("baked/level/sprites/Angle_000/level.png");
    let [alone, over_red, held_out] = [9, 29, 49].map(|x| picture[(x, 9)].0);
    assert!((40..200).contains(&alone[3]) && alone[2] > alone[0], "{alone:?}");
    assert!(over_red[3] == 255 && over_red[0] > over_red[1] + 20, "{over_red:?}");
    assert_eq!(held_out[3], 0);
}

#[test]
fn models_that_cannot_be_drawn_are_refused_with_the_cause() {
    let project = Project::new();
    let mut model = card();
    let refusal = |model: &Value, sprites: Value| {
        project
            .write("m.gltf", model.to_string())
            .refusal(json!({"model": "m.gltf", "sprites": sprites}))
    };
    assert_mentions(&refusal(&model, json!({"pixels_per_meter": 1e5})), &["pixels"]);
    assert_mentions(&project.fail(&["bake", "level.bake.json", "--dry-run"]), &["pixels"]);
    model["images"] = json!([{"uri": "gone.png"}]);
    model["textures"] = json!([{"source": 0}]);
    model["materials"][0] = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    assert_mentions(&refusal(&model, json!({})), &["m.gltf", "needs gone.png beside it"]);
    model["extensionsRequired"] = json!(["ACME_mesh_compression"]);
    assert_mentions(&refusal(&model, json!({})), &["m.gltf", "ACME_mesh_compression"]);
}

/// The least and greatest X of a model, as `inspect` measures it and as its sprites are framed.
fn extent(project: &Project, model: &Value) -> [f64; 2] {
    draw(project, model, json!({}));
    let baked = project.json("baked/level/manifest.json")["stats"]["bounds"].take();
    let report = project.run(&["inspect", "m.gltf", "--stats=json"]).stdout;
    assert_eq!(serde_json::from_slice::<Value>(&report).unwrap()["levels"][0]["bounds"], baked);
    ["min", "max"].map(|end| baked[end][0].as_f64().unwrap())
}

#[test]
fn instances_are_drawn_and_hidden_nodes_are_not() {
    let project = Project::new();
    let mut model = card();
    let places = floats(&mut model, "VEC3", 2, &[0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    let scales = floats(&mut model, "VEC3", 2, &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0]);
    let instancing = json!({"attributes": {"TRANSLATION": places, "SCALE": scales}});
    model["nodes"] = json!([
        {"mesh": 0, "translation": [1, 0, 0], "extensions": {"EXT_mesh_gpu_instancing": instancing}},
        {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "translation": [-20, 0, 0]},
    ]);
    assert_eq!(extent(&project, &model), [0.0, 8.0]);
}

#[test]
fn what_does_not_change_the_picture_is_passed_over() {
    let project = Project::new();
    let mut model = card();
    let plain = draw(&project, &model, json!({}));
    model["extensionsRequired"] =
        json!(["KHR_lights_punctual", "KHR_materials_sheen", "EXT_texture_avif"]);
    model["scenes"] = json!([{"name": "empty"}, {"nodes": [0]}]);
    model["cameras"] = json!([{"type": "perspective", "perspective": {}}]);
    model["nodes"][0]["skin"] = Value::Null;
    model["textures"] = json!([{"extensions": {"EXT_texture_avif": {"source": 0}}}]);
    model["materials"] = json!([{}, {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    assert!(draw(&project, &model, json!({})) == plain);

    model["meshes"][0]["primitives"][0]["material"] = 1.into();
    let refusal = project.write("m.gltf", model.to_string()).refusal(json!({"model": "m.gltf"}));
    assert_mentions(&refusal, &["only as EXT_texture_avif", "PNG, JPEG"]);
}

#[test]
fn specular_glossiness_keeps_its_colour() {
    let mut model = card();
    let keys = json!({"diffuseFactor": [1, 0, 0, 1], "glossinessFactor": 0.8});
    model["materials"][0]["extensions"] = json!({"KHR_materials_pbrSpecularGlossiness": keys});
    assert_eq!(draw(&Project::new(), &model, json!({}))[(16, 16)].0, [255, 0, 0, 255]);
}

#[test]
fn pointers_move_and_hide_nodes_and_only_a_clip_that_would_be_wrong_is_refused() {
    let project = Project::new();
    let mut model = card();
    let times = floats(&mut model, "SCALAR", 2, &[0.0, 1.0]);
    let rise = floats(&mut model, "VEC3", 2, &[0.0, 0.0, 0.0, 0.0, 2.0, 0.0]);
    let fade = floats(&mut model, "SCALAR", 2, &[1.0, 0.0]);
    let animation = |name: &str, pointer: &str, output: usize| {
        let target = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}});
        json!({"name": name, "samplers": [{"input": times, "output": output}], "channels": [{"sampler": 0, "target": target}]})
    };
    model["animations"] = json!([
        animation("rise", "/nodes/0/translation", rise),
        animation("blink", "/nodes/0/extensions/KHR_node_visibility/visible", fade),
        animation("fade", "/materials/0/alphaCutoff", fade),
    ]);
    let clip = |name: &str| json!({"animation": name, "frames": 2, "loop": false});
    draw(&project, &model, json!({"clips": {"rise": clip("rise"), "blink": clip("blink")}}));
    let top = |frame: &str| {
        let picture = project.picture(&format!("baked/level/sprites/Angle_000/level_{frame}.png"));
        picture.enumerate_pixels().find(|(.., pixel)| pixel[3] > 128).map(|(_, y, _)| y)
    };
    assert_eq!(top("rise_0000"), top("rise_0001").map(|y| y + 32));
    assert_eq!([top("blink_0000").is_some(), top("blink_0001").is_some()], [true, false]);
    let refusal =
        project.refusal(json!({"model": "m.gltf", "sprites": {"clips": {"a": clip("fade")}}}));
    assert_mentions(&refusal, &["sprites.clips.a.animation", "/materials/0/alphaCutoff"]);
}

#[test]
fn normal_and_emissive_textures_are_drawn() {
    let project = Project::new();
    let mut model = card();
    // The left half leans right and glows green, and the right half leans up.
    for (name, texels) in [
        ("bumps.png", [[204, 128, 230, 255], [128, 204, 230, 255]]),
        ("glow.png", [[0, 255, 0, 255], [0, 0, 0, 255]]),
    ] {
        RgbaImage::from_fn(2, 1, |x, _| texels[x as usize].into())
            .save(project.path(name))
            .unwrap();
    }
    model["images"] = json!([{"uri": "bumps.png"}, {"uri": "glow.png"}]);
    model["samplers"] = json!([{"magFilter": 9728}]);
    model["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1, "sampler": 0}]);
    model["materials"][0] = json!({
        "pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": {"index": 0},
        "emissiveTexture": {"index": 1}, "emissiveFactor": [1, 1, 1],
    });
    draw(&project, &model, json!({"passes": ["emissive"]}));
    let halves = |pass: &str| {
        let picture = project.picture(&format!("baked/level/sprites/Angle_000/level_{pass}.png"));
        [1, 3].map(|quarter| picture[(picture.width() * quarter / 4, picture.height() / 2)].0)
    };
    assert_eq!(halves("emissive"), [[0, 255, 0, 255], [0, 0, 0, 255]]);
    assert_eq!(halves("normal"), [[204, 128, 230, 255], [128, 204, 230, 255]]);
}
