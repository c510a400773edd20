//! Takes chunks and their textures back out of a file that an earlier bake wrote.

use super::measure::Extras;
use super::piece::{EncodedPiece, NodeNames};
use super::primitive::{EncodedPrimitive, PrimitiveKind};
use super::stream::Stream;
use crate::base::geometry::{Mesh, Vertex};
use crate::export::paths::MeshVariant;
use crate::read::gltf::compression::{self, PackedView};
use crate::read::gltf::{Asset, Beside};
use anyhow::Result;
use glam::Vec3;
use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, Node};
use serde::Deserialize;
use std::collections::BTreeMap;

pub struct Written<'a> {
    asset: Asset<'a>,
    /// The index of each node of a chunk, by its name.
    nodes: BTreeMap<String, usize>,
}

fn valid<T: Clone>(checked: &Checked<T>) -> Option<T> {
    if let Valid(value) = checked { Some(value.clone()) } else { None }
}

impl<'a> Written<'a> {
    pub fn open(bytes: &'a [u8], beside: Beside) -> Result<Self> {
        let asset = Asset::open(bytes, beside)?;
        let is_of_chunk =
            |node: &Node| node.mesh.is_some() && Extras::of(&node.extras).structure.is_none();
        let nodes = asset.root.nodes.iter().enumerate().filter(|(_, node)| is_of_chunk(node));
        let nodes = nodes.filter_map(|(index, node)| Some((node.name.clone()?, index))).collect();
        Ok(Self { asset, nodes })
    }

    fn node(&self, name: &str) -> Option<&Node> {
        self.asset.root.nodes.get(*self.nodes.get(name)?)
    }

    /// The primitives of a chunk's nodes, with the `kinds` that they were written as.
    fn primitives(
        &self,
        names: &NodeNames,
        is_collider: bool,
        kinds: &[PrimitiveKind],
    ) -> Option<Vec<(&Primitive, PrimitiveKind)>> {
        let nodes = kinds
            .chunk_by(|a, b| a.node() == b.node())
            .map(|own| names.of(own[0].node(), is_collider));
        let meshes = nodes.map(|name| self.asset.get(self.node(&name)?.mesh?).ok());
        let found: Vec<_> = meshes.flatten().flat_map(|mesh| &mesh.primitives).collect();
        (found.len() == kinds.len()).then(|| found.into_iter().zip(kinds.iter().copied()).collect())
    }

    /// A chunk as it was encoded. `kinds` are what [`EncodedPiece::kinds`] gave.
    pub fn chunk(
        &self,
        names: &NodeNames,
        variant: MeshVariant,
        kinds: &[PrimitiveKind],
    ) -> Option<EncodedPiece> {
        let is_collider = variant == MeshVariant::Collision;
        let primitive = |(own, kind): (&Primitive, PrimitiveKind)| {
            // Accessors were numbered in the order of the attributes.
            let mut attributes: Vec<_> = own.attributes.iter().collect();
            attributes.sort_by_key(|(_, accessor)| accessor.value());
            let attributes = attributes
                .into_iter()
                .map(|(name, &accessor)| Some((valid(name)?, self.stream(accessor)?)));
            Some(EncodedPrimitive {
                kind,
                attributes: attributes.collect::<Option<_>>()?,
                indices: self.stream(own.indices?)?,
            })
        };
        Some(EncodedPiece {
            primitives: self
                .primitives(names, is_collider, kinds)?
                .into_iter()
                .map(primitive)
                .collect::<Option<_>>()?,
            holes: kinds.first().and_then(|own| {
                Extras::of(&self.node(&names.of(own.node(), is_collider))?.extras).holes().pop()
            }),
            placed: None,
            names: names.clone(),
            is_collider,
            props: Vec::new(),
        })
    }

    fn stream(&self, index: Index<Accessor>) -> Option<Stream> {
        let accessor = self.asset.get(index).ok()?;
        let view = self.asset.get(accessor.buffer_view?).ok()?;
        let packed =
            view.extensions.as_ref().and_then(|all| all.others.get(compression::EXTENSION));
        let count = accessor.count.0 as usize;
        let (bytes, packing, stride) = match packed {
            Some(packed) => {
                let packed = PackedView::deserialize(packed).ok()?;
                let (packing, stride) = packed.form();
                (
                    self.asset
                        .buffers
                        .first()?
                        .get(packed.byte_offset..)?
                        .get(..packed.byte_length)?,
                    Some(packing),
                    stride,
                )
            }
            None => (
                self.asset.view(accessor.buffer_view?).ok()?,
                None,
                (view.byte_length.0 as usize).checked_div(count)?,
            ),
        };
        let end = |value: &Option<serde_json::Value>| {
            <[f32; 3]>::deserialize(value.as_ref()?).ok().map(Vec3::from)
        };
        Some(Stream {
            bytes: bytes.into(),
            count,
            stride,
            component: valid(&accessor.component_type)?.0,
            shape: valid(&accessor.type_)?,
            normalized: accessor.normalized,
            target: valid(view.target.as_ref()?)?,
            range: end(&accessor.min).zip(end(&accessor.max)).map(Into::into),
            packing,
        })
    }

    /// The positions and triangles of the parts of a chunk that props stand on.
    pub fn floors(&self, names: &NodeNames, kinds: &[PrimitiveKind]) -> Option<Mesh> {
        let mut floors = Mesh::default();
        for (primitive, _) in
            self.primitives(names, false, kinds)?.iter().filter(|(_, kind)| kind.role.is_floor)
        {
            let (positions, triangles) = self.asset.surface(primitive).ok()?;
            let vertices = positions.into_iter().map(|at| Vertex::plain(at, Vec3::Y)).collect();
            floors.append(&Mesh::new(vertices, triangles));
        }
        Some(floors)
    }

    /// The file of the picture that has this path, or would if it were not inside.
    pub fn image(&self, path: &str, beside: Beside) -> Option<Vec<u8>> {
        let stem = std::path::Path::new(path).file_stem()?.to_str();
        let index =
            self.asset.root.images.iter().position(|image| image.name.as_deref() == stem)?;
        self.asset.image(Index::new(index as u32), beside).ok()
    }
}
