//! Pictures of the level from straight above.

mod layout;

pub use layout::{Layout, Piece};

use crate::field::{Patch, Span};
use crate::level::Green;
use crate::math::color::encode_normal;
use crate::raster::Raster;
use glam::Vec3;

/// The part of the terrain normal map that a chunk covers: red east, green north, blue up.
pub fn normal_piece(patch: &Patch, span: Span, layout: &Layout, green: Green) -> Piece<[u8; 3]> {
    let normal =
        |at| if patch.column(at).top.is_finite() { patch.summit(at).normal } else { Vec3::Y };
    let normals = Raster {
        width: span.width(),
        height: span.height(),
        values: span.columns().map(normal).collect(),
    };
    layout.piece(span, |x, y| {
        let normal = normals.mix(normals.taps(x, y), |normal| normal).normalize_or(Vec3::Y);
        encode_normal(Vec3::new(normal.x, -normal.z * green.sign(), normal.y))
    })
}
