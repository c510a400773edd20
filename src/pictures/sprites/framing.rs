//! One scale and one pivot that fit every view on the canvas.

use crate::pictures::render::{Camera, Orientation, TracedScene};
use glam::{Vec2, Vec3};

/// The centre of the bounds' floor.
pub fn base(scene: &TracedScene) -> Vec3 {
    scene.center + Vec3::Y * scene.bounds.min.y as f32
}

/// What a view covers, in metres rightward and downward from the pivot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub min: Vec2,
    pub max: Vec2,
    /// The farthest point, in space.
    pub radius: f32,
}

impl Reach {
    pub const NONE: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY, radius: 0.0 };

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            radius: self.radius.max(other.radius),
        }
    }

    /// Never zero, so that it can be divided by.
    pub fn size(self) -> Vec2 {
        (self.max - self.min).max(Vec2::splat(1e-9))
    }
}

/// With no points, the pivot alone.
pub fn reach(points: impl Iterator<Item = Vec3>, pivot: Vec3, orientation: &Orientation) -> Reach {
    let of_point = |point: Vec3| {
        let at = orientation.project(point - pivot);
        Reach { min: at, max: at, radius: point.distance(pivot) }
    };
    points.map(of_point).reduce(Reach::union).unwrap_or(of_point(pivot))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Framing {
    pub size: [usize; 2],
    pub pixel_metres: f32,
    /// Pixels from the canvas's top left corner; whole, so that engines draw frames unblurred.
    pub pivot: Vec2,
}

impl Framing {
    /// Centres `reach` on the canvas, as large as leaves `margin` pixels clear on every side.
    pub fn fit(reach: Reach, size: [usize; 2], margin: f32) -> Self {
        let canvas = Vec2::from_array(size.map(|side| side as f32));
        // One more pixel pays for rounding the pivot.
        let pixel_metres = (reach.size() / (canvas - 2.0 * margin - 1.0)).max_element();
        let pivot = (canvas * 0.5 - (reach.min + reach.max) * 0.5 / pixel_metres).round();
        Self { size, pixel_metres, pivot }
    }

    /// The least canvas that holds `reach` at a given scale, with `margin` pixels clear.
    pub fn at_scale(reach: Reach, pixel_metres: f32, margin: f32) -> Self {
        let pivot = (margin - reach.min / pixel_metres).ceil();
        let size = (pivot + reach.max / pixel_metres + margin).ceil().min(Vec2::splat(1e9));
        Self { size: size.to_array().map(|side| side as usize), pixel_metres, pivot }
    }

    pub fn camera(&self, orientation: Orientation, pivot: Vec3) -> Camera {
        Camera::new(orientation, self.size, self.pixel_metres, pivot, self.pivot)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reach_is_counted_from_the_pivot_with_y_downward() {
        let points = [Vec3::new(-1.0, 0.0, 5.0), Vec3::new(3.0, 4.0, 0.0)];
        let seen = reach(points.into_iter(), Vec3::X, &Orientation::new(0.0, 0.0));
        assert_eq!(
            seen,
            Reach { min: Vec2::new(-2.0, -4.0), max: Vec2::new(2.0, 0.0), radius: 29f32.sqrt() }
        );
    }

    #[test]
    fn the_tighter_axis_sets_the_scale() {
        let tall = Reach { min: Vec2::new(-10.0, -50.0), max: Vec2::new(10.0, 0.0), ..Reach::NONE };
        let framing = Framing::fit(tall, [64, 103], 1.0);
        assert_eq!((framing.pixel_metres, framing.pivot), (0.5, Vec2::new(32.0, 102.0)));
    }

    #[test]
    fn a_fixed_scale_sizes_the_canvas() {
        let framing = Framing::at_scale(
            Reach { min: Vec2::new(-1.1, -5.0), max: Vec2::new(2.0, 0.3), ..Reach::NONE },
            0.25,
            1.0,
        );
        assert_eq!((framing.size, framing.pivot), ([15, 24], Vec2::new(6.0, 21.0)));
    }

    #[test]
    fn the_margin_survives_rounding_the_pivot() {
        for step in 0..100 {
            let reach = Reach {
                min: Vec2::splat(-0.37 * step as f32),
                max: Vec2::splat(9.0),
                ..Reach::NONE
            };
            let Framing { pixel_metres, pivot, .. } = Framing::fit(reach, [16; 2], 1.0);
            assert!((pivot + reach.min / pixel_metres).min_element() > 0.999);
            assert!((pivot + reach.max / pixel_metres).max_element() < 15.001);
        }
    }
}
