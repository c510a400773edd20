//! Georeferenced tiles as surveys publish them, and VRTs of them.

use super::survey::*;
use crate::support::{Project, Tiff, assert_mentions};
use serde_json::{Value, json};

const VOID: u16 = 9;

/// A tile whose north-west pixel is that pixel of the survey. `change` is given each value, and its place in the tile.
fn tile([west, north]: [u16; 2], side: u16, change: impl Fn(u16, [u16; 2]) -> u16) -> Vec<u8> {
    let corner = [500_000.0 + 10.0 * f64::from(west), 5_200_000.0 - 10.0 * f64::from(north)];
    let tiff = Tiff::new(side, |x, y| [change(stored(west + x, north + y), [x, y])]);
    tiff.placed(corner, 10.0, &UTM).text(42_113, &VOID.to_string()).bytes()
}

const CORNERS: [[u16; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

#[test]
fn the_later_of_two_edges_wins_and_data_wins_over_a_collar() {
    let project = Project::new();
    for (number, [x, y]) in CORNERS.into_iter().enumerate() {
        // Each is wrong where the next ones start.
        let noisy = |value, own: [u16; 2]| {
            value + u16::from((x == 0 && own[0] > 18) || (y == 0 && own[1] > 18))
        };
        project.write(&format!("edges/{number}.tif"), tile([19 * x, 19 * y], 21, noisy));
        let collared = |value, own: [u16; 2]| {
            let is_own = |tile: u16, at: u16| if tile == 0 { at < 20 } else { at >= 4 };
            if is_own(x, own[0]) && is_own(y, own[1]) { value } else { VOID }
        };
        project.write(&format!("collars/{number}.tif"), tile([16 * x, 16 * y], 24, collared));
    }
    for set in ["edges/*.tif", "collars/*.tif"] {
        assert_heights(&project, set, |stored| stored, |_, _| false);
    }
}

#[test]
fn what_no_tile_covers_is_void() {
    let project = Project::new();
    for (number, [x, y]) in CORNERS.into_iter().enumerate().take(3) {
        project.write(&format!("t{x}_{y}.tif"), tile([20 * x, 20 * y], 20, |value, _| value));
        project.write(&format!("snow/{number}.tif"), tile([20 * x, 20 * y], 20, |_, _| 1));
    }
    for set in ["t*.tif", "t{x}_{y}.tif"] {
        assert_heights(&project, set, |stored| stored, |x, y| x >= 20 && y >= 20);
    }
    project.write("t1_1.tif", tile([20, 20], 10, |value, _| value));
    assert_heights(&project, "t*.tif", |stored| stored, |x, y| x.min(y) >= 20 && x.max(y) >= 30);
    let (glb, _) = project
        .mesh(&json!({ "heightmap": { "path": "t*.tif", "voids": "fill" }, "snow": "snow/*.tif" }));
    for (p, snow) in
        glb.positions.iter().zip(&glb.snow).filter(|(p, _)| (p.x.min(p.z) - 195.0).abs() > 20.0)
    {
        assert_eq!(*snow, f32::from(p.x.min(p.z) < 195.0), "{p}");
    }
}

#[test]
fn a_coarser_tile_is_resampled_to_the_finest() {
    let project = Project::new();
    let ramp = |side: u16, step: u16, west: u16| {
        let tiff = Tiff::new(side, |x, _| [1000 + west + step * x + step / 2]);
        tiff.placed([500_000.0 + f64::from(west), 5_200_000.0], step.into(), &UTM).bytes()
    };
    project.write("a.tif", ramp(20, 2, 0)).write("b.tif", ramp(10, 4, 40));
    let (glb, _) = project.mesh(&json!({ "heightmap": "*.tif", "mesh": { "max_error": 0 } }));
    for (index, top) in glb.tops([40, 20], 2.0).into_iter().enumerate() {
        let x = index % 40;
        // A tile's outer half pixel is level.
        let slack = if x == 20 || x == 39 { 1.03 } else { 0.03 };
        assert!((top - (1001 + 2 * x) as f64).abs() < slack, "{top} at {x}");
    }
}

fn source(name: &str, [x, y]: [u16; 2], side: u16, more: &str) -> String {
    let size = format!(r#"xSize="{side}" ySize="{side}""#);
    format!(
        r#"<ComplexSource><SourceFilename relativeToVRT="1">{name}</SourceFilename><SourceBand>1</SourceBand>
        <SrcRect xOff="0" yOff="0" {size}/><DstRect xOff="{x}" yOff="{y}" {size}/>{more}</ComplexSource>"#
    )
}

fn vrt(side: u16, band: &str) -> String {
    format!(
        r#"<VRTDataset rasterXSize="{side}" rasterYSize="{side}"><SRS>EPSG:32632</SRS>
        <GeoTransform>500000, 10, 0, 5200000, 0, -10</GeoTransform>
        <VRTRasterBand dataType="UInt16" band="1">{band}</VRTRasterBand></VRTDataset>"#
    )
}

#[test]
fn a_vrt_places_its_files_and_counts_them_in_the_digest() {
    let project = Project::new();
    let mut sources = String::new();
    for [x, y] in CORNERS {
        let holed = |value, own| if own == [3, 4] { 7 } else { value };
        project.write(&format!("set/{x}{y}.tif"), tile([20 * x, 20 * y], 20, holed));
        sources += &source(&format!("{x}{y}.tif"), [20 * x, 20 * y], 20, "<NODATA>7</NODATA>");
    }
    project.write("set/inner.vrt", vrt(SIDE, &sources));
    project.write(
        "outer.vrt",
        vrt(SIDE, &format!("<Scale>0.5</Scale>{}", source("set/inner.vrt", [0, 0], SIDE, ""))),
    );
    let is_void = |x, y| [x % 20, y % 20] == [3, 4];
    assert_heights(&project, "set/inner.vrt", |stored| stored, is_void);
    assert_heights(&project, "outer.vrt", |stored| stored / 2.0, is_void);
    assert_near(&inspect(&project, "outer.vrt")["pixel_size"], [10.0; 2], 0.0);

    let recipe = json!({ "heightmap": "outer.vrt", "sprites": false });
    project.bake(&recipe);
    assert_eq!(project.bake(&recipe)["status"], "fresh");
    project.write("set/11.tif", tile([20, 20], 20, |value, _| value + 1));
    assert_eq!(project.bake(&recipe)["status"], "baked");
    let levels: Value =
        serde_json::from_str(&project.succeed(&["bake", "set", "--dry-run", "--stats=json"]))
            .unwrap();
    assert_eq!(levels["levels"].as_array().unwrap().len(), 1);
}

#[test]
fn a_vrt_that_would_fetch_or_compute_is_refused_by_name() {
    let project = Project::new();
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}/a.tif", listener.local_addr().unwrap());
    project.write("t.tif", tile([0, 0], 20, |value, _| value));
    let of = |name: &str| source(name, [0, 0], 20, "");
    project.write("other.vrt", vrt(20, &of("a.vrt")));
    for (band, words) in [
        (of(&url), [&url, "a URL"]),
        (of(&format!("/vsicurl/{url}")), ["/vsicurl/", "virtual file system"]),
        (of("/vsizip/a.zip/t.tif"), ["/vsizip/", "virtual file system"]),
        (of("NETCDF:a.nc:z"), ["NETCDF", "not the path of a file"]),
        (of("./a.vrt"), ["./a.vrt", "itself"]),
        (of("other.vrt"), ["other.vrt", "itself"]),
        (
            format!("<PixelFunctionType>sum</PixelFunctionType>{}", of("t.tif")),
            ["pixel function", "sum"],
        ),
        (
            source("t.tif", [0, 0], 20, "<ScaleRatio>2</ScaleRatio>"),
            ["ScaleRatio", "gdal_translate"],
        ),
        (of("gone.tif"), ["gone.tif", "does not exist"]),
    ] {
        project.write("a.vrt", vrt(20, &band));
        assert_mentions(&project.refusal(json!({ "heightmap": "a.vrt" })), &words);
    }
    assert!(listener.accept().is_err());
    project.write("a.vrt", vrt(60_000, &of("t.tif")));
    assert_mentions(
        &project.refusal(json!({ "heightmap": "a.vrt" })),
        &["60000 x 60000", "far off"],
    );
}

#[test]
fn a_region_of_tiles_with_collars_bakes_as_the_whole_does_without_its_far_tiles() {
    let project = Project::new();
    let mut sources = String::new();
    for x in 0..8 {
        let collared = |value, own: [u16; 2]| if x > 0 && own[0] < 4 { VOID } else { value };
        project.write(&format!("{x}.tif"), tile([36 * x, 0], SIDE, collared));
        sources += &source(&format!("{x}.tif"), [36 * x, 0], SIDE, "");
    }
    project.write("a.vrt", vrt(SIDE, &sources).replacen("40", "292", 1));
    let mut recipe = json!({ "heightmap": "a.vrt", "mesh": { "split": true, "chunk_cells": 32 }, "sprites": false, "maps": false });
    project.bake(&recipe);
    let whole = project.tree("baked/level/chunks");
    project.write("7.tif", "broken");
    recipe["mesh"]["region"] = json!([0, 0, 640, 320]);
    project.bake(&recipe);
    let part = project.tree("baked/level/chunks");
    assert!(part.len() == 2 && part.iter().all(|(name, bytes)| whole[name] == *bytes));
}
