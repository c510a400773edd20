//! What the viewer's page is sent: arrays that it can hand to WebGL as they are.
//!
//! A packet is the length of a JSON header, that header, and the arrays. Each starts on a multiple of 4 bytes.

mod look;
mod shape;

pub use shape::{model_packet, piece_packet, places_packet, tilings_packet};

use crate::base::math::Bounds;
use crate::base::memo::Key;
use serde_json::{Map, Value, json};

pub struct Packet {
    /// Packets of one key are the same, so the page never asks for one twice.
    pub key: Key,
    pub bytes: Vec<u8>,
    /// Those of detail level 0.
    pub triangles: usize,
}

#[derive(Default)]
struct Packer {
    primitives: Vec<Value>,
    pictures: Map<String, Value>,
    arrays: Vec<u8>,
    bounds: Bounds,
    triangles: usize,
}

impl Packer {
    /// Returns where the bytes start among the arrays, and their length.
    fn array(&mut self, bytes: &[u8]) -> [usize; 2] {
        let start = self.arrays.len();
        self.arrays.extend(bytes);
        self.arrays.resize(self.arrays.len().next_multiple_of(4), 0);
        [start, bytes.len()]
    }

    /// Returns the name by which a look refers to it. Its pixels have one, three or four bytes.
    fn picture(
        &mut self,
        key: Key,
        [width, height]: [usize; 2],
        bytes: &[u8],
        is_srgb: bool,
    ) -> String {
        let name = key.to_string();
        if !self.pictures.contains_key(&name) {
            let span = self.array(bytes);
            let picture =
                json!({ "width": width, "height": height, "span": span, "isSrgb": is_srgb });
            self.pictures.insert(name.clone(), picture);
        }
        name
    }

    fn finish(self, key: Key) -> Packet {
        let Self { primitives, pictures, arrays, bounds, triangles } = self;
        let bounds = (!bounds.is_empty()).then_some([bounds.min, bounds.max]);
        let header = json!({ "primitives": primitives, "pictures": pictures, "bounds": bounds });
        let mut header = header.to_string().into_bytes();
        header.resize(header.len().next_multiple_of(4), b' ');
        let bytes = [&(header.len() as u32).to_le_bytes()[..], &header, &arrays].concat();
        Packet { key, bytes, triangles }
    }
}
