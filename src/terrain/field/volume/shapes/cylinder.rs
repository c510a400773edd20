use super::form::{Form, extruded, radial};
use glam::DVec3;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Cylinder {
    pub radius: f64,
    pub half_height: f64,
}

impl Form for Cylinder {
    #[inline]
    fn distance(&self, p: DVec3) -> f64 {
        extruded(radial(p) - self.radius, p.y.abs() - self.half_height)
    }

    fn support(&self, direction: DVec3) -> f64 {
        self.radius * radial(direction) + self.half_height * direction.y.abs()
    }

    fn thickness(&self) -> f64 {
        2.0 * self.radius.min(self.half_height)
    }
}
