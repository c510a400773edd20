//! Triangles of columns, in exact integers.

use glam::IVec2;

pub type Triangle = [IVec2; 3];

/// Twice the signed area.
#[inline]
pub fn area(a: IVec2, b: IVec2, c: IVec2) -> i32 {
    (b - a).perp_dot(c - a)
}
