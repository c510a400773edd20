//! Small numeric tools that give the same bits on every platform.

mod bounds;
pub mod color;
pub mod noise;
mod random;
pub mod spline;
mod vectorised;

pub use bounds::Bounds;
pub use random::Seed;
pub use vectorised::vectorised;

use glam::{DMat3, DVec2, DVec3, Mat3, Mat4, Quat, Vec3, Vec4};

/// Points that each turn this many degrees from the last spread evenly.
const GOLDEN_ANGLE: f64 = 137.507_764;

/// Sine and cosine of an angle in degrees, exact at multiples of 90.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    let wrapped = degrees.rem_euclid(360.0);
    let quarter = (wrapped / 90.0).floor();
    let (sin, cos) = libm::sincos((wrapped - quarter * 90.0).to_radians());
    match quarter as u8 % 4 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    }
}

/// The direction of point `number` of a sunflower spiral, as the cosine and sine of its angle.
pub fn sunflower(number: usize) -> DVec2 {
    let (sin, cos) = sin_cos(GOLDEN_ANGLE * number as f64);
    DVec2::new(cos, sin)
}

/// Direction `number` of `count` that are spread evenly over the sphere, from the zenith down.
pub fn on_sphere(number: usize, count: usize) -> DVec3 {
    let y = 1.0 - (2 * number + 1) as f64 / count as f64;
    let across = sunflower(number) * (1.0 - y * y).sqrt();
    DVec3::new(across.y, y, across.x)
}

/// The share of the way along a segment at which it is nearest to a point. Both count from its start.
#[inline]
pub fn nearest_share(point: DVec3, end: DVec3) -> f64 {
    (point.dot(end) / end.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// Halves a range so many times, and returns where in it `is_before` turns false.
pub fn bisect([mut low, mut high]: [f64; 2], steps: u32, is_before: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..steps {
        let middle = low.midpoint(high);
        *(if is_before(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}

/// A whole number that orders as this one does, for the key of a heap.
#[inline]
pub fn ordered(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

/// The point of a segment on the map that is nearest to a place, as its share of the way along.
#[inline]
pub fn share_along(place: DVec2, [from, to]: [DVec2; 2]) -> f64 {
    nearest_share((place - from).extend(0.0), (to - from).extend(0.0))
}

/// That point itself.
#[inline]
pub fn nearest_on(place: DVec2, ends: [DVec2; 2]) -> DVec2 {
    ends[0].lerp(ends[1], share_along(place, ends))
}

/// The unit vector in XZ that points to an azimuth: south at 0, and east at 90.
pub fn heading(azimuth: f64) -> DVec2 {
    sin_cos(azimuth).into()
}

/// Turns about X, then Y, then Z, by angles in degrees.
pub fn rotation(degrees: DVec3) -> DMat3 {
    let [(sx, cx), (sy, cy), (sz, cz)] = degrees.to_array().map(sin_cos);
    let about_x = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cx, sx, 0.0, -sx, cx]);
    let about_y = DMat3::from_cols_array(&[cy, 0.0, -sy, 0.0, 1.0, 0.0, sy, 0.0, cy]);
    let about_z = DMat3::from_cols_array(&[cz, sz, 0.0, -sz, cz, 0.0, 0.0, 0.0, 1.0]);
    about_z * about_y * about_x
}

/// The rotation that X, Y, Z and W stand for, whatever their length.
pub fn quaternion(parts: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(parts).normalize_or(Vec4::W))
}

/// Turns a normal as `transform` turns the surface, even where that flattens or mirrors it.
pub fn turn_normal(transform: Mat4, normal: Vec3) -> Vec3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = Mat3::from_mat4(transform);
    let cofactors = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
    (cofactors * normal * x.dot(cofactors.x_axis).signum()).normalize_or(Vec3::Y)
}

/// 0 at `from`, 1 at `to`, clamped beyond. With equal ends it is a step.
#[inline]
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    if from == to {
        return f32::from(value >= to);
    }
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// [`ramp`] with level ends.
#[inline]
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ramp(from, to, value);
    t * t * (3.0 - 2.0 * t)
}

#[inline]
pub fn square(value: f32) -> f32 {
    value * value
}

/// Exactly `a` where `t` is 0 or `a` equals `b`.
#[inline]
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// The nearest integer that an `i32` holds, and the same as a float. Baseline x86-64 would call a library
/// for `round`, and a cast does not vectorise.
#[inline]
pub fn nearest_int(value: f64) -> (i32, f64) {
    /// A sum with this has no fraction, and the integer in its low bits.
    const SHIFT: f64 = (3u64 << 51) as f64;
    let shifted = value.clamp(i32::MIN.into(), i32::MAX.into()) + SHIFT;
    (shifted.to_bits() as i32, shifted - SHIFT)
}

/// `floor` as an integer.
#[inline]
pub fn floor_to_int(value: f64) -> i32 {
    let (nearest, rounded) = nearest_int(value);
    nearest.saturating_sub(i32::from(rounded > value))
}

/// Bayer's order of the pixels of a square, in which any few neighbours are well spread.
pub const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floors_are_the_librarys_up_to_the_ends_of_the_integers() {
        let values = [
            0.0,
            1e-300,
            0.5,
            1.0 - f64::EPSILON,
            1.5,
            2.5,
            7.0,
            2147483647.5,
            1e30,
            f64::INFINITY,
        ];
        for value in values.into_iter().flat_map(|value| [value, -value]) {
            assert_eq!(floor_to_int(value), value.floor() as i32, "{value}");
        }
    }

    #[test]
    fn right_angles_are_exact() {
        assert_eq!(sin_cos(90.0), (1.0, 0.0));
        assert_eq!(sin_cos(-180.0), (0.0, -1.0));
        assert_eq!(sin_cos(630.0), (-1.0, 0.0));
        assert!((sin_cos(210.0).0 + 0.5).abs() < 1e-15);
    }

    #[test]
    fn rotation_turns_about_x_first() {
        assert_eq!(rotation(DVec3::new(90.0, 90.0, 0.0)) * DVec3::Y, DVec3::X);
        assert_eq!(rotation(DVec3::new(0.0, 0.0, 90.0)) * DVec3::X, DVec3::Y);
    }

    #[test]
    fn floor_rounds_negatives_down() {
        assert_eq!([-1.5, -1.0, 0.0, 2.9].map(floor_to_int), [-2, -1, 0, 2]);
    }
}
