use super::survey::*;
use crate::support::{Project, Tiff, assert_mentions};
use serde_json::json;

fn band(items: &[(&str, &str)]) -> String {
    let item =
        |(role, text): &(&str, &str)| format!(r#"<Item sample="0" role="{role}">{text}</Item>"#);
    format!("<GDALMetadata>{}</GDALMetadata>", items.iter().map(item).collect::<String>())
}

#[test]
fn tiles_are_read_under_every_compression_and_as_stored() {
    let project = Project::new();
    let difference = |x: u16, y| {
        [stored(x, y).wrapping_sub(if x.is_multiple_of(16) { 0 } else { stored(x - 1, y) })]
    };
    for (name, tiff) in [
        ("lzw.tif", plain_tiff().compressed(5)),
        ("deflate.tif", plain_tiff().compressed(8)),
        ("packbits.tif", plain_tiff().compressed(32_773)),
        ("zstd.tif", plain_tiff().compressed(50_000)),
        ("predicted.tif", Tiff::new(SIDE, difference).compressed(5).shorts(317, &[2])),
        ("min_is_white.tif", plain_tiff().shorts(262, &[0])),
        ("two_bands.tif", Tiff::new(SIDE, |x, y| [stored(x, y), 0]).shorts(338, &[0])),
    ] {
        project.write(name, in_utm(tiff).bytes());
        assert_heights(&project, name, |stored| stored, |_, _| false);
    }
}

#[test]
fn sparse_tiles_masks_and_alpha_are_voids() {
    let project = Project::new();
    let is_void = |x, y| x < 16 && y < 16;
    let shown = |x, y| u16::from(!is_void(x, y)) * 255;
    let mut sparse = in_utm(plain_tiff()).text(42_113, "0");
    sparse.tiles[0].clear();
    let mut bits = plain_tiff().shorts(254, &[4]).shorts(258, &[1]).shorts(262, &[4]);
    bits.tiles.fill(vec![0xff; 32]);
    bits.tiles[0].fill(0);
    let overview = Tiff::new(SIDE / 2, |_, _| [0]).shorts(254, &[1]);
    let alpha = Tiff::new(SIDE, |x, y| [stored(x, y), shown(x, y)]).shorts(338, &[2]);
    project.write("beside.tif.msk", Tiff::new(SIDE, |x, y| [shown(x, y)]).bytes());
    for (name, bytes) in [
        ("sparse.tif", sparse.bytes()),
        ("inner.tif", Tiff::file([in_utm(plain_tiff()), overview, bits])),
        ("alpha.tif", in_utm(alpha).bytes()),
        ("beside.tif", in_utm(plain_tiff()).bytes()),
    ] {
        assert_heights(project.write(name, bytes), name, |stored| stored, is_void);
    }
}

#[test]
fn scales_offsets_and_units_become_metres() {
    let project = Project::new();
    let us_foot = 1200.0 / 3937.0;
    let with = |items| in_utm(plain_tiff()).text(42_112, &band(items));
    let keyed = |keys| plain_tiff().placed([0.0; 2], 10.0, keys);
    let compound = keyed(&[[1024, 1], [3072, 2232], [4096, 6360]]);
    for (name, tiff, scale, offset) in [
        ("scaled.tif", with(&[("scale", "0.1"), ("offset", "-50")]), 0.1, -50.0),
        ("feet.tif", with(&[("unittype", "ft"), ("offset", "100")]), 0.3048, 30.48),
        ("unit_key.tif", keyed(&[[4099, 9002]]), 0.3048, 0.0),
        ("compound.tif", compound.clone(), us_foot, 0.0),
        ("third_axis.tif", compound.doubles(33_550, &[10.0, 10.0, 2.0]), 2.0 * us_foot, 0.0),
    ] {
        project.write(name, tiff.bytes());
        assert_heights(&project, name, |stored| stored * scale + offset, |_, _| false);
    }
    assert_near(&inspect(&project, "compound.tif")["pixel_size"], [10.0 * us_foot; 2], 1e-9);

    project.write("flat_feet.tif", keyed(&[[1024, 1], [3072, 2232]]).bytes());
    project.write("odd.tif", with(&[("unittype", "cubits")]).bytes());
    for (name, word) in [("flat_feet.tif", "0.3048"), ("odd.tif", "cubits")] {
        assert_mentions(&project.refusal(json!({ "heightmap": name })), &[word, "exaggerate"]);
        assert_eq!(warnings(&project, json!({"heightmap": {"path": name, "exaggerate": 1}})), "");
    }
}

#[test]
fn snow_depths_are_scaled_too() {
    let project = Project::new();
    let scale = band(&[("scale", "0.5"), ("offset", "20"), ("unittype", "cm")]);
    project.write("h.tif", in_utm(Tiff::new(SIDE, |_, _| [10])).bytes());
    project.write("s.tif", in_utm(Tiff::new(SIDE, |_, _| [700])).text(42_112, &scale).bytes());
    let (_, stats) = project.mesh(&json!({"heightmap": "h.tif", "snow": "s.tif"}));
    assert!((stats["bounds"]["max"][1].as_f64().unwrap() - 13.7).abs() < 0.02, "{stats}");
}

#[test]
fn esri_spellings_of_degrees_and_web_mercator_are_understood() {
    let project = Project::new();
    let mercator = format!(
        r#"PROJCS["WGS_1984_Web_Mercator_Auxiliary_Sphere",{ESRI_DEGREES},PROJECTION["Mercator_Auxiliary_Sphere"],UNIT["Meter",1.0]]"#
    );
    for (wkt, corner, step, system, metres) in [
        (ESRI_DEGREES, [8.0, 60.02], 0.001, "EPSG:4326", [55.8, 111.412]),
        (&mercator, [0.0, 8_399_938.0], 10.0, "EPSG:3857", [5.0, 5.0]),
    ] {
        let tiff = plain_tiff().placed(corner, step, &[[1024, 32_767]]);
        project
            .write("a.tif", tiff.text(34_737, &format!("WGS 84|ESRI PE String = {wkt}|")).bytes());
        let found = inspect(&project, "a.tif");
        assert_eq!(found["coordinate_system"], system);
        assert_near(&found["pixel_size"], metres, 0.001);
    }
}

#[test]
fn what_is_not_read_is_refused_by_name_with_the_command_that_converts_it() {
    let project = Project::new();
    for (bytes, name) in [
        (plain_tiff().shorts(259, &[34_887]).bytes(), "LERC"),
        (plain_tiff().shorts(259, &[7]).bytes(), "JPEG"),
        (plain_tiff().shorts(339, &[5]).bytes(), "complex"),
        (plain_tiff().shorts(262, &[3]).bytes(), "palette"),
        (b"CDF\x01 and so on".into(), "NetCDF"),
    ] {
        let refusal = project.write("a.tif", bytes).fail(&["inspect", "a.tif"]);
        assert_mentions(&refusal, &["a.tif", name, "gdal_translate"]);
    }
}

#[test]
fn a_tile_that_is_cut_short_is_refused() {
    let project = Project::new();
    for mut tiff in [5, 8, 32_773, 50_000].map(|code| plain_tiff().compressed(code)) {
        tiff.tiles[1].truncate(30);
        let refusal = project.write("a.tif", tiff.bytes()).fail(&["inspect", "a.tif"]);
        assert_mentions(&refusal, &["cannot be read as TIFF"]);
    }
}
