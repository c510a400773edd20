//! Perspective pictures, and `inspect --at`.

use crate::support::{Project, assert_mentions};
use serde_json::{Value, json};

/// Snowy ground 20 m high, with a red post on it and a blue room in it.
fn level(project: &Project, views: Value) -> Value {
    project.gray("h.png", [65, 65], |_, _| 1.0);
    json!({
        "heightmap": { "path": "h.png", "range": [0, 20], "origin": [100, -50] },
        "snow": { "depth": 0.5, "surface": "separate" },
        "materials": { "red": { "color": "#ff0000" }, "blue": { "color": "#0000ff" } },
        "volume": [
            { "add": { "box": { "size": [4.2, 30, 4] } }, "at": [132, 30, -42.3], "material": "red" },
            { "subtract": { "box": { "size": [16, 7, 16] } }, "at": [132, 10, -18], "material": "blue" },
        ],
        "mesh": false, "maps": false, "sprites": false,
        "views": views,
    })
}

fn is_red(pixel: &image::Rgba<u8>) -> bool {
    pixel[0] > 100 && pixel[2] < 90
}

#[test]
fn a_view_has_the_perspective_that_its_keys_give() {
    let project = Project::new();
    let view =
        json!({ "eye": [132, -20.3], "target": [132, 22.2, -50], "fov": 90, "size": [160, 100] });
    project.bake(&level(&project, json!({ "it's north": view })));
    let picture = project.picture("baked/level/views/it's north.png");
    assert_eq!(picture.dimensions(), (160, 100));
    // At 20 m, a metre is 2.5 pixels. The eye is 1.7 m over the snow.
    let post: Vec<u32> = (0..160).filter(|&x| is_red(&picture[(x, 30)])).collect();
    let foot = (0..100).rfind(|&y| is_red(&picture[(80, y)])).unwrap();
    assert!(
        post.first() == Some(&75) && post.last() == Some(&84) && foot.abs_diff(53) <= 1,
        "{post:?} {foot}"
    );
    assert!(picture[(20, 5)][2] > picture[(20, 5)][0] + 40 && picture[(20, 90)][0] > 200);

    project.succeed(&["bake", "level.bake.json", "--report", "report.html"]);
    assert_mentions(
        &String::from_utf8(project.read("report.html")).unwrap(),
        &["<figcaption>it&#39;s north"],
    );
    project.bake(&level(&project, json!({})));
    assert!(!project.path("baked/level/views/it's north.png").exists());
}

#[test]
fn a_closed_room_is_dark_until_a_cut_opens_it() {
    let project = Project::new();
    project.bake(&level(&project, json!({
        "inside": { "eye": [132, 9, -18], "target": [140, 9, -18], "size": [16, 16] },
        "plan": { "eye": [132, 60, -18], "target": [132, 0, -18], "size": [64, 64], "cut": 9, "sun": { "elevation": 80 } },
    })));
    assert!(
        project
            .picture("baked/level/views/inside.png")
            .pixels()
            .all(|pixel| pixel[0] == 0 && pixel[2] > 0)
    );
    let plan = project.picture("baked/level/views/plan.png");
    assert!(plan[(32, 32)][2] > 200 && plan[(32, 32)][0] < 30, "{:?}", plan[(32, 32)]);
    assert!(
        plan[(10, 32)].0[..3].iter().all(|channel| (30..100).contains(channel)),
        "{:?}",
        plan[(10, 32)]
    );
}

#[test]
fn an_eye_that_is_buried_or_off_the_level_is_moved_with_a_warning() {
    let project = Project::new();
    let view = |eye: Value| json!({ "eye": eye, "target": [132, 25, -42], "size": [64, 64] });
    let stats = project.bake(&level(
        &project,
        json!({ "a": view(json!([132, 17, 0])), "b": view(json!([132, 40])) }),
    ));
    assert_mentions(
        &stats["warnings"].to_string(),
        &["views.a.eye is inside", "20.50 m", "views.b.eye is outside", "-50 to 14"],
    );
    for name in ["a", "b"] {
        assert!(
            project
                .picture(&format!("baked/level/views/{name}.png"))
                .pixels()
                .any(|pixel| pixel[0].saturating_sub(pixel[2]) > 40),
            "{name}"
        );
    }
}

#[test]
fn views_that_cannot_be_drawn_are_refused() {
    let project = Project::new();
    let good = json!({ "eye": [110, 0], "target": [120, 0] });
    let cases: [(Value, &[&str]); 5] = [
        (json!({ "../a": good }), &["file name"]),
        (json!({ "a": good, "A": good }), &["letter case"]),
        (
            json!({ "a": { "eye": [110, 0], "target": [110, 0] } }),
            &["views.a.target", "where the eye is"],
        ),
        (json!({ "a": { "eye": [110], "target": [110, 0] } }), &["views.a.eye", "[x, z]"]),
        (
            json!({ "a": { "eye": [110, 0], "target": [120, 0], "fov": 180 } }),
            &["views.a.fov", "170"],
        ),
    ];
    for (views, parts) in cases {
        assert_mentions(&project.refusal(level(&project, views)), parts);
    }
}

#[test]
fn inspect_lists_each_surface_at_a_place() {
    let project = Project::new();
    project.write("level.bake.json", level(&project, json!({})).to_string());
    let found =
        project.succeed(&["inspect", "level.bake.json", "--at", "132.2,-18", "--stats=json"]);
    let surfaces = json!([
        { "kind": "floor", "height": 20.0, "material": "ground", "snow": 0.5 },
        { "kind": "ceiling", "height": 13.5, "material": "blue", "snow": 0.0 },
        { "kind": "floor", "height": 6.5, "material": "blue", "snow": 0.0 },
    ]);
    assert_eq!(
        serde_json::from_str::<Value>(&found).unwrap(),
        json!({ "columns": [{ "name": "level", "at": [132.0, -18.0], "surfaces": surfaces }] })
    );
    assert_mentions(
        &project.succeed(&["inspect", "level.bake.json", "--at", "132,-18"]),
        &["20.00 m", "0.50 m of snow"],
    );
    assert_mentions(
        &project.fail(&["inspect", "level.bake.json", "--at", "0,0"]),
        &["outside the level", "100 to 164"],
    );
    assert_mentions(&project.fail(&["inspect", "h.png", "--at", "0,0"]), &["not a recipe"]);
}
