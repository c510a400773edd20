//! `NAME_points.json`, with one point a line.

use crate::scatter::{Attribute, Instance, Kind, PlacedLayer, Scattered, Spawn, Texts};
use anyhow::Result;
use glam::DVec3;
use rayon::prelude::*;
use serde::de::IgnoredAny;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;

/// Points that one task serialises.
const PIECE_POINTS: usize = 4096;

/// A point's attributes, which serialise as an object.
pub struct Attributes<'a> {
    names: &'a [Attribute],
    values: &'a [DVec3],
    texts: &'a Texts,
}

impl<'a> Attributes<'a> {
    pub fn of(layer: &'a PlacedLayer, instance: &'a Instance) -> Self {
        Self { names: &layer.attributes, values: &instance.values, texts: &layer.texts }
    }
}

impl Serialize for Attributes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(Some(self.names.len()))?;
        for (Attribute { name, kind }, value) in self.names.iter().zip(self.values) {
            match kind {
                Kind::Number => object.serialize_entry(name, &value.x),
                Kind::Bool => object.serialize_entry(name, &(value.x != 0.0)),
                Kind::Vector => object.serialize_entry(name, &value.to_array()),
                Kind::String => object.serialize_entry(name, self.texts.text(value.x)),
            }?;
        }
        object.end()
    }
}

#[derive(Serialize)]
struct Point<'a> {
    position: [f64; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marker: Option<&'a str>,
    attributes: Attributes<'a>,
}

impl<'a> Point<'a> {
    fn of(scattered: &'a Scattered, layer: &'a PlacedLayer, instance: &'a Instance) -> Self {
        let (model, marker) = match instance.spawn {
            Spawn::Nothing => (None, None),
            Spawn::Prop { prop, .. } => (Some(&*scattered.props[usize::from(prop)].label), None),
            Spawn::Marker(text) => (None, Some(&*scattered.strings[usize::from(text)])),
        };
        Self {
            position: instance.position.to_array(),
            rotation: instance.rotation.to_array(),
            scale: instance.scale.to_array(),
            model,
            marker,
            attributes: Attributes::of(layer, instance),
        }
    }
}

/// The file's bytes, in pieces.
pub fn encode(scattered: &Scattered) -> Result<Vec<Vec<u8>>> {
    let mut pieces = vec![b"{\"layers\": {".to_vec()];
    for (number, layer) in scattered.layers.iter().enumerate() {
        let point = |instance| Point::of(scattered, layer, instance);
        pieces.extend(list(number, &layer.name, &layer.instances, point)?);
    }
    let with_splines = scattered.layers.iter().filter(|layer| !layer.splines.is_empty());
    for (number, layer) in with_splines.enumerate() {
        pieces.extend((number == 0).then(|| b"\n}, \"splines\": {".to_vec()));
        let line = |line: &Vec<DVec3>| line.iter().map(DVec3::to_array).collect::<Vec<_>>();
        pieces.extend(list(number, &layer.name, &layer.splines, line)?);
    }
    pieces.push(b"\n}}\n".to_vec());
    Ok(pieces)
}

/// Entry `number` of an object: a list with one item a line.
fn list<'a, T: Sync, S: Serialize>(
    number: usize,
    key: &str,
    items: &'a [T],
    describe: impl Fn(&'a T) -> S + Sync,
) -> Result<Vec<Vec<u8>>> {
    let line_break = |number: usize| if number == 0 { "\n" } else { ",\n" };
    let piece = |(piece, items): (usize, &'a [T])| {
        let mut bytes = Vec::new();
        for (number, item) in (piece * PIECE_POINTS..).zip(items) {
            bytes.extend_from_slice(line_break(number).as_bytes());
            serde_json::to_writer(&mut bytes, &describe(item))?;
        }
        bytes.shrink_to_fit();
        Ok(bytes)
    };
    let body: Vec<_> =
        items.par_chunks(PIECE_POINTS).enumerate().map(piece).collect::<Result<_>>()?;
    let head = format!("{}{}: [", line_break(number), serde_json::to_string(key)?);
    Ok([head.into_bytes()].into_iter().chain(body).chain([b"\n]".to_vec()]).collect())
}

/// How many points a file holds.
pub fn count(bytes: &[u8]) -> Result<u64> {
    #[derive(Deserialize)]
    struct File {
        layers: BTreeMap<String, Vec<IgnoredAny>>,
    }
    let file: File = serde_json::from_slice(bytes)?;
    Ok(file.layers.values().map(|points| points.len() as u64).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::{Quat, Vec3};
    use serde_json::{Value, json};

    #[test]
    fn pieces_join_into_one_document_with_every_kind_of_attribute() {
        let kinds =
            [("a", Kind::Number), ("b", Kind::Bool), ("c", Kind::Vector), ("d", Kind::String)];
        let instance = Instance {
            position: DVec3::X,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            spawn: Spawn::Marker(0),
            drop: 0.0,
            shade: 0,
            is_grounded: true,
            values: vec![DVec3::X; 4],
        };
        let full = PlacedLayer {
            name: "\"full\"".into(),
            attributes: kinds.map(|(name, kind)| Attribute { name: name.into(), kind }).into(),
            texts: Texts::new(["ice".into()].into_iter()),
            instances: vec![instance; PIECE_POINTS + 1],
            splines: vec![vec![DVec3::ZERO, DVec3::Y]],
        };
        let layers = vec![PlacedLayer::default(), full];
        let strings = vec!["wolf".into()];
        let bytes =
            encode(&Scattered { layers, strings, ..Scattered::default() }).unwrap().concat();
        assert_eq!(count(&bytes).unwrap(), PIECE_POINTS as u64 + 1);
        let file: Value = serde_json::from_slice(&bytes).unwrap();
        assert_eq!(file["splines"], json!({ "\"full\"": [[[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]] }));
        assert_eq!(
            file["layers"]["\"full\""][PIECE_POINTS],
            json!({
                "position": [1.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0],
                "model": null, "marker": "wolf",
                "attributes": { "a": 1.0, "b": true, "c": [1.0, 0.0, 0.0], "d": "ice" }
            })
        );
    }
}
