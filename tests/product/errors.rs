//! Bad input is refused with its file, place and remedy.

use crate::support::{Project, assert_mentions, hills};

#[test]
fn bad_recipes_name_the_place_and_leave_earlier_output_alone() {
    let project = Project::new();
    project.gray("h.png", [33, 33], hills);
    project.write("cut.png", &project.read("h.png")[..200]).write("text.png", "not a picture");
    project.write("caves.json", "[\n  {\"subtract\": {\"sphere\": {\"radius\": -5}}}\n]");
    project.bake(&serde_json::json!({"heightmap": "h.png", "sprites": false}));
    let before = project.tree("baked");
    let cases: &[(&str, &[&str])] = &[
        (r#"{"heightmap": "gone.png"}"#, &["level.bake.json:1:15", "gone.png", "does not exist"]),
        (r#"{"heightmap": "cut.png"}"#, &["cut.png", "export it again"]),
        (r#"{"heightmap": "h.png", "snow": "text.png"}"#, &["1:32", "text.png"]),
        (r#"{"heightmap": "."}"#, &["not a plain file"]),
        (
            r#"{"heightmap": {"path": "h.png", "pixelsize": 2}}"#,
            &["1:33: heightmap.pixelsize", "`pixel_size`"],
        ),
        (r#"{"heightmap": {"range": [0, 1]}}"#, &["heightmap needs the path"]),
        (r#"{"heightmap": {"path": "h.png", "range": [0, 1, 2]}}"#, &["heightmap.range", "has 3"]),
        (r#"{"heightmap": {"path": "h.png", "range": [0, NaN]}}"#, &["1:46", "finite"]),
        (r#"{"heightmap": {"path": "h.png", "range": [0, 1e999]}}"#, &["1:46", "finite"]),
        (
            r#"{"heightmap": {"path": "h.png", "range": [0, 1e8]}}"#,
            &["heightmap.range", "mesh.cell_size"],
        ),
        (
            r#"{"heightmap": "h.png", "volume": "caves.json"}"#,
            &["caves.json:2:38: volume[0].subtract.sphere.radius must be above 0, but is -5"],
        ),
        (
            r#"{"heightmap": "h.png", "mesh": {"cell_size": 0.0001}}"#,
            &["320001 x 320001", "set mesh.cell_size"],
        ),
        (
            r#"{"heightmap": "h.png", "mesh": {"closed": "yes"}}"#,
            &["mesh.closed must be true or false"],
        ),
        (r#"{"heightmap": "h.png", "snow": {"tops": "roof"}}"#, &["`volume`, `heightmap`"]),
        (r#"{"heightmap": "h.png", "name": "../up"}"#, &["name cannot hold '/'"]),
        (r#"{"heightmap": "h.png", "heightmap": "h.png"}"#, &["1:24", "twice"]),
        (r#"{"heightmap": "h.png" "seed": 1}"#, &["1:23", "expected `,`"]),
        (r#"{"version": 2, "novelty": 1}"#, &["version is 2", "upgrade"]),
        (r#"{"volume": [{"at": [0, 0, 0]}]}"#, &["volume[0] must have exactly one of"]),
        (r#"{"volume": [{"add": {"spere": {"radius": 1}}}]}"#, &["`sphere`"]),
        (r#"{"volume": [{"subtract": {"sphere": {"radius": 1}}}]}"#, &["nothing solid"]),
        (
            r#"{"volume": [{"add": {"sphere": {"radius": 9}}}, {"subtract": {"sphere": {"radius": 10}}}]}"#,
            &["no surface"],
        ),
        ("{}", &["nothing to bake"]),
        ("[]", &["must be an object"]),
        ("", &["1:1", "end of the file"]),
        (&"[".repeat(100_000), &["nested"]),
    ];
    for (recipe, parts) in cases {
        assert_mentions(&project.refusal(recipe), parts);
    }
    assert!(project.tree("baked") == before);
}

#[test]
fn bad_options_name_the_option() {
    let project = Project::new();
    project.gray("h.png", [9, 9], hills);
    assert_mentions(
        &project.fail(&["bake", "h.png", "--pixel-size", "-1"]),
        &["--pixel-size: heightmap.pixel_size must be above 0"],
    );
    assert_mentions(
        &project.fail(&["bake", "h.png", "--snow-depth", "NaN"]),
        &["--snow-depth", "must be a number"],
    );
    assert_eq!(project.run(&["bake", "--set", "seed"]).status.code(), Some(2));
}
