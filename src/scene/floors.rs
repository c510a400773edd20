//! Finds how far points hang over a mesh.

use crate::base::geometry::Mesh;
use crate::terrain::field::{ColumnRect, Grid};
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles};

/// How far outside a triangle a point still counts as over it, as a share of the triangle.
const SLACK: f64 = 1e-4;

/// How far each point hangs over the face that is nearest to it, straight up or down and within `reach`. It is 0
/// if the point is sunk into that face, or there is none.
pub fn gaps(mesh: &Mesh, points: &[Vec3], reach: f32) -> Vec<f32> {
    // Points are far fewer than faces, so they are the ones to be sorted into bins.
    let [min, max] = outline(points.iter().copied());
    let side = points.len().isqrt() as i32 * 2;
    let rect = ColumnRect { min: IVec2::ZERO, max: IVec2::splat(side) };
    let bin = |place: Vec2| ((place - min) / (max - min) * side as f32).as_ivec2();
    let mut bins = Grid::from_fn(rect, |_| Vec::new());
    for (number, point) in points.iter().enumerate() {
        bins[rect.nearest(bin(point.xz()))].push(number);
    }
    let mut nearest = vec![f32::INFINITY; points.len()];
    for corners in mesh.faces() {
        let [min, max] = outline(corners.into_iter());
        let near = ColumnRect { min: bin(min), max: bin(max) }.clipped(rect);
        for &number in near.columns().flat_map(|at| &bins[at]) {
            let point = points[number];
            let is_near = point.xz().clamp(min, max) == point.xz();
            if let Some(gap) = is_near.then(|| height_over(corners, point)).flatten()
                && (gap.abs(), gap) < (nearest[number].abs(), nearest[number])
            {
                nearest[number] = gap;
            }
        }
    }
    nearest.into_iter().map(|gap| if (0.0..=reach).contains(&gap) { gap } else { 0.0 }).collect()
}

/// The corners of a rectangle a millimetre larger than some points, seen from above.
fn outline(points: impl Iterator<Item = Vec3>) -> [Vec2; 2] {
    points.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[min, max], point| {
        [min.min(point.xz() - 1e-3), max.max(point.xz() + 1e-3)]
    })
}

/// `None` unless the triangle faces up, and is straight under or over the point.
fn height_over(mut corners: [Vec3; 3], point: Vec3) -> Option<f32> {
    // A file may start the triangle at another corner, and must give the same result.
    let first = (0..3).min_by_key(|&corner| corners[corner].to_array().map(f32::to_bits));
    corners.rotate_left(first.unwrap_or(0));
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - point.as_dvec3());
    let area = |from: DVec3, to: DVec3| to.xz().perp_dot(from.xz());
    let weights = DVec3::new(area(b, c), area(c, a), area(a, b));
    let whole = weights.element_sum();
    (whole > 0.0 && weights.min_element() >= -SLACK * whole)
        .then(|| (-weights.dot(DVec3::new(a.y, b.y, c.y)) / whole) as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_face_that_looks_up_from_straight_below_is_a_floor() {
        let [a, b, c] = [Vec3::ZERO, Vec3::Z * 4.0, Vec3::new(4.0, 4.0, 0.0)];
        assert_eq!(height_over([a, b, c], Vec3::new(1.0, 3.0, 1.0)), Some(2.0));
        assert_eq!(height_over([a, c, b], Vec3::new(1.0, 3.0, 1.0)), None);
        assert_eq!(height_over([a, b, c], Vec3::splat(3.0)), None);
    }
}
