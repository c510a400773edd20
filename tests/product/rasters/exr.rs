use super::survey::{assert_near, inspect};
use crate::support::{Project, assert_mentions};
use exr::prelude::*;
use serde_json::{Value, json};

/// A part's name, and its channels with the value of each one's last pixel. The others are 0.
type Part<'a> = (&'a str, &'a [(&'a str, f32)]);

fn write(project: &Project, side: usize, compression: Compression, parts: &[Part]) {
    let channel = |&(name, last): &(&str, f32)| {
        let mut values = vec![f16::ZERO; side * side];
        values[side * side - 1] = f16::from_f32(last);
        AnyChannel::new(name, FlatSamples::F16(values))
    };
    let layer = |&(name, channels): &Part| {
        let encoding =
            Encoding { compression, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Layer::new((side, side), LayerAttributes::named(name), encoding, channels)
    };
    let attributes = ImageAttributes::with_size((side, side));
    let image = Image::from_layers(attributes, parts.iter().map(layer).collect::<Vec<_>>());
    image.write().to_file(project.path("a.exr")).unwrap();
}

fn read(project: &Project, parts: &[Part]) -> Value {
    write(project, 20, Compression::ZIP16, parts);
    inspect(project, "a.exr")
}

#[test]
fn the_main_layer_or_the_one_named_for_heights_is_read() {
    let project = Project::new();
    let files: [&[Part]; 4] = [
        &[(
            "main",
            &[("AO.R", 1.0), ("AO.G", 1.0), ("AO.B", 1.0), ("R", 9.0), ("G", 0.0), ("B", 0.0)],
        )],
        &[("main", &[("flow.R", 1.0), ("Y", 9.0)])],
        &[("main", &[("AO.R", 1.0), ("Height.R", 9.0)])],
        &[("ao", &[("Y", 1.0)]), ("height", &[("Y", 9.0)])],
    ];
    for parts in files {
        assert_near(&read(&project, parts)["range"], [0.0, 9.0], 0.0);
    }
}

#[test]
fn other_layers_are_listed_for_channel_to_name() {
    let project = Project::new();
    write(&project, 20, Compression::ZIP16, &[("rock", &[("Y", 3.0)]), ("soil", &[("Y", 5.0)])]);
    assert_mentions(&project.fail(&["inspect", "a.exr"]), &["`channel`", "`rock.Y`, `soil.Y`"]);
    let recipe = |channel: &str| json!({"heightmap": {"path": "a.exr", "channel": channel}});
    for (channel, top) in [("rock.Y", 3.0), ("soil", 5.0)] {
        let found = project.mesh(&recipe(channel)).1["bounds"]["max"][1].as_f64().unwrap();
        assert!((found - top).abs() < 0.02, "{channel}: {found}");
    }
    assert_mentions(&project.refusal(recipe("sand")), &["`sand`", "`soil.Y`"]);
}

#[test]
fn rounding_makes_neither_colour_nor_metres() {
    let project = Project::new();
    let gray = read(&project, &[("main", &[("R", 1.004), ("G", 1.003), ("B", 1.003)])]);
    assert_eq!(json!([gray["warnings"], gray["holds_metres"]]), json!([[], false]));
    let coloured = read(&project, &[("main", &[("R", 1.2), ("G", 1.1), ("B", 1.1)])]);
    assert_eq!(
        json!([coloured["recipe"]["channel"], coloured["holds_metres"]]),
        json!(["r", true])
    );
}

#[test]
fn a_nearly_empty_dwab_file_is_not_too_short() {
    let project = Project::new();
    write(&project, 2048, Compression::DWAB(None), &[("main", &[("Y", 0.0)])]);
    assert!(project.read("a.exr").len() * 1032 < 2048 * 2048);
    assert_near(&inspect(&project, "a.exr")["range"], [0.0; 2], 0.0);
}
