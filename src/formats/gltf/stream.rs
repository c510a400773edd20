//! The bytes of one accessor.

use glam::Vec3;
use gltf_json::accessor::{ComponentType, Type};
use gltf_json::buffer::Target;

pub struct Stream {
    pub bytes: Vec<u8>,
    pub count: usize,
    pub component: ComponentType,
    pub shape: Type,
    pub normalized: bool,
    pub target: Target,
    /// The least and greatest values, which positions must state.
    pub range: Option<[Vec3; 2]>,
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

impl Stream {
    fn attribute<T: bytemuck::Pod>(
        values: impl ExactSizeIterator<Item = T>,
        component: ComponentType,
        width: usize,
    ) -> Self {
        let shape = [Type::Scalar, Type::Vec2, Type::Vec3, Type::Vec4][width - 1];
        let (count, normalized) = (values.len(), component != ComponentType::F32);
        Self {
            bytes: bytes_of(values),
            count,
            component,
            shape,
            normalized,
            target: Target::ArrayBuffer,
            range: None,
        }
    }

    pub fn floats<T: bytemuck::Pod>(values: impl ExactSizeIterator<Item = T>) -> Self {
        Self::attribute(values, ComponentType::F32, size_of::<T>() / size_of::<f32>())
    }

    pub fn positions(values: impl ExactSizeIterator<Item = Vec3> + Clone) -> Self {
        let range = values
            .clone()
            .fold([Vec3::INFINITY, Vec3::NEG_INFINITY], |[min, max], p| [min.min(p), max.max(p)]);
        Self { range: Some(range), ..Self::floats(values) }
    }

    /// Sixteen bits a channel, because eight band in the darks of linear colour.
    pub fn colors(values: impl ExactSizeIterator<Item = Vec3>) -> Self {
        let channel = |value: f32| (value * 65_535.0 + 0.5) as u16;
        Self::attribute(
            values.map(|c| [channel(c.x), channel(c.y), channel(c.z), u16::MAX]),
            ComponentType::U16,
            4,
        )
    }

    pub fn indices(triangles: &[[u32; 3]], vertices: usize) -> Self {
        let indices = triangles.as_flattened().iter().copied();
        // 65535 itself restarts a strip, and may not be an index.
        let stream = if vertices <= usize::from(u16::MAX) {
            Self::attribute(indices.map(|index| index as u16), ComponentType::U16, 1)
        } else {
            Self::attribute(indices, ComponentType::U32, 1)
        };
        Self { normalized: false, target: Target::ElementArrayBuffer, ..stream }
    }
}
