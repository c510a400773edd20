use super::form::Form;
use glam::DVec3;

/// A box whose edges are rounded within its size.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Cuboid {
    pub half_size: DVec3,
    pub round: f64,
}

impl Form for Cuboid {
    #[inline]
    fn distance(&self, p: DVec3) -> f64 {
        let beyond = p.abs() - (self.half_size - self.round);
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0) - self.round
    }

    fn support(&self, direction: DVec3) -> f64 {
        (self.half_size - self.round).dot(direction.abs()) + self.round
    }

    fn thickness(&self) -> f64 {
        2.0 * self.half_size.min_element()
    }
}
