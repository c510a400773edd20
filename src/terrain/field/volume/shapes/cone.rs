use super::form::{Form, radial, segment_distance_squared};
use glam::{DVec2, DVec3};

/// It points up.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Cone {
    pub radius: f64,
    pub half_height: f64,
}

impl Form for Cone {
    fn distance(&self, p: DVec3) -> f64 {
        let p = DVec2::new(radial(p), p.y);
        let tip = DVec2::new(0.0, self.half_height);
        let rim = DVec2::new(self.radius, -self.half_height);
        let nearest = segment_distance_squared(p, tip, rim)
            .min(segment_distance_squared(p, -tip, rim))
            .sqrt();
        if p.y > rim.y && (tip - rim).perp_dot(p - rim) > 0.0 { -nearest } else { nearest }
    }

    fn support(&self, direction: DVec3) -> f64 {
        (self.radius * radial(direction) - self.half_height * direction.y)
            .max(self.half_height * direction.y)
    }

    fn thickness(&self) -> f64 {
        2.0 * self.radius.min(self.half_height)
    }
}
