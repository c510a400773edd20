use super::form::{Form, extruded, segment_distance_squared};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::sync::Arc;

/// A polygon in XZ, wound either way, extruded along Y. Where it crosses itself, overlaps cancel.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Prism {
    pub outline: Arc<[DVec2]>,
    pub half_height: f64,
}

impl Prism {
    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        self.outline.iter().copied().zip(self.outline.iter().copied().cycle().skip(1))
    }

    pub fn area(&self) -> f64 {
        self.sides().map(|(from, to)| from.perp_dot(to)).sum::<f64>().abs() / 2.0
    }
}

impl Form for Prism {
    fn distance(&self, p: DVec3) -> f64 {
        let flat = p.xz();
        let mut nearest = f64::INFINITY;
        let mut sign = 1.0;
        for (from, to) in self.sides() {
            nearest = nearest.min(segment_distance_squared(flat, from, to));
            if (from.y > flat.y) != (to.y > flat.y)
                && ((to - from).perp_dot(flat - from) > 0.0) == (to.y > from.y)
            {
                sign = -sign;
            }
        }
        extruded(sign * nearest.sqrt(), p.y.abs() - self.half_height)
    }

    fn support(&self, direction: DVec3) -> f64 {
        let farthest =
            self.outline.iter().map(|corner| corner.dot(direction.xz())).fold(f64::MIN, f64::max);
        farthest + self.half_height * direction.y.abs()
    }

    /// The width of a rectangle with the outline's area and perimeter, or the height.
    fn thickness(&self) -> f64 {
        let mean_side = self.sides().map(|(from, to)| from.distance(to)).sum::<f64>() / 4.0;
        (mean_side - (mean_side * mean_side - self.area()).max(0.0).sqrt())
            .min(2.0 * self.half_height)
    }
}
