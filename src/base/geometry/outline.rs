//! A convex shape on the map.

use crate::base::math::nearest_on;
use glam::{DVec2, Vec2};
use quickhull::ConvexHull2d;

/// Its corners, which turn from X towards Z. It may have only one or two.
pub struct Outline(Vec<DVec2>);

impl Outline {
    /// The least that holds some places, of which there is at least one.
    pub fn around(places: impl Iterator<Item = Vec2>) -> Self {
        let places: Vec<_> = places.map(|place| place.to_array().into()).collect();
        let hull = ConvexHull2d::from_points(&places);
        let corners = if hull.vertices().is_empty() { &places[..1] } else { hull.vertices() };
        Self(corners.iter().map(|corner| Vec2::from(corner.to_array()).as_dvec2()).collect())
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.0
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.0.iter().zip(self.0.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    /// The corners of the rectangle round it.
    pub fn extent(&self) -> [DVec2; 2] {
        [DVec2::min, DVec2::max].map(|pick| self.0.iter().copied().fold(self.0[0], pick))
    }

    /// It is 0 inside.
    pub fn distance(&self, place: DVec2) -> f64 {
        if self.sides().all(|[from, to]| (to - from).perp_dot(place - from) > 0.0) {
            return 0.0;
        }
        self.sides().map(|ends| place.distance(nearest_on(place, ends))).fold(f64::MAX, f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_is_to_the_hull_of_any_places() {
        let of = |places: &[[f32; 2]]| Outline::around(places.iter().map(|&own| own.into()));
        let square = of(&[[0.0, 0.0], [2.0, 2.0], [1.0, 1.0], [2.0, 0.0], [0.0, 2.0], [0.0, 0.0]]);
        assert_eq!(square.distance(DVec2::new(0.5, 1.5)), 0.0);
        assert_eq!(square.distance(DVec2::new(5.0, 6.0)), 5.0);
        assert_eq!(of(&[[0.0, 0.0], [1.0, 0.0], [4.0, 0.0]]).distance(DVec2::new(3.0, 2.0)), 2.0);
        assert_eq!(of(&[[1.0, 1.0]; 3]).distance(DVec2::new(1.0, 4.0)), 3.0);
    }
}
