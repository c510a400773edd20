use super::survey::*;
use crate::support::{Project, Tiff, assert_mentions};
use serde_json::json;

#[test]
fn a_border_of_zeros_is_named_but_a_coast_is_not() {
    let project = Project::new();
    let padded = Tiff::new(SIDE, |x, y| [if x + y < 12 { 0 } else { stored(x, y) }]);
    let coast = Tiff::new(SIDE, |x, y| [stored(x, y).saturating_sub(1030)]);
    project.write("padded.tif", in_utm(padded).bytes()).write("coast.tif", in_utm(coast).bytes());
    let said = warnings(&project, json!({"heightmap": "padded.tif"}));
    assert_mentions(&said, &["78 zeros", "heightmap.nodata"]);
    let declared = json!({"path": "padded.tif", "nodata": 0, "voids": "fill"});
    for heightmap in [declared, json!("coast.tif")] {
        assert_eq!(warnings(&project, json!({ "heightmap": heightmap })), "");
    }
}

#[test]
fn a_class_mask_taken_for_metres_is_named() {
    let project = Project::new();
    project.write("h.tif", in_utm(plain_tiff()).bytes());
    let of = |snow| warnings(&project, json!({"heightmap": "h.tif", "snow": snow}));
    for class in [3, 255] {
        project.write("s.tif", in_utm(Tiff::new(SIDE, |x, _| [x % 2 * class])).bytes());
        assert_mentions(&of(json!("s.tif")), &[&format!("{class} m"), "snow.classes"]);
    }
    assert_eq!(of(json!({"path": "s.tif", "classes": {"255": 1}})), "");
    assert_eq!(of(json!({"path": "s.tif", "depth": 0.01})), "");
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
