//! The bytes of one accessor.

use crate::read::gltf::compression::{self, Packing};
use glam::{Vec2, Vec3, Vec4};
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Accessor, Index};

pub struct Stream {
    pub bytes: Vec<u8>,
    pub count: usize,
    /// The bytes of one element, before any compression.
    pub stride: usize,
    pub component: ComponentType,
    pub shape: Type,
    pub normalized: bool,
    pub target: Target,
    /// The least and greatest values, which positions must state.
    pub range: Option<[Vec3; 2]>,
    /// How the bytes are compressed, if they are.
    pub packing: Option<Packing>,
}

impl Stream {
    /// The accessor that reads these bytes from `view`.
    pub fn accessor(&self, view: Index<View>) -> Accessor {
        let end = |which: usize| {
            self.range.map(|range| range[which].as_dvec3().to_array().to_vec().into())
        };
        Accessor {
            buffer_view: Some(view),
            byte_offset: None,
            count: self.count.into(),
            component_type: Valid(GenericComponentType(self.component)),
            type_: Valid(self.shape),
            min: end(0),
            max: end(1),
            normalized: self.normalized,
            name: None,
            sparse: None,
            extensions: None,
            extras: None,
        }
    }
}

const _: () = assert!(
    cfg!(target_endian = "little"),
    "glTF is little-endian, and values are written as they lie in memory"
);

fn bytes_of<T: bytemuck::Pod>(values: impl ExactSizeIterator<Item = T>) -> Vec<u8> {
    let mut bytes = vec![0; values.len() * size_of::<T>()];
    for (slot, value) in bytes.chunks_exact_mut(size_of::<T>()).zip(values) {
        slot.copy_from_slice(bytemuck::bytes_of(&value));
    }
    bytes
}

/// Makes streams, either plain or rounded and compressed. Positions are never rounded, so the
/// error bound and the seams are the same both ways.
#[derive(Clone, Copy)]
pub struct Coder {
    pub compress: bool,
}

pub const PLAIN: Coder = Coder { compress: false };

impl Coder {
    fn attribute<T: bytemuck::Pod>(
        self,
        values: impl ExactSizeIterator<Item = T>,
        component: ComponentType,
        shape: Type,
    ) -> Stream {
        let count = values.len();
        let bytes = if self.compress {
            compression::pack_vertices(&values.collect::<Vec<_>>())
        } else {
            bytes_of(values)
        };
        Stream {
            bytes,
            count,
            stride: size_of::<T>(),
            component,
            shape,
            normalized: component != ComponentType::F32,
            target: Target::ArrayBuffer,
            range: None,
            packing: self.compress.then_some(Packing::Attributes),
        }
    }

    /// Each value is made of one to four `f32`, which are stored as they are.
    pub fn floats<T: bytemuck::Pod>(self, values: impl ExactSizeIterator<Item = T>) -> Stream {
        let shapes = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4];
        self.attribute(values, ComponentType::F32, shapes[size_of::<T>() / size_of::<f32>() - 1])
    }

    pub fn positions(self, values: impl ExactSizeIterator<Item = Vec3> + Clone) -> Stream {
        let range = values
            .clone()
            .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], p| [min.min(p), max.max(p)]);
        Stream { range: Some(range), ..self.floats(values) }
    }

    pub fn normals(self, values: impl ExactSizeIterator<Item = Vec3>) -> Stream {
        if !self.compress {
            return self.floats(values);
        }
        let folded = values.map(|normal| compression::octahedral(normal, 511));
        let stream = self.attribute(folded, ComponentType::I16, Type::Vec3);
        Stream { packing: Some(Packing::Octahedral), ..stream }
    }

    /// Each gets a `w` of 1.
    pub fn tangents(self, values: impl ExactSizeIterator<Item = Vec3>) -> Stream {
        if !self.compress {
            return self.floats(values.map(|tangent| tangent.extend(1.0).to_array()));
        }
        let folded =
            values.map(|tangent| compression::octahedral(tangent, 127).map(|part| part as i8));
        let stream = self.attribute(folded, ComponentType::I8, Type::Vec4);
        Stream { packing: Some(Packing::Octahedral), ..stream }
    }

    pub fn texture_coordinates(self, values: impl ExactSizeIterator<Item = Vec2>) -> Stream {
        if !self.compress {
            return self.floats(values);
        }
        let values = values.map(|uv| (uv * 65_535.0 + 0.5).as_u16vec2());
        self.attribute(values, ComponentType::U16, Type::Vec2)
    }

    /// Compression keeps eight significant bits, so a depth is 0 only if it was.
    pub fn depths(self, values: impl ExactSizeIterator<Item = f32>) -> Stream {
        let (half, kept) = if self.compress { (0x8000, 0xffff_0000) } else { (0, u32::MAX) };
        self.floats(values.map(|depth| f32::from_bits((depth.to_bits() + half) & kept)))
    }

    /// Sixteen bits a channel, because eight band in the darks of linear colour. Compression keeps
    /// eight significant bits of them.
    pub fn colors(self, values: impl ExactSizeIterator<Item = Vec4>) -> Stream {
        let channel = |value: f32| {
            let full = (value * 65_535.0 + 0.5) as u16;
            let dropped = if self.compress { 8 - full.leading_zeros().min(8) } else { 0 };
            full.saturating_add(1 << dropped >> 1) >> dropped << dropped
        };
        let values = values
            .map(|c| [channel(c.x), channel(c.y), channel(c.z), (c.w * 65_535.0 + 0.5) as u16]);
        self.attribute(values, ComponentType::U16, Type::Vec4)
    }

    pub fn indices(self, triangles: &[[u32; 3]], vertices: usize) -> Stream {
        let indices = triangles.as_flattened();
        // 65535 itself restarts a strip, and may not be an index.
        let is_short = vertices <= usize::from(u16::MAX);
        let component = if is_short { ComponentType::U16 } else { ComponentType::U32 };
        let bytes = match (self.compress, is_short) {
            (true, _) => compression::pack_triangles(indices, vertices),
            (false, true) => bytes_of(indices.iter().map(|&index| index as u16)),
            (false, false) => bytes_of(indices.iter().copied()),
        };
        Stream {
            bytes,
            count: indices.len(),
            stride: component.size(),
            component,
            shape: Type::Scalar,
            normalized: false,
            target: Target::ElementArrayBuffer,
            range: None,
            packing: self.compress.then_some(Packing::Triangles),
        }
    }
}
