use super::survey::*;
use crate::support::{Project, assert_mentions};
use serde_json::json;

#[test]
fn ascii_grids_are_read_in_every_spelling() {
    let project = Project::new();
    let size = "ncols 2\nnrows 2\ncellsize 5\n";
    for text in [
        format!("{size}NODATA_value -1\nbyteorder LSBFIRST\n-1 2\n3 4\n"),
        format!("{size}NODATA_value null\nnull 2\n3 4\n"),
        format!("{size}null 2\n3 4\n"),
        format!("{size}nodata NA\nNA 2\n3 4\n"),
        format!("{size}NODATA_value nan\n-nan 2\n3 4\n"),
        format!("{size}xllcentre 1\n-1.#IND 2,0\n3 4\n"),
        "north: 10\nsouth: 0\neast: 10\nwest: 0\nrows: 2\ncols: 2\nnull: *\n* 2\n3 4\n".into(),
    ] {
        let found = inspect(project.write("a.asc", &text), "a.asc");
        let read = ["range", "pixel_size", "voids", "warnings"].map(|key| &found[key]);
        assert_eq!(json!(read), json!([[2.0, 4.0], [5.0, 5.0], 1, []]), "{text}");
    }
    let found = inspect(project.write("a.asc", format!("{size}zunits feet\n1 2\n3 4")), "a.asc");
    assert_mentions(&found["warnings"].to_string(), &["`zunits`"]);
}

#[test]
fn an_srtm_tile_is_placed_by_its_name() {
    let project = Project::new();
    let height = |index: i32| if index == 7 { i16::MIN } else { (index / 1201 - 40) as i16 };
    let tile: Vec<u8> = (0..1201 * 1201).flat_map(|index| height(index).to_be_bytes()).collect();
    let found = inspect(project.write("tiles/S61W070.hgt", &tile), "tiles/S61W070.hgt");
    assert_eq!(json!([found["range"], found["voids"]]), json!([[-40.0, 1160.0], 1]));
    assert_near(&found["pixel_size"], [45.796, 92.851], 0.001);
    assert_mentions(&project.succeed(&["bake", "tiles", "--dry-run"]), &["S61W070.glb"]);
    assert_mentions(&project.write("a.hgt", &tile).fail(&["inspect", "a.hgt"]), &["N46E008"]);

    let digest = |path: &str| {
        project.write(path, &tile);
        project.bake(&json!({"heightmap": path, "mesh": false, "maps": false, "sprites": false}));
        project.json("baked/level/manifest.json")["digest"].take()
    };
    assert_ne!(digest("N10E000.hgt"), digest("N50E000.hgt"));
}
