//! Points and triangles.

use glam::Vec3;

/// The point of a triangle nearest to `p`, as weights of its corners, and its squared distance.
#[inline]
pub fn nearest(p: Vec3, corners: [Vec3; 3]) -> (Vec3, f32) {
    nearest_unless_beyond(p, corners, f32::INFINITY).unwrap_or((Vec3::X, f32::INFINITY))
}

/// The same, or `None` if it is plain that the point is farther off than `reach`, which is quick to tell.
#[inline(always)]
pub fn nearest_unless_beyond(p: Vec3, [a, b, c]: [Vec3; 3], reach: f32) -> Option<(Vec3, f32)> {
    let ab = b - a;
    let ac = c - a;
    let ap = p - a;
    let normal = ab.cross(ac);
    let area = normal.length_squared();
    let v = ap.cross(ac).dot(normal);
    let w = ab.cross(ap).dot(normal);
    let u = area - v - w;
    let height = ap.dot(normal);
    // Each is a distance from the plane, or beyond a side, times lengths that need no root. The slack covers rounding.
    let most = 1.01 * reach * reach * area;
    let is_beyond =
        |weight: f32, side: Vec3| (weight < 0.0) & (weight * weight > most * side.length_squared());
    if (area > 1e-12)
        & ((height * height > most) | is_beyond(u, c - b) | is_beyond(v, ac) | is_beyond(w, ab))
    {
        return None;
    } else if v >= 0.0 && w >= 0.0 && v + w <= area && area > 0.0 {
        return Some((Vec3::new(u, v, w) / area, height * height / area));
    }
    let on_side = |offset: Vec3, side: Vec3| {
        let share =
            (offset.dot(side) / side.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        (share, (offset - side * share).length_squared())
    };
    let (s, to_ab) = on_side(ap, ab);
    let (t, to_ac) = on_side(ap, ac);
    let (u, to_bc) = on_side(p - b, c - b);
    Some(if to_ab <= to_ac && to_ab <= to_bc {
        (Vec3::new(1.0 - s, s, 0.0), to_ab)
    } else if to_ac <= to_bc {
        (Vec3::new(1.0 - t, 0.0, t), to_ac)
    } else {
        (Vec3::new(0.0, 1.0 - u, u), to_bc)
    })
}

/// Along the normal, and as long as twice the area.
#[inline]
pub fn cross([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// So many points spread evenly over a triangle: a Fibonacci lattice, mapped to keep areas.
pub fn spread([a, b, c]: [Vec3; 3], count: u32) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |n| {
        let outward = ((n as f32 + 0.5) / count as f32).sqrt();
        let across = (0.5 + f64::from(n) * 0.618_033_988_749_895).fract() as f32;
        a.lerp(b.lerp(c, across), outward)
    })
}

/// The [`sharpness`] under which a triangle is a sliver: 6°.
pub const SLIVER: f32 = 0.011;

/// The square of the sine of the least angle.
#[inline]
pub fn sharpness([a, b, c]: [Vec3; 3]) -> f32 {
    let ab = a.distance_squared(b);
    let bc = b.distance_squared(c);
    let ca = c.distance_squared(a);
    let longest_two = (f64::from(ab) * f64::from(bc)).max(f64::from(ca) * f64::from(ab.max(bc)));
    (cross([a, b, c]).as_dvec3().length_squared() / longest_two) as f32
}

/// Whether a segment passes from one side of a triangle to the other, through it.
pub fn is_pierced(corners: [Vec3; 3], ends: [Vec3; 2]) -> bool {
    let [a, b, c] = corners.map(|p| p.as_dvec3());
    let [from, to] = ends.map(|p| p.as_dvec3());
    let normal = (b - a).cross(c - a);
    let sides = || [(a, b), (b, c), (c, a)].map(|(p, q)| (p - from).cross(q - from).dot(to - from));
    normal.dot(from - a) * normal.dot(to - a) < 0.0
        && (sides().iter().all(|&side| side >= 0.0) || sides().iter().all(|&side| side <= 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_point_may_be_inside_on_a_side_or_at_a_corner() {
        let triangle = [Vec3::ZERO, Vec3::X * 4.0, Vec3::Z * 4.0];
        assert_eq!(nearest(Vec3::new(1.0, 3.0, 1.0), triangle), (Vec3::new(0.5, 0.25, 0.25), 9.0));
        assert_eq!(nearest(Vec3::new(3.0, 0.0, 3.0), triangle), (Vec3::new(0.0, 0.5, 0.5), 2.0));
        assert_eq!(nearest(Vec3::new(-1.0, 0.0, -1.0), triangle), (Vec3::X, 2.0));
    }
}
