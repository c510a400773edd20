//! Sprites, judged from the files that a bake writes.

use image::{GrayImage, Luma, RgbaImage, imageops};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

struct Baked(TempDir);

impl Baked {
    /// A 32 m square, with a snowy pillar in its north-east quarter.
    fn try_new(sprites: Value) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let in_pillar = |x, y| (22..28).contains(&x) && (4..10).contains(&y);
        let pillar = GrayImage::from_fn(33, 33, |x, y| Luma([255 * u8::from(in_pillar(x, y))]));
        pillar.save(folder.path().join("pillar.png"))?;
        let recipe = json!({
            "heightmap": { "path": "pillar.png", "range": [0, 12] },
            "snow": "pillar.png",
            "sprites": sprites,
        });
        let path = folder.path().join("a.bake.json");
        fs::write(&path, recipe.to_string())?;
        snowbake::bake(path, &snowbake::Options::new(folder.path()))?;
        Ok(Self(folder))
    }

    fn new(sprites: Value) -> Self {
        Self::try_new(sprites).unwrap()
    }

    fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join("a").join(path)).ok()
    }

    fn picture(&self, stem: &str) -> RgbaImage {
        image::load_from_memory(&self.bytes(&format!("sprites/{stem}.png")).unwrap())
            .unwrap()
            .into_rgba8()
    }

    fn sheet(&self) -> Value {
        serde_json::from_slice(&self.bytes("sprites/a.json").unwrap()).unwrap()
    }
}

/// The mean place of the white pixels, as fractions of the picture.
fn snow_center(picture: &RgbaImage) -> [f64; 2] {
    let snow: Vec<_> =
        picture.enumerate_pixels().filter(|(_, _, p)| p.0.iter().all(|&v| v > 200)).collect();
    let (x, y) = snow.iter().fold((0, 0), |(x, y), pixel| (x + pixel.0, y + pixel.1));
    [(x, picture.width()), (y, picture.height())]
        .map(|(sum, side)| f64::from(sum) / snow.len() as f64 / f64::from(side))
}

fn area(value: &Value) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|key| value[key].as_u64().unwrap() as u32)
}

#[test]
fn an_asymmetric_map_is_not_mirrored() {
    let baked = Baked::new(json!({ "size": 64, "directions": [0, 90], "pitch": 90 }));
    // From the south, north-east is far and to the right. From the east, it is near and to the right.
    let [x, y] = snow_center(&baked.picture("Angle_000/a"));
    assert!(x > 0.7 && y < 0.3, "{x} {y}");
    let [x, y] = snow_center(&baked.picture("Angle_090/a"));
    assert!(x > 0.7 && y > 0.7, "{x} {y}");
}

#[test]
fn the_sheet_restores_every_loose_frame_and_nothing_is_clipped() {
    let baked = Baked::new(json!({ "size": [80, 64] }));
    let sheet = baked.sheet();
    let frames = sheet["frames"].as_object().unwrap();
    assert_eq!(frames.len(), 8);
    for (key, entry) in frames {
        let ([x, y, width, height], [left, top, ..]) =
            (area(&entry["frame"]), area(&entry["spriteSourceSize"]));
        assert!(left > 0 && top > 0 && left + width < 80 && top + height < 64);
        assert_eq!(entry["anchor"], frames["Angle_000/a"]["pivot"]);
        for (suffix, empty) in [("", [0; 4]), ("_normal", [128, 128, 255, 0])] {
            let page = baked.picture(&format!("a{suffix}"));
            let mut restored = RgbaImage::from_pixel(80, 64, empty.into());
            imageops::replace(
                &mut restored,
                &*imageops::crop_imm(&page, x, y, width, height),
                left.into(),
                top.into(),
            );
            assert!(restored == baked.picture(&format!("{key}{suffix}")), "{key}{suffix}");
        }
    }
}

#[test]
fn the_pivot_is_the_middle_of_the_floor() {
    let baked = Baked::new(json!({ "size": 64, "directions": 1, "pitch": 0 }));
    let entry = &baked.sheet()["frames"]["Angle_000/a"];
    let [_, top, _, height] = area(&entry["spriteSourceSize"]);
    assert_eq!(entry["pivot"], json!({ "x": 0.5, "y": f64::from(top + height) / 64.0 }));
}

#[test]
fn level_ground_tilts_up_the_picture_unless_green_is_down() {
    for (green, stored) in [("up", 238), ("down", 17)] {
        let baked = Baked::new(json!({ "size": 64, "directions": 1, "green": green }));
        let normals = baked.picture("a_normal");
        let ground = normals.get_pixel(10, normals.height() * 2 / 3).0;
        assert_eq!(ground, [128, stored, 191, 255]);
    }
}

#[test]
fn files_can_be_turned_off() {
    let sheet_alone = Baked::new(json!({ "size": 16, "loose": false }));
    assert!(
        sheet_alone.bytes("preview.png").is_some() && sheet_alone.bytes("sprites/a.png").is_some()
    );
    assert!(sheet_alone.bytes("sprites/Angle_000/a.png").is_none());
    let none = Baked::new(json!(false));
    assert!(none.bytes("preview.png").is_none() && none.bytes("sprites/a.png").is_none());
}

#[test]
fn threads_change_no_byte() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Baked::new(json!({ "size": 48, "supersample": 3 })))
    });
    for path in ["preview.png", "sprites/a.png", "sprites/a_normal.png", "sprites/a.json"] {
        assert!(one.bytes(path).unwrap() == three.bytes(path).unwrap(), "{path}");
    }
}

#[test]
fn bad_keys_are_refused_by_name() {
    for (sprites, wanted) in [
        (json!({ "size": [64, 0] }), "sprites.size[1] must be a whole number from 8 to 4094"),
        (json!({ "directions": [] }), "sprites.directions is empty"),
        (
            json!({ "directions": [0, 359.7] }),
            "sprites.directions[1] is 359.7, which would share the name Angle_000",
        ),
        (json!({ "pitch": 91 }), "sprites.pitch must be from -90 to 90"),
        (json!({ "sun": { "elevation": -100 } }), "sprites.sun.elevation must be from -90 to 90"),
        (json!({ "size": 4000, "directions": 360 }), "lower `size` or `directions`"),
    ] {
        let error = format!("{:#}", Baked::try_new(sprites).err().unwrap());
        assert!(error.contains(wanted), "{error}");
    }
}
