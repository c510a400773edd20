//! Takes chunks and their textures back out of a file that an earlier bake wrote.

use super::chunk::EncodedChunk;
use super::measure::Extras;
use super::primitive::{EncodedPrimitive, MaterialKey};
use super::stream::Stream;
use crate::base::geometry::{Mesh, Sheet, Vertex};
use crate::export::paths;
use crate::read::gltf::compression::{self, PackedView};
use crate::read::gltf::{Asset, Beside};
use anyhow::Result;
use glam::{IVec2, Vec3};
use gltf_json::mesh::Primitive;
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Index, Node};
use serde::Deserialize;
use std::collections::BTreeMap;

pub struct Written<'a> {
    asset: Asset<'a>,
    /// By name.
    nodes: BTreeMap<String, usize>,
}

fn valid<T: Clone>(checked: &Checked<T>) -> Option<T> {
    if let Valid(value) = checked { Some(value.clone()) } else { None }
}

impl<'a> Written<'a> {
    pub fn open(bytes: &'a [u8], beside: Beside) -> Result<Self> {
        let asset = Asset::open(bytes, beside)?;
        let nodes = asset.root.nodes.iter().enumerate().filter(|(_, node)| node.mesh.is_some());
        let nodes = nodes.filter_map(|(index, node)| Some((node.name.clone()?, index))).collect();
        Ok(Self { asset, nodes })
    }

    fn node(&self, name: &str) -> Option<&Node> {
        self.asset.root.nodes.get(*self.nodes.get(name)?)
    }

    /// Those of a chunk's node, and then of its snow.
    fn primitives(&self, name: &str, index: IVec2) -> Vec<(&Primitive, Option<Sheet>)> {
        let nodes = [(name.into(), None), (paths::snow_node(index), Some(Sheet::Snow))];
        let of_node = |(name, sheet): (String, Option<Sheet>)| {
            let mesh = self.node(&name).and_then(|node| self.asset.get(node.mesh?).ok());
            let primitives = mesh.into_iter().flat_map(|mesh| &mesh.primitives);
            primitives
                .map(move |own| (own, sheet.or(Extras::of(&own.extras).bed.then_some(Sheet::Bed))))
        };
        nodes.into_iter().flat_map(of_node).collect()
    }

    /// The chunk whose node has this name. `materials` are what [`EncodedChunk::materials`] gave.
    pub fn chunk(
        &self,
        name: String,
        index: IVec2,
        materials: &[Option<MaterialKey>],
    ) -> Option<EncodedChunk> {
        let primitive = |((own, sheet), &material): ((&Primitive, _), _)| {
            // Accessors were numbered in the order of the attributes.
            let mut attributes: Vec<_> = own.attributes.iter().collect();
            attributes.sort_by_key(|(_, accessor)| accessor.value());
            let attributes = attributes
                .into_iter()
                .map(|(name, &accessor)| Some((valid(name)?, self.stream(accessor)?)));
            Some(EncodedPrimitive {
                material,
                sheet,
                attributes: attributes.collect::<Option<_>>()?,
                indices: self.stream(own.indices?)?,
            })
        };
        let found =
            Some(self.primitives(&name, index)).filter(|found| found.len() == materials.len())?;
        Some(EncodedChunk {
            primitives: found.into_iter().zip(materials).map(primitive).collect::<Option<_>>()?,
            holes: self.node(&name).map_or(Vec::new(), |node| Extras::of(&node.extras).holes()),
            snow_name: paths::snow_node(index),
            structure: None,
            name,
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

    /// The positions and triangles of a chunk's solid and its snow.
    pub fn floors(&self, index: IVec2) -> Result<Mesh> {
        let mut floors = Mesh::default();
        for (primitive, sheet) in self.primitives(&paths::chunk_node(index), index) {
            if sheet != Some(Sheet::Bed) {
                let (positions, triangles) = self.asset.surface(primitive)?;
                let vertices = positions
                    .into_iter()
                    .map(|position| Vertex::plain(position, Vec3::Y))
                    .collect();
                floors.append(&Mesh { vertices, triangles });
            }
        }
        Ok(floors)
    }

    /// The file of the picture that has this path, or would if it were not inside.
    pub fn image(&self, path: &str, beside: Beside) -> Option<Vec<u8>> {
        let stem = std::path::Path::new(path).file_stem()?.to_str();
        let index =
            self.asset.root.images.iter().position(|image| image.name.as_deref() == stem)?;
        self.asset.image(Index::new(index as u32), beside).ok()
    }
}
