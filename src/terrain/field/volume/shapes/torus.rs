use super::form::{Form, radial};
use glam::{DVec2, DVec3};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Torus {
    /// From the axis to the middle of the tube.
    pub radius: f64,
    pub tube_radius: f64,
}

impl Form for Torus {
    #[inline]
    fn distance(&self, p: DVec3) -> f64 {
        DVec2::new(radial(p) - self.radius, p.y).length() - self.tube_radius
    }

    fn support(&self, direction: DVec3) -> f64 {
        self.radius * radial(direction) + self.tube_radius
    }

    fn thickness(&self) -> f64 {
        2.0 * self.tube_radius
    }
}
