//! Pixel art, isometric tiles, and what an atlas keeps of them.

use crate::packs::{paint, textured, turned};
use crate::support::{Project, assert_mentions, slabs};
use image::RgbaImage;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// A round tower in a rainbow of colours.
fn tower() -> Project {
    let project = Project::new();
    paint(&project, "t.png", |at| {
        [128.0 + 120.0 * at.x, 128.0 + 120.0 * at.y, 250.0 - 160.0 * at.length(), 255.0]
            .map(|own| own as u8)
    });
    project.write(
        "m.gltf",
        textured(&turned(9, &[[0.0, 0.6], [1.2, 0.6], [1.2, 0.95], [2.0, 0.0]])).to_string(),
    );
    project
}

fn recipe(mut sprites: Value) -> Value {
    sprites["preview"] = false.into();
    json!({"model": "m.gltf", "sprites": sprites})
}

/// Of all the sheets and frames in colour. Alpha must be 0 or 255.
fn colors(project: &Project) -> BTreeSet<[u8; 3]> {
    let paths = project.tree("baked/level/sprites").into_keys();
    let pictures = paths.filter(|path| path.ends_with(".png") && !path.ends_with("_normal.png"));
    let pixels = pictures.flat_map(|path| {
        project
            .picture(&format!("baked/level/sprites/{path}"))
            .into_raw()
            .as_chunks::<4>()
            .0
            .to_vec()
    });
    pixels
        .filter(|own| *own != [0; 4])
        .inspect(|own| assert_eq!(own[3], 255))
        .map(|[r, g, b, _]| [r, g, b])
        .collect()
}

fn frame(project: &Project, ending: &str) -> RgbaImage {
    project.picture(&format!("baked/level/sprites/Angle_045/level{ending}.png"))
}

fn shown(picture: &RgbaImage) -> BTreeMap<[i32; 2], [u8; 4]> {
    picture
        .enumerate_pixels()
        .filter(|own| own.2[3] > 0)
        .map(|(x, y, own)| ([x as i32, y as i32], own.0))
        .collect()
}

fn beside([x, y]: [i32; 2]) -> [[i32; 2]; 4] {
    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
}

#[test]
fn all_frames_share_one_palette_with_their_shadow_and_overlay_at_any_thread_count() {
    let project = tower();
    image::RgbaImage::from_fn(6, 4, |x, y| [40 * x as u8, 0, 0, 80 * y as u8].into())
        .save(project.path("o.png"))
        .unwrap();
    let clips = json!({"spin": {"yaw": 40, "frames": 5}, "dusk": {"sun": {"color": ["#ffffff", "#ff8040"]}, "frames": 2}});
    for (pixel, most) in
        [(json!(true), 32), (json!({"palette": 7, "dither": 0.6, "outline": "#ff00ff"}), 7)]
    {
        project.bake(&recipe(
            json!({"size": 48, "pixel": pixel, "clips": clips, "shadow": true, "overlay": "o.png"}),
        ));
        let found = colors(&project);
        assert!((most / 2..=most).contains(&found.len()), "{found:?}");
        assert_eq!(found.contains(&[255, 0, 255]), most == 7);
    }
    project.succeed(&["bake", "level.bake.json", "-j1", "-o", "one"]);
    assert!(project.differences("baked", "one").is_empty());
}

#[test]
fn a_palette_is_the_same_as_a_list_and_in_each_kind_of_file() {
    let project = tower();
    let given = [[16, 16, 32], [60, 90, 200], [200, 80, 60], [240, 240, 220]];
    let utf16: Vec<u8> = "\u{feff}#101020\r\n3C5AC8\r\n\r\nc8503c\r\nf0f0dc"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    project.write("p.hex", utf16);
    project.write("p.gpl", "GIMP Palette\nName: four\n#\n 16 16 32\tink\n60 90 200\n200 80 60 brick red\n240 240 220\n");
    image::RgbImage::from_fn(8, 2, |x, _| given[x as usize / 2].into())
        .save(project.path("p.png"))
        .unwrap();
    let bake = |palette: Value| recipe(json!({"size": 32, "pixel": {"palette": palette}}));
    let sheets = [
        json!(["#101020", "#3c5ac8", "#c8503c", "#f0f0dc"]),
        "p.hex".into(),
        "p.gpl".into(),
        "p.png".into(),
    ]
    .map(|palette| {
        project.bake(&bake(palette));
        assert!(colors(&project).len() > 2 && colors(&project).is_subset(&given.into()));
        project.read("baked/level/sprites/level.png")
    });
    assert!(sheets.iter().all(|own| *own == sheets[0]));
    project.bake(&bake("p.hex".into()));
    project.write("p.hex", "000000\nffffff\n").bake(&bake("p.hex".into()));
    assert_eq!(colors(&project), [[0; 3], [255; 3]].into());
    project.write("p.hex", "000000\nfffff\n");
    assert_mentions(
        &project.refusal(bake("p.hex".into())),
        &["sprites.pixel.palette", "p.hex", "line 2"],
    );
    assert_mentions(&project.refusal(bake("t.png".into())), &["t.png", "1 to 256"]);
}

#[test]
fn the_outline_is_one_pixel_round_the_subject_in_every_pass_and_no_pixel_strays() {
    let project = tower();
    let bake = |outline: Value| {
        project.bake(&recipe(json!({"pixels_per_meter": 20, "passes": ["depth", "emissive"], "pixel": {"outline": outline}})));
        shown(&frame(&project, ""))
    };
    // The canvas grows by a pixel on each side.
    let plain: BTreeSet<_> = bake(false.into()).into_keys().map(|[x, y]| [x + 1, y + 1]).collect();
    let ring: BTreeSet<_> =
        plain.iter().flat_map(|&at| beside(at)).filter(|at| !plain.contains(at)).collect();
    let inked = bake("#ff00ff".into());
    assert_eq!(
        ring,
        inked.iter().filter(|own| *own.1 == [255, 0, 255, 255]).map(|own| *own.0).collect()
    );
    let outlined = bake(true.into());
    for pass in ["_normal", "_depth", "_emissive"] {
        assert!(shown(&frame(&project, pass)).keys().eq(outlined.keys()), "{pass}");
    }
    assert!(ring.iter().all(|at| outlined[at][..3].iter().all(|&part| part < 100)));
    let is_stray = |&(&[x, y], own): &(&[i32; 2], &[u8; 4])| {
        (0..9).filter(|n| outlined.get(&[x + n % 3 - 1, y + n / 3 - 1]) == Some(own)).count() == 1
    };
    assert_eq!(outlined.iter().filter(is_stray).count(), 0);
}

#[test]
fn light_comes_in_bands_and_what_does_not_change_does_not_shimmer() {
    let project = Project::new();
    paint(&project, "t.png", |_| [200, 120, 60, 255]);
    let ball: Vec<_> = (0..=24)
        .map(|ring| libm::sincosf(ring as f32 * 0.1309))
        .map(|(out, y)| [-y, out.max(0.0)])
        .collect();
    project.write("m.gltf", textured(&turned(48, &ball)).to_string());
    for bands in [1, 2, 4] {
        let clips = json!({"spin": {"yaw": 37, "frames": 8}});
        project.bake(&recipe(json!({"size": 40, "directions": [45], "clips": clips, "pixel": {"bands": bands, "outline": false}})));
        assert_eq!(colors(&project).len(), bands);
    }
    let frames: Vec<_> =
        (0..8).map(|n| shown(&frame(&project, &format!("_spin_{n:04}")))).collect();
    let blinks = frames.windows(3).flat_map(|own| {
        own[1].iter().filter(|(at, color)| {
            own[0]
                .get(*at)
                .is_some_and(|before| before != *color && own[2].get(*at) == Some(before))
        })
    });
    assert!(blinks.count() <= 6);
}

#[test]
fn flat_tiles_cover_their_grid_once_with_or_without_pixel_art() {
    let project = Project::new();
    paint(&project, "t.png", |_| [90, 160, 40, 255]);
    project.write("m.gltf", textured(&turned(4, &[[0.0, 1.5], [0.0, 0.0]])).to_string());
    for (width, pixel, rays) in
        [(64, true, 2), (32, false, 2), (20, true, 3), (128, false, 4), (16, true, 1)]
    {
        project.bake(&recipe(
            json!({"isometric": {"width": width, "size": 3}, "pixel": pixel, "supersample": rays}),
        ));
        let sheet = project.json("baked/level/sprites/level.json");
        let keys = Vec::from_iter(sheet["frames"].as_object().unwrap().keys());
        assert_eq!(
            keys,
            ["Angle_045/level", "Angle_135/level", "Angle_225/level", "Angle_315/level"]
        );
        let tiles = Vec::from_iter(
            keys.iter()
                .map(|key| shown(&project.picture(&format!("baked/level/sprites/{key}.png")))),
        );
        let mut covered = BTreeSet::new();
        for (column, row) in (0..9).map(|n| (n % 3, n / 3)) {
            let tile = &tiles[(column + 2 * row) as usize % 4];
            assert_eq!(tile.len() as i32, width * width / 4, "{width}");
            for ([x, y], color) in tile {
                let at = [x + (column - row) * width / 2, y + (column + row) * width / 4];
                assert!(color[3] == 255 && covered.insert(at), "{width}: {at:?}");
            }
        }
    }
    let refusal = |sprites| project.refusal(recipe(sprites));
    assert_mentions(
        &refusal(json!({"isometric": {"width": 30, "size": 1}})),
        &["isometric.width", "multiple of 4"],
    );
    assert_mentions(
        &refusal(json!({"isometric": {"width": 32, "size": 1}, "pitch": 45})),
        &["sprites.pitch", "isometric"],
    );
}

#[test]
fn an_atlas_keeps_further_passes_and_the_scale_or_says_that_it_differs() {
    let project = Project::new();
    let bake = |name: &str, side: f32, sprites: Value| {
        project.write("m.gltf", slabs(&[("it", [0.0; 3], [side; 3])]).to_string());
        let mut recipe = recipe(sprites);
        (recipe["name"], recipe["sprites"]["directions"]) = (name.into(), 1.into());
        project.bake(&recipe);
    };
    let atlas = || String::from_utf8(project.run(&["atlas", "baked", "-o", "all"]).stderr).unwrap();
    bake("small", 1.0, json!({"pixels_per_meter": 8, "passes": ["depth"], "mask": ["it"]}));
    bake("large", 3.0, json!({"pixels_per_meter": 8, "passes": ["depth"]}));
    assert!(!atlas().contains("warning"));
    let sheet = project.json("all.json");
    assert_eq!(sheet["meta"]["pixels_per_meter"], 8.0);
    assert_eq!(sheet["meta"]["passes"], json!({"depth": "all_depth.png", "mask": "all_mask.png"}));
    for (name, mask) in [("small", [255; 4]), ("large", [0; 4])] {
        // Metres towards the camera, and the mask, in the middle of its frame.
        let middle = |stem: &str| {
            let sheet = project.json(&format!("{stem}.json"));
            let area = &sheet["frames"][format!("Angle_000/{name}")]["frame"];
            let [x, y] = [["x", "w"], ["y", "h"]].map(|[at, side]| {
                (area[at].as_u64().unwrap() + area[side].as_u64().unwrap() / 2) as u32
            });
            let depth = image::open(project.path(&format!("{stem}_depth.png")))
                .unwrap()
                .into_luma16()[(x, y)][0];
            (
                (f64::from(depth) / 32_767.5 - 1.0)
                    * sheet["meta"]["depth_range"][1].as_f64().unwrap(),
                (x, y),
            )
        };
        let [own, packed] = [&format!("baked/{name}/sprites/{name}"), "all"].map(middle);
        assert!(own.0 > 0.3 && (own.0 - packed.0).abs() < 1e-3, "{own:?} {packed:?}");
        assert_eq!(project.picture("all_mask.png")[packed.1].0, mask);
    }
    bake("large", 3.0, json!({"pixels_per_meter": 4}));
    assert_mentions(&atlas(), &["warning", "differ in scale", "large", "small"]);
    let sheet = project.json("all.json");
    assert!(
        sheet["meta"]["pixels_per_meter"].is_null()
            && sheet["frames"]["Angle_000/large"]["pixels_per_meter"] == 4.0
    );
}
