use super::survey::*;
use crate::support::{Project, Tiff, assert_mentions};
use serde_json::json;

#[test]
fn a_border_of_zeros_is_void_where_that_is_plain_and_refused_where_it_may_be_a_sea() {
    let project = Project::new();
    let padded = |less: u16| {
        in_utm(Tiff::new(SIDE, |x, y| [if x + y < 12 { 0 } else { stored(x, y) - less }])).bytes()
    };
    let coast = Tiff::new(SIDE, |x, y| [stored(x, y).saturating_sub(1030)]);
    project
        .write("high.tif", padded(0))
        .write("low.tif", padded(970))
        .write("coast.tif", in_utm(coast).bytes());
    assert_heights(&project, "high.tif", |stored| stored, |x, y| x + y < 12);
    assert_mentions(
        &project.refusal(json!({"heightmap": "low.tif"})),
        &["78 zeros", "heightmap.nodata", "false"],
    );
    assert_eq!(warnings(&project, json!({ "heightmap": "coast.tif" })), "");
    for path in ["high.tif", "low.tif"] {
        let corner = |nodata| {
            project.mesh(&json!({"heightmap": {"path": path, "nodata": nodata}})).0.top_at(0.0, 0.0)
        };
        assert!(corner(json!(false)) < 0.2 && corner(json!(0)) > 30.0);
    }
}

#[test]
fn a_snow_mask_is_never_taken_for_metres() {
    let project = Project::new();
    project.write("h.tif", in_utm(plain_tiff()).bytes());
    let recipe = |snow| json!({"heightmap": "h.tif", "snow": snow});
    let deepest = |snow| project.mesh(&recipe(snow)).0.snow.into_iter().fold(0.0, f32::max);
    let mask = |class: u16| {
        project.write("s.tif", in_utm(Tiff::new(SIDE, |x, _| [x / 20 * class])).bytes())
    };
    mask(255);
    assert_eq!(
        [deepest(json!("s.tif")), deepest(json!({"path": "s.tif", "depth": 0.5}))],
        [1.0, 0.5]
    );
    assert_eq!(deepest(json!({"path": "s.tif", "depth": 0.01})), 2.55);
    mask(3);
    assert_mentions(
        &project.refusal(recipe(json!("s.tif"))),
        &["3 m", "snow.classes", "snow.depth"],
    );
    assert_eq!(deepest(json!({"path": "s.tif", "classes": {"3": 0.25}})), 0.25);
    assert_eq!(deepest(json!({"path": "s.tif", "depth": 1})), 3.0);
}

#[test]
fn raw_is_read_in_the_byte_order_and_sign_that_it_shows_unless_a_key_says_otherwise() {
    let project = Project::new();
    let write = |pixel: &dyn Fn(i16) -> [u8; 2]| {
        let values = (0..SIDE * SIDE).map(|at| stored(at % SIDE, at / SIDE) as i16);
        project.write("a.raw", values.flat_map(pixel).collect::<Vec<_>>())
    };
    let found = || inspect(&project, "a.raw")["format"].clone();
    write(&i16::to_be_bytes);
    assert_eq!(found(), "RAW, u16 big-endian");
    let top = |raw| {
        let heightmap = json!({"path": "a.raw", "range": [0, 655.35], "raw": raw, "pixel_size": 9});
        project.mesh(&json!({"heightmap": heightmap, "mesh": {"max_error": 0}})).0.top_at(0.0, 0.0)
    };
    assert!((top(json!({})) - f64::from(stored(0, 0)) / 100.0).abs() < 0.1);
    assert!(
        (top(json!({"endian": "little", "type": "u16"}))
            - f64::from(stored(0, 0).swap_bytes()) / 100.0)
            .abs()
            < 0.1
    );
    write(&|value| (value - 1030).to_le_bytes());
    assert_eq!(found(), "RAW, i16 little-endian");
    write(&|value| (value - 1030).to_be_bytes());
    assert_eq!(found(), "RAW, i16 big-endian");
    write(&|value| [0, (value - 1000) as u8]);
    assert_eq!(found(), "RAW, u16 little-endian");
    // The low byte is only a few times rougher than the high one.
    write(&|value| [(value - 1000) as u8, (4 * (value - 1000)) as u8]);
    assert_mentions(&project.fail(&["inspect", "a.raw"]), &["could be either", "raw.endian"]);
}

#[test]
fn ground_far_steeper_or_wider_than_any_terrain_is_named() {
    let project = Project::new();
    project.write("h.tif", in_utm(plain_tiff()).bytes());
    let of =
        |size: f64| warnings(&project, json!({"heightmap": {"path": "h.tif", "pixel_size": size}}));
    assert_mentions(&of(0.1), &["far steeper", "heightmap.pixel_size"]);
    assert_mentions(&of(1e5), &["3900 km", "far wider", "heightmap.pixel_size"]);
    assert_eq!(of(2.0), "");
}
