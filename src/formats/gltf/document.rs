//! A glTF file under construction. It borrows its binary data, which is never copied whole.

use super::stream::Stream;
use anyhow::{Result, ensure};
use gltf_json::accessor::GenericComponentType;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Node, Root, Scene, buffer};
use std::borrow::Cow;

/// A file's bytes, in pieces.
pub type Pieces<'a> = Vec<Cow<'a, [u8]>>;

pub struct Document<'a> {
    pub root: Root,
    binary: Pieces<'a>,
    length: usize,
}

impl<'a> Document<'a> {
    pub fn new() -> Self {
        let mut root = Root::default();
        root.asset.generator = Some("snowbake".into());
        Self { root, binary: Vec::new(), length: 0 }
    }

    fn view(&mut self, bytes: &'a [u8]) -> buffer::View {
        let (offset, padding) = (self.length, bytes.len().next_multiple_of(4) - bytes.len());
        self.binary.extend([bytes, &[0; 3][..padding]].map(Cow::Borrowed));
        self.length += bytes.len() + padding;
        buffer::View {
            buffer: Index::new(0),
            byte_length: bytes.len().into(),
            byte_offset: Some(offset.into()),
            byte_stride: None,
            name: None,
            target: None,
            extensions: None,
            extras: None,
        }
    }

    pub fn accessor(&mut self, stream: &'a Stream) -> Index<Accessor> {
        let view = buffer::View { target: Some(Valid(stream.target)), ..self.view(&stream.bytes) };
        let buffer_view = Some(self.root.push(view));
        let end = |which: usize| {
            stream.range.map(|range| range[which].as_dvec3().to_array().to_vec().into())
        };
        self.root.push(Accessor {
            buffer_view,
            byte_offset: None,
            count: stream.count.into(),
            component_type: Valid(GenericComponentType(stream.component)),
            type_: Valid(stream.shape),
            min: end(0),
            max: end(1),
            normalized: stream.normalized,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        })
    }

    pub fn uses_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
    }

    /// Makes `node` the root of the only scene.
    pub fn set_scene(&mut self, node: Node) {
        let name = node.name.clone();
        let nodes = vec![self.root.push(node)];
        self.root.scene =
            Some(self.root.push(Scene { name, nodes, extensions: None, extras: None }));
    }

    pub fn into_glb(mut self) -> Result<Pieces<'a>> {
        self.root.push(Buffer {
            byte_length: self.length.into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        });
        let mut json = serde_json::to_vec(&self.root)?;
        json.resize(json.len().next_multiple_of(4), b' ');
        let total = 28 + json.len() + self.length;
        ensure!(
            u32::try_from(total).is_ok(),
            "it would have {total} bytes, and a GLB file ends at 4 GiB: raise mesh.cell_size"
        );
        let word = |value: usize| (value as u32).to_le_bytes();
        let head = [
            b"glTF",
            &word(2),
            &word(total),
            &word(json.len()),
            b"JSON",
            &json[..],
            &word(self.length),
            b"BIN\0",
        ]
        .concat();
        self.binary.insert(0, head.into());
        Ok(self.binary)
    }
}
