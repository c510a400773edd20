//! Roads that find their own way.

use crate::support::{Project, assert_mentions, hills};
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

fn level(road: Value) -> Value {
    json!({
        "heightmap": { "path": "h.png", "pixel_size": 2, "range": [0, 200] },
        "roads": [road],
        "scatter": { "line": [{ "spline": { "spline": { "road": 0 }, "spacing": 2 } }] },
    })
}

fn length(line: &[DVec3]) -> f64 {
    line.windows(2).map(|ends| ends[0].xz().distance(ends[1].xz())).sum()
}

#[test]
fn a_route_climbs_a_mountain_within_its_grade_by_hairpins_that_can_be_driven() {
    let project = Project::new();
    let heights = project.gray("h.png", [129; 2], |x, z| 0.05 + 0.005 * x + 0.04 * hills(x, z));
    let mut recipe = level(json!({ "points": [[20, 128], [230, 128]], "max_slope": 10 }));
    assert_mentions(&project.refusal(&recipe), &[r#"`"route": true`"#]);
    recipe["roads"][0]["route"] = true.into();
    project.mesh(&recipe);
    let line = project.positions("line");
    let ends = [10, 115].map(|x| 200.0 * heights[64 * 129 + x]);
    assert!((line[0].y - ends[0]).abs() < 0.05 && (line[line.len() - 1].y - ends[1]).abs() < 0.05);
    let grade = libm::tan(10f64.to_radians());
    assert!(line.windows(2).all(|own| (own[1].y - own[0].y).abs() <= 1.01 * grade * length(own)));
    let least = (ends[1] - ends[0]) / grade;
    assert!(length(&line) < 1.6 * least, "{} of {least}", length(&line));
    let turn = |own: &[DVec3]| (own[2] - own[0]).xz().angle_to((own[4] - own[2]).xz()).abs();
    assert!(line.windows(5).all(|own| turn(own) < 4.0 / 5.5), "a bend is tighter than 5.5 m");
}

#[test]
fn on_a_plain_it_is_straight_but_for_what_is_in_its_way() {
    let project = Project::new();
    let pond = DVec2::new(170.0, 128.0);
    project.gray("h.png", [129; 2], |x, z| {
        if (2.0 * DVec2::new(x, z)).distance(pond) < 20.0 { 0.09 } else { 0.1 }
    });
    let mut recipe = level(json!({ "points": [[20, 30], [236, 71]], "route": true }));
    project.mesh(&recipe);
    assert!(length(&project.positions("line")) < 1.002 * libm::hypot(216.0, 41.0));

    recipe["roads"][0]["points"] = json!([[20, 128], [236, 128], [200, 220]]);
    recipe["water"] = json!({ "pond": { "lake": { "at": pond } } });
    recipe["structures"] = json!({ "barn": { "volume": [{ "add": { "box": { "size": [12, 8, 12] } } }], "at": [80, 128] } });
    project.mesh(&recipe);
    let line = project.positions("line");
    let nearest =
        |place: DVec2| line.iter().map(|p| p.xz().distance(place)).fold(f64::MAX, f64::min);
    assert!(
        nearest(pond) > 21.0
            && nearest([80.0, 128.0].into()) > 10.5
            && nearest([236.0, 128.0].into()) < 1.1
    );
    assert!(length(&line) < 400.0, "{}", length(&line));
}

#[test]
fn a_route_that_cannot_exist_is_refused() {
    let project = Project::new();
    // A plateau, with a cliff 180 m high all across the level.
    project.gray("h.png", [49; 2], |x, _| if x < 24.0 { 0.05 } else { 0.95 });
    let recipe = level(json!({ "points": [[10, 48], [86, 48]], "route": true }));
    assert_mentions(
        &project.refusal(recipe),
        &["roads[0].points[0] is at 10.00 m", "roads[0].points[1]", "no `route`", "`max_slope`"],
    );
    let recipe = level(json!({ "points": [[10, 48], [860, 48]], "route": true }));
    assert_mentions(&project.refusal(recipe), &["roads[0].points[1]", "outside the level"]);
}
