//! A small survey to store in many ways, and checks of how it is read.

use crate::support::{Project, Tiff, hills};
use serde_json::{Value, json};

/// Tiles of 16 do not divide it.
pub const SIDE: u16 = 40;
pub const UTM: [[u16; 2]; 2] = [[1024, 1], [3072, 32_632]];
pub const ESRI_DEGREES: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]"#;

pub fn stored(x: u16, y: u16) -> u16 {
    1000 + (hills(x.into(), y.into()) * 60.0) as u16
}

pub fn plain_tiff() -> Tiff {
    Tiff::new(SIDE, |x, y| [stored(x, y)])
}

pub fn in_utm(tiff: Tiff) -> Tiff {
    tiff.placed([500_000.0, 5_200_000.0], 10.0, &UTM)
}

/// What `inspect` says of a file.
pub fn inspect(project: &Project, name: &str) -> Value {
    let stats = project.succeed(&["inspect", name, "--stats=json"]);
    serde_json::from_str::<Value>(&stats).unwrap()["heightmaps"][0].take()
}

#[track_caller]
pub fn assert_near(found: &Value, expected: [f64; 2], tolerance: f64) {
    let is_near = |end: usize| (found[end].as_f64().unwrap() - expected[end]).abs() <= tolerance;
    assert!(is_near(0) && is_near(1), "{found}, not {expected:?}");
}

/// Holds every pixel of a bake to what `metres` makes of its stored value, and counts the voids.
#[track_caller]
pub fn assert_heights(
    project: &Project,
    name: &str,
    metres: impl Fn(f64) -> f64,
    is_void: impl Fn(u16, u16) -> bool,
) {
    let heightmap = json!({"path": name, "pixel_size": 1});
    let mesh = json!({"max_error": 0, "textures": false});
    let (glb, _) = project.mesh(&json!({"heightmap": heightmap, "mesh": mesh}));
    let mut voids = 0;
    for (index, top) in (0..).zip(glb.tops([SIDE.into(); 2], 1.0)) {
        let x = index % SIDE;
        let y = index / SIDE;
        let expected = metres(stored(x, y).into());
        voids += usize::from(is_void(x, y));
        assert!(is_void(x, y) || (top - expected).abs() < 0.02, "{name}: {top}, not {expected}");
    }
    assert_eq!(inspect(project, name)["voids"], voids, "{name}");
}

/// The warnings of a recipe, which is loaded but not baked.
pub fn warnings(project: &Project, recipe: Value) -> String {
    project.write("level.bake.json", recipe.to_string());
    let output = project.run(&["bake", "-q", "--dry-run", "level.bake.json"]);
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said
}
