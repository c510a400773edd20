//! `EXT_meshopt_compression`, both ways, and the reading of `KHR_meshopt_compression`, which extends it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The one that is written.
pub const EXTENSION: &str = "EXT_meshopt_compression";
pub const EXTENSIONS: [&str; 2] = [EXTENSION, "KHR_meshopt_compression"];

/// No codec shrinks anything by more than this, which bounds what a damaged file can claim.
const BEST_RATIO: usize = 1024;

/// What either extension adds to a buffer or a view, given all its extensions.
pub fn added_by(extensions: &Map<String, Value>) -> Option<&Value> {
    EXTENSIONS.iter().find_map(|&name| extensions.get(name))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    Attributes,
    /// Unit vectors, made by [`octahedral`].
    Octahedral,
    Triangles,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// What the extension adds to a buffer view.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PackedView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    filter: Option<Filter>,
}

pub fn pack_vertices<T: bytemuck::NoUninit>(values: &[T]) -> Vec<u8> {
    let count = values.len();
    let stride = size_of::<T>();
    // The extension knows only version 0 of the codec, which has no levels.
    packed(vertexcodec::encode_vertex_buffer_bound(count, stride), |out| {
        vertexcodec::encode_vertex_buffer_level(
            out,
            bytemuck::cast_slice(values),
            count,
            stride,
            0,
            0,
        )
    })
}

pub fn pack_triangles(indices: &[u32], vertices: usize) -> Vec<u8> {
    packed(indexcodec::encode_index_buffer_bound(indices.len(), vertices), |out| {
        indexcodec::encode_index_buffer(out, indices)
    })
}

/// `encode` writes at most `bound` bytes, and returns how many.
fn packed(bound: usize, encode: impl FnOnce(&mut [u8]) -> usize) -> Vec<u8> {
    let mut bytes = vec![0; bound];
    let length = encode(&mut bytes);
    bytes[..length].to_vec()
}

/// A unit vector as a point on an unfolded octahedron, in steps of `1 / one`.
pub fn octahedral(vector: Vec3, one: i16) -> [i16; 4] {
    let upper = vector.xy() / vector.abs().element_sum();
    let lower = (1.0 - Vec2::new(upper.y, upper.x).abs()).copysign(upper);
    let point = if vector.z >= 0.0 { upper } else { lower } * f32::from(one);
    let point = (point + Vec2::splat(0.5).copysign(point)).as_i16vec2();
    [point.x, point.y, one, one]
}

impl PackedView {
    /// What [`Self::new`] was given: the packing, and the stride.
    pub fn form(&self) -> (Packing, usize) {
        let packing = match (self.mode, self.filter) {
            (Mode::Triangles, _) => Packing::Triangles,
            (_, Some(Filter::Octahedral)) => Packing::Octahedral,
            _ => Packing::Attributes,
        };
        (packing, self.byte_stride)
    }

    /// For `count` elements of `stride` bytes, packed into a range of the first buffer.
    pub fn new(
        packing: Packing,
        range: std::ops::Range<usize>,
        count: usize,
        stride: usize,
    ) -> Self {
        Self {
            buffer: 0,
            byte_offset: range.start,
            byte_length: range.len(),
            byte_stride: stride,
            count,
            mode: if packing == Packing::Triangles { Mode::Triangles } else { Mode::Attributes },
            filter: (packing == Packing::Octahedral).then_some(Filter::Octahedral),
        }
    }

    /// `None` if the data is damaged.
    pub fn unpack(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let count = self.count;
        let stride = self.byte_stride;
        if count.checked_mul(stride)? / BEST_RATIO > bytes.len() {
            return None;
        }
        let decode = match (self.mode, stride) {
            (Mode::Attributes, 4..=256) if stride.is_multiple_of(4) => {
                return self.attributes(bytes);
            }
            (Mode::Triangles, 2 | 4) if count.is_multiple_of(3) => indexcodec::decode_index_buffer,
            (Mode::Indices, 2 | 4) => indexcodec::decode_index_sequence,
            _ => return None,
        };
        let mut indices: Vec<u32> = bytemuck::try_zeroed_vec(count).ok()?;
        decode(&mut indices, bytes).ok()?;
        Some(
            indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect(),
        )
    }

    fn attributes(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        use bytemuck::cast_slice_mut as cast;
        let Self { count, byte_stride: stride, .. } = *self;
        let mut words: Vec<u32> = bytemuck::try_zeroed_vec(count * stride / 4).ok()?;
        vertexcodec::decode_vertex_buffer(cast(&mut words), count, stride, bytes).ok()?;
        match (self.filter.unwrap_or(Filter::None), stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => vertexfilter::decode_filter_oct8(cast(&mut words)),
            (Filter::Octahedral, 8) => vertexfilter::decode_filter_oct16(cast(&mut words)),
            (Filter::Quaternion, 8) => vertexfilter::decode_filter_quat(cast(&mut words)),
            (Filter::Exponential, _) => vertexfilter::decode_filter_exp(&mut words),
            (Filter::Color, 4) => vertexfilter::decode_filter_color8(cast(&mut words)),
            (Filter::Color, 8) => vertexfilter::decode_filter_color16(cast(&mut words)),
            _ => return None,
        }
        Some(bytemuck::cast_slice(&words).to_vec())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normals_come_back_within_a_third_of_a_degree() {
        let normals = [Vec3::Y, Vec3::NEG_Z, Vec3::new(0.3, 0.8, -0.5), Vec3::new(-0.7, -0.1, 0.2)]
            .map(Vec3::normalize);
        let packed = pack_vertices(&normals.map(|normal| octahedral(normal, 511)));
        let view = PackedView::new(Packing::Octahedral, 0..packed.len(), normals.len(), 8);
        let read: Vec<[i16; 4]> =
            view.unpack(&packed).unwrap().chunks(8).map(bytemuck::pod_read_unaligned).collect();
        for (normal, [x, y, z, _]) in normals.into_iter().zip(read) {
            let read = Vec3::new(x.into(), y.into(), z.into()) / 32_767.0;
            assert!(read.distance(normal) < 0.0058, "{normal} became {read}");
        }
        assert_eq!(view.unpack(&packed[..packed.len() - 1]), None);
    }
}
