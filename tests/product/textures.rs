//! Textures, the colormap and the maps.

use crate::support::{Project, assert_mentions, hills};
use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use serde_json::{Value, json};

/// A point of a textured triangle, as a shader meets it.
struct Fragment {
    position: Vec3,
    color: Vec3,
    normal: Vec3,
    /// Red and green of the occlusion texture.
    surface: Vec2,
}

fn sample(picture: &RgbaImage, uv: Vec2) -> Vec3 {
    let size = Vec2::new(picture.width() as f32, picture.height() as f32);
    let at = (uv * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
    let [red, green, blue, _] =
        image::imageops::interpolate_bilinear(picture, at.x, at.y).unwrap().0;
    Vec3::new(red.into(), green.into(), blue.into()) / 255.0
}

/// The middle of each textured triangle.
fn fragments(bytes: &[u8]) -> Vec<Fragment> {
    let file = gltf::Gltf::from_slice(bytes).unwrap();
    let blob = file.blob.as_deref().unwrap();
    let decode = |image: gltf::Image| {
        let gltf::image::Source::View { view, .. } = image.source() else { panic!("not embedded") };
        image::load_from_memory(&blob[view.offset()..][..view.length()]).unwrap().into_rgba8()
    };
    let pictures: Vec<_> = file.images().map(decode).collect();
    assert!(pictures.iter().all(|picture| picture.width().max(picture.height()) <= 4096));
    let mut fragments = Vec::new();
    for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
        let material = primitive.material();
        let reader = primitive.reader(|_| Some(blob));
        let Some(color) = material.pbr_metallic_roughness().base_color_texture() else { continue };
        assert!(reader.read_colors(0).is_none());
        let [color, relief, surface] = [
            color.texture(),
            material.normal_texture().unwrap().texture(),
            material.occlusion_texture().unwrap().texture(),
        ]
        .map(|texture| &pictures[texture.source().index()]);
        let positions: Vec<_> =
            reader.read_positions().unwrap().map(|p| Vec3::from(p).extend(0.0)).collect();
        let normals: Vec<_> =
            reader.read_normals().unwrap().map(|n| Vec3::from(n).extend(0.0)).collect();
        let tangents: Vec<_> = reader.read_tangents().unwrap().map(Vec4::from).collect();
        let uvs = reader.read_tex_coords(0).unwrap().into_f32();
        let uvs: Vec<_> = uvs.map(|[u, v]| Vec4::new(u, v, 0.0, 0.0)).collect();
        for corners in reader.read_indices().unwrap().into_u32().collect::<Vec<_>>().chunks(3) {
            let mean = |all: &[Vec4]| corners.iter().map(|&n| all[n as usize]).sum::<Vec4>() / 3.0;
            let uv = mean(&uvs).truncate().truncate();
            let normal = mean(&normals).truncate().normalize();
            let tangent = mean(&tangents).truncate().normalize();
            let sign = mean(&tangents).w;
            let bent = sample(relief, uv) * 2.0 - 1.0;
            fragments.push(Fragment {
                position: mean(&positions).truncate(),
                color: sample(color, uv),
                normal: (tangent * bent.x
                    + normal.cross(tangent) * sign * bent.y
                    + normal * bent.z)
                    .normalize(),
                surface: sample(surface, uv).truncate(),
            });
        }
    }
    assert!(!fragments.is_empty());
    fragments
}

fn level(project: &Project, size: [u32; 2], height: impl Fn(f64, f64) -> f64) -> Value {
    project.gray("height.png", size, height);
    json!({"heightmap": {"path": "height.png", "range": [0, 20]}, "mesh": {"chunk_cells": 32}, "sprites": false})
}

#[test]
fn every_detail_level_shades_as_the_full_surface() {
    let project = Project::new();
    let mut recipe = level(&project, [97, 81], hills);
    recipe["mesh"] = json!({"chunk_cells": 32, "max_error": 0.2, "lods": 3});
    project.bake(&recipe);
    for file in ["level", "level_lod1", "level_lod2"] {
        let fragments = fragments(&project.read(&format!("baked/level/{file}.glb")));
        let error = |fragment: &Fragment| {
            let x = f64::from(fragment.position.x);
            let z = f64::from(fragment.position.z);
            let rise = |dx, dz| (20.0 * (hills(x + dx, z + dz) - hills(x - dx, z - dz))) as f32;
            fragment.normal.distance(Vec3::new(-rise(0.5, 0.0), 1.0, -rise(0.0, 0.5)).normalize())
        };
        let mean = fragments.iter().map(error).sum::<f32>() / fragments.len() as f32;
        assert!(mean < 0.02, "{file} is off by {mean} radians");
    }
}

#[test]
fn a_colormap_lands_in_place_across_tiles_and_under_snow() {
    let project = Project::new();
    let mut recipe = level(&project, [129, 9], hills);
    let pixel = |x: u32, y: u32| image::Rgb([(x * 2) as u8, (y * 60) as u8, 40]);
    image::RgbImage::from_fn(65, 3, pixel).save(project.path("paint.png")).unwrap();
    recipe["heightmap"]["colormap"] = "paint.png".into();
    recipe["mesh"]["textures"] = json!({"size": 5000});
    project.bake(&recipe);
    for Fragment { position, color, .. } in fragments(&project.read("baked/level/level.glb")) {
        assert!((color.x * 255.0 - position.x).abs() < 2.0, "{color} at {position}");
    }
    assert_eq!(project.picture("baked/level/maps/level.png")[(100, 4)].0, [100, 60, 40, 255]);
    recipe["snow"] = json!({"depth": 1});
    project.bake(&recipe);
    assert_eq!(project.picture("baked/level/maps/level.png")[(100, 4)].0, [0xf0, 0xf3, 0xf7, 255]);

    recipe["mesh"]["textures"] = json!({"size": 30_000});
    assert_mentions(&project.refusal(&recipe), &["mesh.textures.size", "4096", "chunk_cells"]);
    recipe["heightmap"]["colormap"] = "absent.png".into();
    assert_mentions(&project.refusal(&recipe), &["heightmap.colormap", "absent.png"]);
}

#[test]
fn snow_keeps_its_own_roughness_and_stays_off_sheltered_ground() {
    let project = Project::new();
    let mut recipe = level(&project, [65, 65], |_, _| 0.5);
    recipe["snow"] = json!({"depth": 0.5});
    recipe["materials"] = json!({"snow": {"roughness": 0.4}});
    recipe["volume"] = json!([{"add": {"box": {"size": [20, 3, 20]}}, "at": [32, 18, 32]}]);
    project.bake(&recipe);
    let fragments = fragments(&project.read("baked/level/level.glb"));
    let from_middle =
        |at: &Fragment| (at.position.x - 32.0).abs().max((at.position.z - 32.0).abs());
    assert!(fragments.iter().all(|at| from_middle(at) > 9.0));
    for fragment in fragments.iter().filter(|at| from_middle(at) > 16.0) {
        assert!((fragment.surface.y - 0.4).abs() < 0.01 && fragment.color.min_element() > 0.9);
    }
}

#[test]
fn maps_show_snow_and_the_shade_of_a_wall_within_32_cells() {
    let project = Project::new();
    let mut recipe = level(&project, [129, 65], |x, _| f64::from(x >= 70.0));
    project.gray("snow.png", [129, 65], |_, z| f64::from(z < 20.0));
    recipe["snow"] = json!({"path": "snow.png", "depth": 0.2});
    project.bake(&recipe);
    let [snow, sky] =
        ["snow", "ao"].map(|map| project.picture(&format!("baked/level/maps/level_{map}.png")));
    assert_eq!((snow[(9, 9)][0], snow[(9, 40)][0]), (255, 0));
    let [far, reached, near] = [37, 38, 67].map(|x| sky[(x, 50)][0]);
    assert!(far == 255 && reached < 255 && near < 170, "{far} {reached} {near}");
}

#[test]
fn small_maps_are_filtered_and_regions_are_crops_of_the_whole() {
    let project = Project::new();
    let mut recipe = level(&project, [129, 129], hills);
    project.gray("snow.png", [129, 129], |x, _| x % 2.0);
    recipe["snow"] = json!({"path": "snow.png", "depth": 0.5});
    recipe["maps"] = json!({"size": 33});
    let maps =
        ["", "_normal", "_snow", "_ao"].map(|kind| format!("baked/level/maps/level{kind}.png"));
    project.bake(&recipe);
    let whole = maps.each_ref().map(|path| project.picture(path));
    assert!((100..156).contains(&whole[2][(9, 9)][0]));
    recipe["mesh"]["region"] = json!([32, 64, 96, 96]);
    project.bake(&recipe);
    for (path, whole) in maps.iter().zip(&whole) {
        let crop = image::imageops::crop_imm(whole, 8, 16, 17, 9).to_image();
        assert!(project.picture(path) == crop, "{path}");
    }
}
