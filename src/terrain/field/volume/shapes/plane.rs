use super::form::Form;
use glam::DVec3;

/// Everything behind a unit normal.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Plane {
    pub normal: DVec3,
}

impl Form for Plane {
    fn distance(&self, p: DVec3) -> f64 {
        p.dot(self.normal)
    }

    fn support(&self, direction: DVec3) -> f64 {
        if direction.abs_diff_eq(self.normal, 1e-12) { 0.0 } else { f64::INFINITY }
    }

    fn thickness(&self) -> f64 {
        f64::INFINITY
    }
}
