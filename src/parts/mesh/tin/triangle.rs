//! Triangles of columns, in exact integers.

use glam::{IVec2, IVec3, Vec3};

pub type Triangle = [IVec2; 3];

/// Twice the signed area.
#[inline]
pub fn area(a: IVec2, b: IVec2, c: IVec2) -> i32 {
    (b - a).perp_dot(c - a)
}

/// The box of columns that holds a triangle.
#[inline]
pub fn bounds([a, b, c]: Triangle) -> (IVec2, IVec2) {
    (a.min(b).min(c), a.max(b).max(c))
}

/// Visits each column in or on a triangle but its corners, with their weights there.
#[inline]
pub fn each_column(triangle @ [a, b, c]: Triangle, mut visit: impl FnMut(IVec2, Vec3)) {
    let (min, max) = bounds(triangle);
    let whole = area(a, b, c);
    let per_area = 1.0 / whole as f32;
    let step = IVec3::new(b.y - c.y, c.y - a.y, a.y - b.y);
    for z in min.y..max.y + 1 {
        let first = min.with_y(z);
        let mut weights = IVec3::new(area(b, c, first), area(c, a, first), area(a, b, first));
        for x in min.x..max.x + 1 {
            if weights.min_element() >= 0 && weights.max_element() < whole {
                visit(IVec2::new(x, z), weights.as_vec3() * per_area);
            }
            weights += step;
        }
    }
}
