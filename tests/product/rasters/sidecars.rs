use super::survey::*;
use crate::support::{Project, assert_mentions};
use serde_json::json;

const WORLD: &str = "10\r\n0\r\n0\r\n-20\r\n500005\r\n5199990\r\n";

#[test]
fn a_projection_file_gives_a_grid_its_units() {
    let project = Project::new();
    let grid = "ncols 2\nnrows 2\nxllcorner 8\nyllcorner 59.9\ncellsize 0.1\n10 20\n30 100\n";
    project.write("a.asc", grid);
    let feet = r#"UNIT["Foot",0.3048]"#;
    let esri = format!(r#"PROJCS["Local",{ESRI_DEGREES},{feet}],VERTCS["Up",{feet}]"#);
    let second = r#"GEOGCRS["WGS 84",CS[ellipsoidal,2],AXIS["lat",north,ANGLEUNIT["degree",0.0174532925199433]],ID["EPSG",4326]]"#;
    for (text, pixel_size, top) in [
        (ESRI_DEGREES, [5580.0, 11_141.23], 100.0),
        (second, [5580.0, 11_141.23], 100.0),
        ("Projection GEOGRAPHIC\nZunits FEET\nUnits DD\nParameters\n", [5580.0, 11_141.23], 30.48),
        (&esri, [0.030_48; 2], 30.48),
    ] {
        let found = inspect(project.write("a.prj", text), "a.asc");
        assert_near(&found["pixel_size"], pixel_size, pixel_size[0] * 1e-5);
        assert_near(&found["range"], [top / 10.0, top], 1e-3);
    }
    let doubts = inspect(project.write("a.prj", ""), "a.asc")["warnings"].to_string();
    assert_mentions(&doubts, &[".prj", "a guess"]);
    let refusal = project.write("a.prj", "GEOGCS[").fail(&["inspect", "a.asc"]);
    assert_mentions(&refusal, &["a.prj", "no coordinate system"]);
}

#[test]
fn a_world_file_places_only_a_raster_that_does_not_place_itself() {
    let project = Project::new();
    for name in ["a.tfw", "b.TFW", "c.tifw", "d.wld"] {
        let raster = format!("{}.tif", &name[..1]);
        project.write(name, WORLD).write(&raster, plain_tiff().bytes());
        assert_near(&inspect(&project, &raster)["pixel_size"], [10.0, 20.0], 0.0);
    }
    assert_heights(&project, "a.tif", |stored| stored, |_, _| false);
    project.write("a.tif", in_utm(plain_tiff()).bytes());
    assert_near(&inspect(&project, "a.tif")["pixel_size"], [10.0; 2], 0.0);
    for (text, fault) in [("10 1 1 -10 0 0", "gdalwarp"), ("10 0 0 -10", "six")] {
        assert_mentions(
            &project.write("d.wld", text).fail(&["inspect", "d.tif"]),
            &["d.wld", fault],
        );
    }
}

#[test]
fn an_aux_file_overrides_the_raster() {
    let project = Project::new();
    let void = stored(0, 0);
    let aux = format!(
        r#"<PAMDataset><GeoTransform>0, 3, 0, 0, 0, -4</GeoTransform><PAMRasterBand band="1">
        <NoDataValue>{void}</NoDataValue><Scale>0.5</Scale></PAMRasterBand></PAMDataset>"#
    );
    project.write("a.tif", in_utm(plain_tiff()).bytes()).write("a.tif.aux.xml", aux);
    assert_heights(&project, "a.tif", |stored| stored / 2.0, |x, y| stored(x, y) == void);
    assert_near(&inspect(&project, "a.tif")["pixel_size"], [3.0, 4.0], 0.0);
}

#[test]
fn a_header_that_is_not_read_is_named() {
    let project = Project::new();
    project.write("a.r16", [7; 32]).write("a.hdr", "ENVI\nsamples = 8\nbyte order = 1\n");
    assert_mentions(
        &inspect(&project, "a.r16")["warnings"].to_string(),
        &[".hdr", "gdal_translate"],
    );
}

#[test]
fn they_count_in_the_digest_and_the_depfile() {
    let project = Project::new();
    project.write("a.tif", plain_tiff().bytes());
    let recipe = json!({"heightmap": "a.tif", "sprites": false, "maps": false});
    assert_eq!(project.bake(&recipe)["status"], "baked");
    for (name, text) in
        [("a.tfw", WORLD), ("a.prj", "EPSG:32632"), ("a.tif.aux.xml", "<PAMDataset/>")]
    {
        assert_eq!(project.write(name, text).bake(&recipe)["status"], "baked", "{name}");
        assert_eq!(project.bake(&recipe)["status"], "fresh");
    }
    project.succeed(&["bake", "level.bake.json", "--depfile", "a.d"]);
    let depfile = String::from_utf8(project.read("a.d")).unwrap();
    assert_mentions(&depfile, &["a.tfw", "a.prj", "a.tif.aux.xml"]);
    assert!(!depfile.contains("a.wld"), "{depfile}");
}
