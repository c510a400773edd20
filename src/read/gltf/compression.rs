//! `EXT_meshopt_compression`, both ways.
//!
//! Writing calls only meshopt's integer code, so no C++ compiler can change the bytes.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub const EXTENSION: &str = "EXT_meshopt_compression";

/// No codec shrinks anything by more than this, which bounds what a damaged file can claim.
const BEST_RATIO: usize = 128;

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

pub fn pack_vertices<T>(values: &[T]) -> Result<Vec<u8>> {
    // The extension knows only version 0 of the codec, which has no levels.
    let mut bytes = meshopt::encode_vertex_buffer_level(values, 0, Some(0))?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

pub fn pack_triangles(indices: &[u32], vertices: usize) -> Result<Vec<u8>> {
    let mut bytes = meshopt::encode_index_buffer(indices, vertices)?;
    bytes.shrink_to_fit();
    Ok(bytes)
}

/// A unit vector as a point on an unfolded octahedron, in steps of `1 / one`.
pub fn octahedral(vector: Vec3, one: i16) -> [i16; 4] {
    let upper = vector.xy() / vector.abs().element_sum();
    let lower = (1.0 - Vec2::new(upper.y, upper.x).abs()).copysign(upper);
    let point = if vector.z >= 0.0 { upper } else { lower } * f32::from(one);
    let point = (point + Vec2::splat(0.5).copysign(point)).as_i16vec2();
    [point.x, point.y, one, one]
}

/// Calls `$decode::<WORDS>` for a stride of that many four-byte words.
macro_rules! by_words {
    ($stride:expr, $decode:ident $arguments:tt, $($words:literal)*) => {
        match $stride {
            $(stride if stride == 4 * $words => $decode::<$words> $arguments,)*
            _ => None,
        }
    };
}

fn unpack_vertices<const WORDS: usize>(bytes: &[u8], count: usize) -> Option<Vec<u32>>
where
    [u32; WORDS]: Default,
{
    meshopt::decode_vertex_buffer::<[u32; WORDS]>(bytes, count).ok().map(Vec::into_flattened)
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
        let indices = match (self.mode, stride) {
            (Mode::Attributes, _) => return self.attributes(bytes),
            (Mode::Triangles, 2 | 4) if count.is_multiple_of(3) => {
                meshopt::decode_index_buffer::<u32>(bytes, count).ok()?
            }
            (Mode::Indices, 2 | 4) => meshopt::decode_index_sequence::<u32>(bytes, count).ok()?,
            _ => return None,
        };
        Some(
            indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect(),
        )
    }

    fn attributes(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        use bytemuck::cast_slice_mut as cast;
        let mut words = by_words!(
            self.byte_stride, unpack_vertices(bytes, self.count), 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
        )?;
        match (self.filter.unwrap_or(Filter::None), self.byte_stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(cast(&mut words)),
            (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(cast(&mut words)),
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(cast(&mut words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(cast(&mut words)),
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
        let packed = pack_vertices(&normals.map(|normal| octahedral(normal, 511))).unwrap();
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
