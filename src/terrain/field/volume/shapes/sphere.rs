use super::form::Form;
use glam::DVec3;

#[derive(Clone, Debug, serde::Serialize)]
pub struct Sphere {
    pub radius: f64,
}

impl Form for Sphere {
    #[inline]
    fn distance(&self, p: DVec3) -> f64 {
        p.length() - self.radius
    }

    fn support(&self, _: DVec3) -> f64 {
        self.radius
    }

    fn thickness(&self) -> f64 {
        2.0 * self.radius
    }
}
