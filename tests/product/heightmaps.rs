//! Heightmaps and snow maps of every kind, made here in miniature.

use crate::support::{Project, Tiff, assert_mentions, hills};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::{Value, json};
use std::io::Cursor;
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, colortype::Gray32Float};
use tiff::tags::Tag;

const SIDE: u32 = 24;

fn shade(x: u32, y: u32) -> u8 {
    (hills(x.into(), y.into()) * 255.0) as u8
}

fn shades() -> impl Iterator<Item = u8> {
    (0..SIDE * SIDE).map(|index| shade(index % SIDE, index / SIDE))
}

fn gray() -> DynamicImage {
    GrayImage::from_fn(SIDE, SIDE, |x, y| Luma([shade(x, y)])).into()
}

/// A float GeoTIFF whose north-west corner is at `corner`.
fn geotiff(
    values: &[f32],
    epsg: u16,
    corner: [f64; 2],
    step: f64,
    compression: Compression,
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let side = values.len().isqrt() as u32;
    let mut tiff = TiffEncoder::new(Cursor::new(&mut bytes)).unwrap().with_compression(compression);
    let mut image = tiff.new_image::<Gray32Float>(side, side).unwrap();
    image.rows_per_strip(7).unwrap();
    let tags = image.encoder();
    let key = if epsg == 4326 { 2048 } else { 3072 };
    tags.write_tag(Tag::ModelPixelScaleTag, &[step, step, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner[0], corner[1], 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1, 1, 0, 1, key, 0, 1, epsg][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-77").unwrap();
    image.write_data(values).unwrap();
    bytes
}

fn palette_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, SIDE, SIDE);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette((0..=255u8).rev().flat_map(|gray| [gray; 3]).collect::<Vec<_>>());
    encoder.set_source_gamma(png::ScaledFloat::new(0.45));
    let indices: Vec<u8> = shades().map(|shade| 255 - shade).collect();
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();
    bytes
}

fn warnings(project: &Project, heightmap: Value) -> String {
    project.mesh(&json!({ "heightmap": heightmap })).1["warnings"].to_string()
}

#[test]
fn the_same_heights_give_the_same_mesh_however_they_are_stored() {
    let project = Project::new();
    let pictures: [(&str, DynamicImage); 8] = [
        ("gray.png", gray()),
        ("alpha.png", gray().to_luma_alpha8().into()),
        ("rgb.png", gray().to_rgb8().into()),
        ("rgba.png", gray().to_rgba8().into()),
        ("wide.png", gray().to_luma16().into()),
        ("wide_rgba.png", gray().to_rgba16().into()),
        ("gray.tga", gray()),
        ("rgb.tga", gray().to_rgb8().into()),
    ];
    pictures.iter().for_each(|(name, picture)| picture.save(project.path(name)).unwrap());
    let files = [
        ("palette.png", palette_png()),
        ("misnamed.raw", project.read("gray.png")),
        (
            "tiled.tif",
            Tiff::new(SIDE as u16, |x, y| [u16::from(shade(x.into(), y.into())) * 257]).bytes(),
        ),
        ("bytes.raw", shades().collect()),
        ("words.raw", shades().flat_map(|shade| [shade; 2]).collect()),
        ("words.r16", shades().flat_map(|shade| [shade; 2]).collect()),
    ];
    files.iter().for_each(|(name, bytes)| _ = project.write(name, bytes));
    let mesh = |name: &str| {
        project.mesh(&json!({"heightmap": {"path": name, "range": [0, 9]}})).0.positions
    };
    let expected = mesh("gray.png");
    for name in pictures.iter().map(|file| file.0).chain(files.iter().map(|file| file.0)) {
        assert!(mesh(name) == expected, "{name}");
    }
}

#[test]
fn every_format_bakes_to_its_heights() {
    let project = Project::new();
    let metres: Vec<f32> = shades().map(|shade| 100.0 + f32::from(shade) / 16.0).collect();
    let at = |x: usize, y: usize| metres[y * SIDE as usize + x];
    let encoded = |name: &str, black: f32, steps: f32| {
        let pixel = |x: u32, y: u32| {
            let code = ((at(x as usize, y as usize) - black) * steps).round() as u32;
            Rgb([16, 8, 0].map(|shift| (code >> shift) as u8))
        };
        RgbImage::from_fn(SIDE, SIDE, pixel).save(project.path(name)).unwrap();
    };
    encoded("mapbox.png", -10_000.0, 10.0);
    encoded("mapzen.png", -32_768.0, 256.0);
    let text: String = metres.iter().map(|height| format!("{height} ")).collect();
    let northward = metres.chunks(SIDE as usize).rev().flatten();
    project
        .write("a.asc", format!("NCOLS 24\r\nNROWS 24\r\nCELLSIZE 1\r\n{text}"))
        .write("lzw.tif", geotiff(&metres, 32_632, [0.0; 2], 1.0, Compression::Lzw))
        .write(
            "zip.tif",
            geotiff(&metres, 32_632, [0.0; 2], 1.0, Compression::Deflate(DeflateLevel::Fast)),
        )
        .write("a.raw", metres.iter().flat_map(|height| height.to_le_bytes()).collect::<Vec<_>>())
        .write("up.r32", northward.flat_map(|height| height.to_be_bytes()).collect::<Vec<_>>());
    let half = |x, y| exr::prelude::f16::from_f32(at(x, y));
    exr::prelude::write_rgb_file(project.path("f.exr"), 24, 24, |x, y| (at(x, y), 0f32, 0f32))
        .unwrap();
    exr::prelude::write_rgb_file(project.path("h.exr"), 24, 24, |x, y| {
        (half(x, y), half(x, y), half(x, y))
    })
    .unwrap();
    gray().to_rgb8().save(project.path("a.jpg")).unwrap();
    let plain =
        ["a.asc", "lzw.tif", "zip.tif", "a.raw", "f.exr", "h.exr"].map(|name| (json!(name), 0.02));
    let keyed = [
        (json!({"path": "mapbox.png", "encoding": "terrain-rgb"}), 0.07),
        (json!({"path": "mapzen.png", "encoding": "terrarium"}), 0.02),
        (json!({"path": "up.r32", "raw": {"endian": "big"}, "flip_y": true}), 0.02),
        (json!({"path": "a.jpg", "range": [100, 115.9375]}), 0.4),
    ];
    for (heightmap, tolerance) in plain.into_iter().chain(keyed) {
        let (glb, _) = project.mesh(&json!({"heightmap": heightmap, "mesh": {"max_error": 0}}));
        for (top, &height) in glb.tops([SIDE; 2], 1.0).iter().zip(&metres) {
            assert!(
                (top - f64::from(height)).abs() < tolerance,
                "{heightmap}: {top}, not {height}"
            );
        }
    }
    assert_mentions(
        &project.refusal(json!({"heightmap": "mapzen.png"})),
        &["coloured", "`channel`", "`encoding`"],
    );
    assert_mentions(
        &project.succeed(&["inspect", "mapzen.png"]),
        &["24 x 24", r#""encoding": "terrarium""#],
    );
    assert_mentions(&project.succeed(&["inspect", "mapbox.png"]), &["terrain-rgb"]);
}

#[test]
fn base_exaggeration_and_origin_place_the_ground() {
    let project = Project::new();
    project.write("a.asc", "ncols 3\nnrows 2\ncellsize 4\n50 51 52\n50 51 52");
    let heightmap = json!({"path": "a.asc", "base": "min", "exaggerate": 3, "origin": "center"});
    let bounds = &project.mesh(&json!({ "heightmap": heightmap })).1["bounds"];
    for (corner, expected) in [("min", [-4.0, 0.0, -2.0]), ("max", [4.0, 6.0, 2.0])] {
        assert!(
            (0..3)
                .all(|axis| (bounds[corner][axis].as_f64().unwrap() - expected[axis]).abs() < 0.1),
            "{bounds}"
        );
    }
}

#[test]
fn degrees_become_metres_and_voids_follow_the_recipe() {
    let project = Project::new();
    let mut metres = [500.0; 64];
    metres[10] = -77.0;
    metres[20] = f32::NAN;
    metres[30] = -32_768.0;
    project.write("a.tif", geotiff(&metres, 4326, [7.0, 60.004], 0.001, Compression::Lzw));
    let found: Value =
        serde_json::from_str(&project.succeed(&["inspect", "a.tif", "--stats=json"])).unwrap();
    let found = &found["heightmaps"][0];
    assert_eq!((&found["voids"], &found["range"]), (&json!(3), &json!([500.0, 500.0])));
    for (axis, size) in [55.8, 111.412].into_iter().enumerate() {
        assert!((found["pixel_size"][axis].as_f64().unwrap() - size).abs() < 0.001);
    }
    assert_mentions(
        &warnings(&project, json!("a.tif")),
        &["3 voids", "(2, 1)", "-32768", "nearly flat"],
    );
    assert_mentions(
        &project.refusal(json!({"heightmap": {"path": "a.tif", "voids": "error"}})),
        &["3 voids"],
    );
}

#[test]
fn defects_are_named_and_clean_maps_are_left_in_peace() {
    let project = Project::new();
    let of = |name: &str| warnings(&project, json!({"path": name, "range": [0, 25.5]}));
    let clean = project.gray("clean.png", [SIDE; 2], hills);
    assert_eq!(of("clean.png"), "[]");
    project.gray("spike.png", [SIDE; 2], |x, z| {
        if (x, z) == (5.0, 9.0) { 1.0 } else { hills(x, z) / 2.0 }
    });
    assert_mentions(&of("spike.png"), &["1 lone spike", "(5, 9)"]);
    let swapped = clean.iter().flat_map(|value| ((value * 65_535.0) as u16).to_be_bytes());
    project.write("big.r16", swapped.collect::<Vec<_>>());
    assert_eq!(of("big.r16"), "[]");
    gray().save(project.path("coarse.png")).unwrap();
    assert_mentions(&of("coarse.png"), &["8-bit", "0.100 m", "smooth"]);
    assert_eq!(
        warnings(&project, json!({"path": "coarse.png", "range": [0, 25.5], "smooth": true})),
        "[]"
    );
}

#[test]
fn snow_comes_from_masks_classes_and_georeferenced_files() {
    let project = Project::new();
    let placed =
        |values: &[f32], epsg, west| geotiff(values, epsg, [west, 900.0], 1.0, Compression::Lzw);
    project.write("h.tif", placed(&[10.3; 24 * 24], 32_632, 500.0));
    project.write("east.tif", placed(&[0.8; 30 * 30], 32_632, 512.0));
    project.write("other.tif", placed(&[0.8; 4], 32_633, 512.0));
    let mask =
        RgbaImage::from_fn(SIDE, SIDE, |x, _| Rgba([255, 255, 255, if x < 12 { 0 } else { 255 }]));
    mask.save(project.path("mask.png")).unwrap();
    let classes = RgbImage::from_fn(SIDE, SIDE, |x, _| Rgb([7, if x < 12 { 250 } else { 100 }, 0]));
    classes.save(project.path("classes.png")).unwrap();
    for snow in [
        json!("east.tif"),
        json!({"path": "mask.png", "depth": 0.8}),
        json!({"path": "classes.png", "channel": "g", "classes": {"100": 0.8}}),
    ] {
        let (glb, _) =
            project.mesh(&json!({"heightmap": "h.tif", "snow": snow, "mesh": {"max_error": 0}}));
        for (index, top) in glb.tops([SIDE; 2], 1.0).iter().enumerate() {
            let expected = if index % 24 < 12 { 10.3 } else { 11.1 };
            assert!((top - expected).abs() < 0.02, "{snow}: {top} at {index}");
        }
    }
    let refusal = project.refusal(json!({"heightmap": "h.tif", "snow": "other.tif"}));
    assert_mentions(&refusal, &["EPSG:32633", "gdalwarp -t_srs EPSG:32632"]);
}

#[test]
fn headers_that_claim_too_much_are_refused() {
    let project = Project::new();
    let png = |side| {
        let mut bytes = Vec::new();
        drop(png::Encoder::new(&mut bytes, side, side).write_header().unwrap());
        bytes
    };
    let tga = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 8, 0, 0];
    let cases: [(&str, &[u8], &str); 5] = [
        ("huge.png", &png(100_000), "limit is 16385"),
        ("hollow.png", &png(16_000), "too short"),
        ("hollow.tga", &tga, "too short"),
        ("hollow.asc", b"ncols 16000 nrows 16000 cellsize 1 5 5", "too short"),
        ("odd.r16", &[0; 1000], "set `raw`"),
    ];
    for (name, bytes, cause) in cases {
        assert_mentions(&project.write(name, bytes).fail(&["bake", name]), &[name, cause]);
    }
}
