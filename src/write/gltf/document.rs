//! A glTF file under construction. It borrows its binary data, which is never copied whole.

use super::stream::Stream;
use crate::read::gltf::asset::plain_view;
use crate::read::gltf::compression::{self, PackedView, Packing};
use anyhow::{Result, ensure};
use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Buffer, Index, Mesh, Node, Root, Scene, buffer};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;
use std::borrow::Cow;
use std::collections::BTreeMap;

pub const GENERATOR: &str = "snowbake";

/// A file's bytes, in pieces.
pub type Pieces<'a> = Vec<Cow<'a, [u8]>>;

pub struct Document<'a> {
    pub root: Root,
    /// The level's own textures so far, by their paths.
    pub(super) textures: BTreeMap<String, Index<gltf_json::Texture>>,
    binary: Pieces<'a>,
    length: usize,
    /// The size of the second buffer, which holds no data: compressed views unpack into it.
    unpacked_length: usize,
}

/// Refuses a file of this many bytes if it is too large.
pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(
        u32::try_from(bytes).is_ok(),
        "the mesh would pass 4 GiB, the limit of a GLB file: set mesh.split to write one file a chunk, or raise mesh.max_error"
    );
    Ok(())
}

/// A relative path as a URI.
pub fn uri(path: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
    utf8_percent_encode(path, RESERVED).to_string()
}

impl<'a> Document<'a> {
    pub fn new() -> Self {
        let mut root = Root::default();
        root.asset.generator = Some(GENERATOR.into());
        Self { root, textures: BTreeMap::new(), binary: Vec::new(), length: 0, unpacked_length: 0 }
    }

    pub(super) fn view(&mut self, bytes: impl Into<Cow<'a, [u8]>>) -> buffer::View {
        let bytes = bytes.into();
        let offset = self.length;
        let length = bytes.len();
        let padding = length.next_multiple_of(4) - length;
        self.binary.extend([bytes, Cow::Borrowed(&[0; 3][..padding])]);
        self.length += length + padding;
        plain_view(0, offset, length)
    }

    fn packed_view(&mut self, stream: &'a Stream, packing: Packing) -> buffer::View {
        self.requires_extension(compression::EXTENSION);
        if packing == Packing::Octahedral {
            self.requires_extension("KHR_mesh_quantization");
        }
        let range = self.length..self.length + stream.bytes.len();
        let packed = PackedView::new(packing, range, stream.count, stream.stride);
        let others = [(compression::EXTENSION.into(), json!(packed))].into_iter().collect();
        let offset = self.unpacked_length;
        let length = stream.count * stream.stride;
        self.unpacked_length += length.next_multiple_of(4);
        buffer::View {
            buffer: Index::new(1),
            byte_offset: Some(offset.into()),
            byte_length: length.into(),
            byte_stride: (packing != Packing::Triangles).then_some(buffer::Stride(stream.stride)),
            extensions: Some(gltf_json::extensions::buffer::View { others }),
            ..self.view(&stream.bytes)
        }
    }

    pub(super) fn accessor(&mut self, stream: &'a Stream) -> Index<Accessor> {
        let view = match stream.packing {
            Some(packing) => self.packed_view(stream, packing),
            None => self.view(&stream.bytes),
        };
        self.describe(stream, buffer::View { target: Some(Valid(stream.target)), ..view })
    }

    /// An accessor of a plain stream, which the document then owns.
    pub(super) fn keep(&mut self, mut stream: Stream) -> Index<Accessor> {
        let view = self.view(std::mem::take(&mut stream.bytes));
        self.describe(&stream, buffer::View { target: Some(Valid(stream.target)), ..view })
    }

    /// As [`Self::keep`], for values that belong to no primitive.
    pub(super) fn keep_for_instances(&mut self, mut stream: Stream) -> Index<Accessor> {
        let view = self.view(std::mem::take(&mut stream.bytes));
        self.describe(&stream, view)
    }

    fn describe(&mut self, stream: &Stream, view: buffer::View) -> Index<Accessor> {
        let view = self.root.push(view);
        self.root.push(stream.accessor(view))
    }

    pub(super) fn mesh(&mut self, name: String, primitives: Vec<Primitive>) -> Index<Mesh> {
        let name = Some(name);
        self.root.push(Mesh { name, primitives, weights: None, extensions: None, extras: None })
    }

    pub fn uses_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
    }

    fn requires_extension(&mut self, name: &str) {
        if !self.root.extensions_required.iter().any(|required| required == name) {
            self.root.extensions_required.push(name.into());
            self.uses_extension(name);
        }
    }

    /// Makes `node` the root of the only scene.
    pub fn set_scene(&mut self, node: Node) {
        let name = node.name.clone();
        let nodes = vec![self.root.push(node)];
        self.root.scene =
            Some(self.root.push(Scene { name, nodes, extensions: None, extras: None }));
    }

    fn declare_buffers(&mut self, uri: Option<String>) {
        let buffer = |length: usize| Buffer {
            byte_length: length.into(),
            name: None,
            uri: None,
            extensions: None,
            extras: None,
        };
        self.root.push(Buffer { uri, ..buffer(self.length) });
        if self.unpacked_length > 0 {
            let others = [(compression::EXTENSION.into(), json!({ "fallback": true }))]
                .into_iter()
                .collect();
            let extensions = Some(gltf_json::extensions::buffer::Buffer { others });
            self.root.push(Buffer { extensions, ..buffer(self.unpacked_length) });
        }
    }

    /// The JSON, and the binary data that it expects in the file `buffer` beside it.
    pub fn into_gltf(mut self, buffer: &str) -> Result<(Vec<u8>, Pieces<'a>)> {
        self.declare_buffers(Some(uri(buffer)));
        Ok((serde_json::to_vec_pretty(&self.root)?, self.binary))
    }

    pub fn into_glb(mut self) -> Result<Pieces<'a>> {
        // glTF allows no empty buffer.
        if self.length > 0 {
            self.declare_buffers(None);
        }
        glb(serde_json::to_vec(&self.root)?, self.binary)
    }
}

/// A GLB file. The pieces of `binary` come to a multiple of four bytes.
pub fn glb(mut json: Vec<u8>, mut binary: Pieces) -> Result<Pieces> {
    let length: usize = binary.iter().map(|piece| piece.len()).sum();
    json.resize(json.len().next_multiple_of(4), b' ');
    let total = 20 + json.len() + if length > 0 { 8 + length } else { 0 };
    check_size(total as u64)?;
    let word = |value: usize| (value as u32).to_le_bytes();
    let mut head = [
        b"glTF",
        &word(2),
        &word(total),
        &word(json.len()),
        b"JSON",
        &json[..],
        &word(length),
        b"BIN\0",
    ]
    .concat();
    head.truncate(total - length);
    binary.insert(0, head.into());
    Ok(binary)
}
