//! Snow on the models of a pack: what stays bare, what joins, and what alpha cuts out.

use crate::support::{Project, assert_mentions, slabs};
use crate::winter::{Faces, nodes, top};
use base64::Engine;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

const MESH: &str = "baked/level/level.glb";

/// One node, `thing`, of loose triangles. Its material has `t.png`, which is laid over the square from -1 to 1.
pub fn textured(faces: &[[Vec3; 3]]) -> Value {
    let positions = faces.as_flattened();
    let uvs: Vec<_> = positions.iter().map(|p| p.xz() * 0.5 + 0.5).collect();
    let bytes: Vec<u8> = [bytemuck::cast_slice(positions), bytemuck::cast_slice(&uvs)].concat();
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| positions.iter().copied().reduce(pick));
    let count = positions.len();
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "thing", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "t.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3", "min": min, "max": max},
            {"bufferView": 1, "componentType": 5126, "count": count, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 12 * count}, {"buffer": 0, "byteOffset": 12 * count, "byteLength": 8 * count}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}")}],
    })
}

/// A solid of so many sides round Y, through rings that each have a height and a distance to their sides.
pub fn turned(sides: u8, rings: &[[f32; 2]]) -> Faces {
    let step = std::f32::consts::TAU / f32::from(sides);
    let corner = |side: u8, [y, out]: [f32; 2]| {
        Quat::from_rotation_y(step * (f32::from(side % sides) + 0.5))
            * Vec3::new(out / libm::cosf(step / 2.0), y, 0.0)
    };
    let quads = rings.windows(2).flat_map(|pair| {
        (0..sides).map(|side| {
            [
                corner(side, pair[0]),
                corner(side + 1, pair[0]),
                corner(side + 1, pair[1]),
                corner(side, pair[1]),
            ]
        })
    });
    quads
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .filter(|[a, b, c]| a != b && b != c && a != c)
        .collect()
}

fn square() -> Faces {
    turned(4, &[[0.0, 1.0], [0.0, 0.0]])
}

/// `t.png`, by the place in that square.
pub fn paint(project: &Project, name: &str, color: impl Fn(Vec2) -> [u8; 4]) {
    let pixel =
        |x: u32, y: u32| image::Rgba(color((Vec2::new(x as f32, y as f32) + 0.5) / 64.0 - 1.0));
    project.write(name, "");
    image::ImageBuffer::from_fn(128, 128, pixel).save(project.path(name)).unwrap();
}

fn grey() -> Project {
    let project = Project::new();
    paint(&project, "t.png", |_| [99, 99, 99, 255]);
    project
}

/// Bakes a model, and returns all of its snow and its figures.
fn snow_on(project: &Project, model: &Value, snow: Value) -> (Faces, Value) {
    project.write("m.gltf", model.to_string());
    let stats = project.bake(&json!({"model": {"path": "m.gltf", "snow": snow}, "sprites": false}));
    let found = nodes(&project.read(MESH)).into_iter().filter(|(name, _)| name.ends_with("_snow"));
    (found.flat_map(|(_, faces)| faces).collect(), stats)
}

fn highest(faces: &Faces) -> f32 {
    faces.iter().flatten().map(|p| p.y).fold(f32::MIN, f32::max)
}

fn coverage(stats: &Value) -> f64 {
    stats["snow_coverage"].as_f64().unwrap()
}

#[test]
fn a_card_has_a_film_only_where_it_is_opaque_as_a_model_and_as_a_prop() {
    let project = Project::new();
    paint(&project, "t.png", |at| [20, 120, 30, if at.length() < 0.5 { 255 } else { 0 }]);
    let mut card = textured(&square());
    card["materials"][0]["alphaMode"] = "MASK".into();
    let (snow, stats) = snow_on(&project, &card, 0.08.into());
    let area: f32 = snow.iter().map(|&[a, b, c]| (b - a).cross(c - a).y / 2.0).sum();
    assert!((0.78..1.0).contains(&area), "{area}");
    assert!(
        snow.iter()
            .flatten()
            .all(|p| p.xz().abs().max_element() < 0.55 && (0.001..0.02).contains(&p.y))
    );
    assert!(coverage(&stats) > 0.9, "{stats}");

    project.gray("flat.png", [9, 9], |_, _| 0.0);
    project.write("props.bake.json", json!({
        "heightmap": {"path": "flat.png", "range": [0, 1]}, "snow": {"depth": 0.5}, "maps": false, "sprites": false,
        "scatter": {"leaves": [{"points": [[4, 4]]}, {"spawn": {"models": ["m.gltf"], "snow": true}}]}
    }).to_string());
    project.succeed(&["bake", "props.bake.json"]);
    for path in [MESH, "baked/props/props_props.glb"] {
        let file = gltf::Gltf::from_slice(&project.read(path)).unwrap();
        let film = file.materials().find(|own| own.name() == Some("snow_film")).unwrap();
        assert_eq!(film.alpha_mode(), gltf::material::AlphaMode::Mask);
        let picture =
            film.pbr_metallic_roughness().base_color_texture().unwrap().texture().source();
        let gltf::image::Source::View { view, .. } = picture.source() else {
            panic!("not embedded")
        };
        let picture =
            image::load_from_memory(&file.blob.as_ref().unwrap()[view.offset()..][..view.length()]);
        let mut pairs = picture
            .unwrap()
            .into_rgba8()
            .into_raw()
            .into_iter()
            .zip(project.picture("t.png").into_raw())
            .skip(3)
            .step_by(4);
        assert!(pairs.all(|(film, leaf)| (film >= 128) == (leaf == 255)));
    }

    // Many exporters mark all of a model as blended.
    paint(&project, "t.png", |_| [20, 120, 30, 255]);
    assert!(highest(&snow_on(&project, &card, 0.08.into()).0) > 0.07);
}

#[test]
fn a_proxy_for_collision_is_kept_but_is_neither_drawn_nor_snowed_on() {
    let project = Project::new();
    for proxy in ["crate-colonly", "crate-convcolonly", "UCX_crate_01", "UBX_crate"] {
        let model =
            slabs(&[("crate", [0.0, 0.5, 0.0], [1.0; 3]), (proxy, [0.0, 0.5, 0.0], [2.0; 3])]);
        let (snow, stats) = snow_on(&project, &model, 0.1.into());
        assert!((1.08..1.12).contains(&highest(&snow)), "{proxy}");
        assert_eq!(nodes(&project.read(MESH))[proxy].len(), 12);
        assert_eq!(stats["bounds"]["min"][1], 0.0);
    }
}

#[test]
fn what_a_joint_holds_stays_bare() {
    let mut model = slabs(&[
        ("body", [0.0; 3], [1.0; 3]),
        ("sword", [2.0, 0.0, 0.0], [1.0; 3]),
        ("rock", [4.0, 0.0, 0.0], [1.0; 3]),
    ]);
    model["nodes"].as_array_mut().unwrap().push(json!({"name": "hand", "children": [1]}));
    model["scenes"][0]["nodes"] = json!([0, 2, 3]);
    model["nodes"][0]["skin"] = 0.into();
    model["skins"] = json!([{"joints": [3]}]);
    let (snow, _) = snow_on(&Project::new(), &model, true.into());
    assert!(!snow.is_empty() && snow.iter().flatten().all(|p| p.x > 3.0));
}

#[test]
fn a_steep_roof_sheds_most_of_its_snow_and_a_pine_as_steep_keeps_some() {
    let project = grey();
    let run = libm::tanf(20f32.to_radians());
    let [a, b] = [-1.0, 1.0].map(|z| Vec3::new(0.0, 2.0, z));
    let side = |x: f32| {
        [[a, b, Vec3::new(x, 0.0, 1.0)], [a, Vec3::new(x, 0.0, 1.0), Vec3::new(x, 0.0, -1.0)]]
    };
    let roof = coverage(
        &snow_on(&project, &textured(&[side(2.0 * run), side(-2.0 * run)].concat()), true.into()).1,
    );
    assert!((0.02..0.25).contains(&roof), "{roof}");
    let pine = turned(8, &[[0.0, 1.6 * run], [0.8, 0.8 * run], [0.8, 1.2 * run], [2.0, 0.0]]);
    let pine = coverage(&snow_on(&project, &textured(&pine), true.into()).1);
    assert!((0.2..0.8).contains(&pine), "{pine}");
}

#[test]
fn one_depth_serves_a_castle_and_a_mug_and_a_flat_top_gains_few_triangles() {
    let project = Project::new();
    for (side, depths) in [(5.0, 0.18..0.23), (0.1, 0.01..0.05)] {
        let (snow, stats) =
            snow_on(&project, &slabs(&[("it", [0.0, -side / 2.0, 0.0], [side; 3])]), 0.2.into());
        assert!(
            depths.contains(&highest(&snow)) && snow.len() < 350,
            "{} in {}",
            highest(&snow),
            snow.len()
        );
        assert!(coverage(&stats) > 0.95);
    }
}

#[test]
fn names_colours_and_boxes_stay_bare_and_the_snow_thins_beside_them() {
    let project = Project::new();
    // A road down the middle in a gradient of blues, and a far darker blue of its own in the east.
    let shade = |at: Vec2| (30.0 * at.y) as i32;
    paint(&project, "t.png", |at| match at.x {
        -0.3..0.3 => [40, (140 + shade(at)) as u8, (200 + shade(at)) as u8, 255],
        0.7.. => [10, 50, 80, 255],
        _ => [90, 160, 40, 255],
    });
    let strips = slabs(&[
        ("west", [-0.65, -0.1, 0.0], [0.7, 0.2, 2.0]),
        ("road_a", [0.0, -0.1, 0.0], [0.6, 0.2, 2.0]),
        ("east", [0.65, -0.1, 0.0], [0.7, 0.2, 2.0]),
    ]);
    let painted = textured(&square());
    let inside = json!({"min": [-0.3, -1, -2], "max": [0.3, 1, 2]});
    for (model, bare) in
        [(&strips, json!("road*")), (&painted, json!("#288cc8")), (&painted, inside)]
    {
        let (snow, stats) = snow_on(&project, model, json!({"depth": 0.06, "bare": [bare]}));
        for z in [-0.8, 0.0, 0.8] {
            let depth = |x: f32| top(&snow, Vec2::new(x, z)).unwrap_or(0.0);
            assert!([-0.26, 0.0, 0.26].iter().all(|&x| depth(x) <= 0.0), "{bare} at {z}");
            assert!(
                [-0.6, 0.5, 0.85].iter().all(|&x| (depth(x) - 0.06).abs() < 0.01),
                "{bare} at {z}"
            );
            assert!((0.005..0.052).contains(&depth(0.31)), "{bare} at {z}: {}", depth(0.31));
        }
        assert!((0.66..0.76).contains(&coverage(&stats)), "{stats}");
    }
}

#[test]
fn a_structure_keeps_parts_bare_too() {
    let project = Project::new();
    project.gray("flat.png", [17, 17], |_, _| 0.0);
    project.write(
        "m.gltf",
        slabs(&[("wall", [-1.0, 1.0, 0.0], [2.0; 3]), ("vent", [1.0, 1.0, 0.0], [2.0; 3])])
            .to_string(),
    );
    let block = |x: i32, material: &str| json!({"add": {"box": {"size": [2, 2, 2]}}, "at": [x, 1, 0], "material": material});
    for mut hut in [
        json!({"model": "m.gltf"}),
        json!({"volume": [block(-1, "rock"), block(1, "vent")], "cell_size": 0.25}),
    ] {
        (hut["at"], hut["snow"]) = (json!([8, 8]), json!({"depth": 0.2, "bare": ["vent"]}));
        let recipe = json!({"heightmap": {"path": "flat.png", "range": [0, 1]}, "materials": {"vent": {}}, "structures": {"hut": hut}});
        let (mesh, _) = project.mesh(&recipe);
        let [wall, vent] = [7.0, 9.0].map(|x| mesh.top_at(x, 8.0));
        assert!((wall - 2.2).abs() < 0.04 && (vent - 2.0).abs() < 0.01, "{wall} {vent}");
    }
}

#[test]
fn in_a_batch_a_name_may_be_missing_from_some_models_but_not_from_all() {
    let project = Project::new();
    for name in ["road", "hut"] {
        project
            .write(&format!("pack/{name}.gltf"), slabs(&[(name, [0.0; 3], [1.0; 3])]).to_string());
    }
    // The second run finds them fresh.
    for _ in 0..2 {
        let run = project.run(&[
            "bake",
            "pack",
            "--set=sprites=false",
            r#"--set=model.snow.bare=["road","raod"]"#,
        ]);
        let said = String::from_utf8(run.stderr).unwrap();
        assert!(run.status.success() && !said.contains("\"road\""), "{said}");
        assert_mentions(&said, &["warning", "raod"]);
    }
}

#[test]
fn tiles_meet_at_their_full_depth_in_any_turn() {
    let project = grey();
    let bevelled = |sides| turned(sides, &[[-0.5, 1.0], [-0.05, 1.0], [0.0, 0.95], [0.0, 0.0]]);
    let mound = turned(6, &[[-0.5, 1.0], [0.0, 1.0], [0.0, 0.7], [0.3, 0.3], [0.3, 0.0]]);
    for (sides, faces) in [(4, bevelled(4)), (6, bevelled(6)), (6, mound), (4, square())] {
        for (depth, style) in [(0.04, "smooth"), (0.09, "smooth"), (0.07, "flat")] {
            let (snow, _) = snow_on(
                &project,
                &textured(&faces),
                json!({"depth": depth, "tile": true, "style": style}),
            );
            let half = libm::tanf(std::f32::consts::PI / sides as f32);
            for turn in (0..sides).map(|side| {
                Quat::from_rotation_y(std::f32::consts::TAU * side as f32 / sides as f32)
            }) {
                assert!(snow.iter().flatten().all(|&p| (turn * p).x < 1.0001));
                for (along, out) in
                    (-20..=20).flat_map(|step| [0.9995, 0.97].map(|out| (step as f32 / 20.02, out)))
                {
                    let found = top(&snow, (turn * Vec3::new(out, 0.0, along * half * out)).xz());
                    let most = if out > 0.99 { 0.01 } else { 0.06 };
                    assert!(
                        found.is_some_and(|y| (y / depth - 1.0).abs() < most),
                        "{sides} {style} {depth}: {found:?} at {along} {out}"
                    );
                }
            }
            assert!(faces.len() > 24 || snow.len() < 350, "{}", snow.len());
        }
    }
    // A wall, and a corner that it leads into.
    let wall = ("wall", [0.0, -0.5, 0.0], [2.0, 1.0, 0.4]);
    for model in [slabs(&[wall]), slabs(&[wall, ("wing", [-0.8, -0.5, 1.0], [0.4, 1.0, 1.6])])] {
        let (snow, _) = snow_on(&project, &model, json!({"depth": 0.06, "tile": true}));
        for z in [-0.199, -0.1, 0.0, 0.1] {
            let found = top(&snow, Vec2::new(0.9995, z)).unwrap();
            assert!((found / 0.06 - 1.0).abs() < 0.01, "{found} at {z}");
        }
    }
}

#[test]
fn flat_snow_has_few_facets_and_any_snow_has_the_colour_of_its_material() {
    let project = grey();
    let dome = textured(&turned(12, &[[0.0, 1.0], [0.4, 0.8], [0.6, 0.4], [0.65, 0.0]]));
    let smooth = snow_on(&project, &dome, true.into()).0.len();
    let model = json!({"path": "m.gltf", "snow": {"style": "flat"}});
    let stats = project.bake(
        &json!({"model": model, "materials": {"snow": {"color": "#ff00ff"}}, "sprites": false}),
    );
    assert!(stats["warnings"] == json!([]) && coverage(&stats) > 0.97, "{stats}");
    let file = gltf::Gltf::from_slice(&project.read(MESH)).unwrap();
    let snow = file.meshes().last().unwrap().primitives().next().unwrap();
    assert_eq!(snow.material().pbr_metallic_roughness().base_color_factor(), [1.0, 0.0, 1.0, 1.0]);
    let reader = snow.reader(|_| file.blob.as_deref());
    let normals: Vec<_> = reader.read_normals().unwrap().collect();
    let corners: Vec<_> =
        reader.read_indices().unwrap().into_u32().map(|at| normals[at as usize]).collect();
    assert!(corners.chunks(3).all(|own| own[0] == own[1] && own[1] == own[2]));
    assert!(2 * corners.len() / 3 < smooth, "{} against {smooth}", corners.len() / 3);
}
