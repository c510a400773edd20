//! Coordinate systems in well-known text: OGC's versions 1 and 2, and ESRI's dialect.

use super::definition::{Axes, Crs, Mercator, System};
use super::tree::Node;

const HORIZONTAL: [&str; 10] = [
    "PROJCS",
    "PROJCRS",
    "PROJECTEDCRS",
    "LOCAL_CS",
    "ENGCRS",
    "GEOGCS",
    "GEOGCRS",
    "GEOGRAPHICCRS",
    "GEODCRS",
    "GEODETICCRS",
];
const GEOGRAPHIC: &[&str] = HORIZONTAL.split_at(5).1;
const VERTICAL: [&str; 4] = ["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNIT: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

pub fn parse(text: &str) -> Option<Crs> {
    let (root, rest) = Node::parse(text)?;
    // ESRI puts the vertical system after the horizontal one, with nothing around the two.
    let second = Node::parse(rest.trim_start_matches([',', ' ', '\r', '\n'])).map(|found| found.0);
    let vertical = root.find(&VERTICAL).or_else(|| second.as_ref()?.find(&VERTICAL));
    let horizontal = root.find(&HORIZONTAL)?;
    let size = unit(horizontal)?;
    let axes = if horizontal.is(GEOGRAPHIC) {
        // A degree is written in radians, to any number of digits.
        let degrees = size.to_degrees();
        Axes::Angles(if (degrees - 1.0).abs() < 1e-4 { 1.0 } else { degrees })
    } else {
        Axes::Lengths(size)
    };
    Some(Crs {
        system: system(horizontal),
        axes,
        mercator: mercator(horizontal),
        radius: horizontal.find(&["SPHEROID", "ELLIPSOID"]).and_then(Node::number),
        vertical_unit: vertical.and_then(unit),
    })
}

/// Metres or radians in the unit of a system. Version 2 may give it on each axis.
fn unit(system: &Node) -> Option<f64> {
    let unit = system.child(&UNIT).or_else(|| system.child(&["AXIS"])?.child(&UNIT))?;
    unit.number().filter(|size| size.is_normal() && *size > 0.0)
}

/// Lower-case letters and digits alone, which is what the dialects agree on.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

fn system(node: &Node) -> System {
    let id = node.child(&["AUTHORITY", "ID"]).filter(|id| id.name().eq_ignore_ascii_case("EPSG"));
    let code = id.and_then(|id| id.values.get(1)?.parse().ok());
    match (code, plain(node.name()).as_str()) {
        (Some(code), _) => System::Epsg(code),
        (_, "gcswgs1984") => System::Epsg(4326),
        (_, "wgs1984webmercatorauxiliarysphere" | "wgs1984webmercator") => System::Epsg(3857),
        _ => System::Named(node.name().escape_debug().collect()),
    }
}

fn mercator(system: &Node) -> Option<Mercator> {
    let conversion = system.child(&["CONVERSION"]).unwrap_or(system);
    let method = plain(conversion.child(&["PROJECTION", "METHOD"])?.name());
    let parameter = |names: &[&str]| {
        let mut parameters = conversion.children.iter().filter(|child| child.is(&["PARAMETER"]));
        parameters.find(|found| names.contains(&plain(found.name()).as_str()))?.number()
    };
    (method.starts_with("mercator") || method.ends_with("pseudomercator")).then(|| {
        Mercator::new(
            parameter(&["scalefactor", "scalefactoratnaturalorigin"]),
            parameter(&["standardparallel1", "latitudeof1ststandardparallel"]),
            parameter(&["falsenorthing"]),
        )
    })
}
