//! The camera: orthographic, or with a lens.

use crate::base::geometry::rays::RayDirection;
use crate::base::math::sin_cos;
use glam::{DVec3, Vec2, Vec3};

/// The axes of camera space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orientation {
    pub right: Vec3,
    pub up: Vec3,
    /// Toward the viewer.
    pub back: Vec3,
}

impl Orientation {
    /// At yaw 0 the viewer stands to the south (+Z), at 90 to the east; pitch is above the horizon.
    pub fn new(yaw: f64, pitch: f64) -> Self {
        let (east, south) = sin_cos(yaw);
        let (rise, run) = sin_cos(pitch);
        Self {
            right: DVec3::new(south, 0.0, -east).as_vec3(),
            up: DVec3::new(-east * rise, run, -south * rise).as_vec3(),
            back: DVec3::new(east * run, rise, south * run).as_vec3(),
        }
    }

    /// Looking along a direction, level. Looking straight up or down, north is up the picture.
    pub fn looking(direction: DVec3) -> Self {
        let back = -direction.normalize();
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        Self { right: right.as_vec3(), up: back.cross(right).as_vec3(), back: back.as_vec3() }
    }

    #[inline]
    pub fn to_camera(self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.right), vector.dot(self.up), vector.dot(self.back))
    }

    /// Metres rightward and downward in the picture.
    #[inline]
    pub fn project(&self, vector: Vec3) -> Vec2 {
        Vec2::new(vector.dot(self.right), -vector.dot(self.up))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub orientation: Orientation,
    /// Width and height in pixels.
    pub size: [usize; 2],
    pub pixel_metres: f32,
    /// Where scene space's origin appears, in pixels from the picture's top left corner.
    origin_pixel: Vec2,
    pub(super) direction: RayDirection,
    pub(super) lens: Option<Lens>,
}

/// Makes rays spread from one point.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// The point that rays start from, in scene space.
    pub eye: Vec3,
    /// From the eye to the picture, in pixels.
    pub focal_length: f32,
}

impl Camera {
    /// A camera that shows `point`, in scene space, at `pixel`.
    pub fn new(
        orientation: Orientation,
        size: [usize; 2],
        pixel_metres: f32,
        point: Vec3,
        pixel: Vec2,
    ) -> Self {
        let origin_pixel = pixel - orientation.project(point) / pixel_metres;
        Self {
            orientation,
            size,
            pixel_metres,
            origin_pixel,
            direction: RayDirection::new(-orientation.back),
            lens: None,
        }
    }

    pub fn perspective(orientation: Orientation, size: [usize; 2], lens: Lens) -> Self {
        let middle = Vec2::from(size.map(|side| side as f32)) / 2.0;
        Self { lens: Some(lens), ..Self::new(orientation, size, 1.0, Vec3::ZERO, middle) }
    }

    /// The way that a place in the picture lies.
    #[inline]
    pub fn toward(&self, pixel: Vec2) -> Vec3 {
        match self.lens {
            Some(lens) => self.ray_origin(pixel, -lens.focal_length).normalize(),
            None => self.direction.unit,
        }
    }

    /// The width of a pixel, in metres, at a distance along a ray.
    #[inline]
    pub(super) fn pixel_at(&self, distance: f32) -> f32 {
        self.lens.map_or(self.pixel_metres, |lens| distance / lens.focal_length)
    }

    /// A distance along a ray, counted in the widths of the pixels on the way.
    #[inline]
    pub(super) fn in_pixels(&self, distance: f32) -> f32 {
        match self.lens {
            // Ground is seen at a glancing angle, where a pixel spans several widths of depth.
            Some(lens) => 0.25 * lens.focal_length * libm::logf(distance.max(1e-3)),
            None => distance / self.pixel_metres,
        }
    }

    /// The reverse.
    #[inline]
    pub(super) fn in_metres(&self, pixels: f32) -> f32 {
        self.lens
            .map_or(pixels * self.pixel_metres, |lens| libm::expf(4.0 * pixels / lens.focal_length))
    }

    /// Where the ray through a place in the picture starts, `distance` before the origin.
    #[inline]
    pub(super) fn ray_origin(&self, pixel: Vec2, distance: f32) -> Vec3 {
        self.offset(pixel - self.origin_pixel) + self.orientation.back * distance
    }

    /// A step across the picture, in scene space.
    #[inline]
    pub(super) fn offset(&self, pixels: Vec2) -> Vec3 {
        (self.orientation.right * pixels.x - self.orientation.up * pixels.y) * self.pixel_metres
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_0_looks_north_and_yaw_90_looks_west() {
        assert_eq!(
            Orientation::new(0.0, 0.0),
            Orientation { right: Vec3::X, up: Vec3::Y, back: Vec3::Z }
        );
        assert_eq!(
            Orientation::new(90.0, 0.0),
            Orientation { right: -Vec3::Z, up: Vec3::Y, back: Vec3::X }
        );
    }

    #[test]
    fn looking_straight_down_north_is_up() {
        assert_eq!(
            Orientation::new(0.0, 90.0).project(Vec3::new(1.0, 9.0, -2.0)),
            Vec2::new(1.0, -2.0)
        );
    }
}
