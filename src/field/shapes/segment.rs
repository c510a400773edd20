use super::form::Form;
use glam::DVec3;

/// One stretch of a tube: the convex hull of two spheres.
#[derive(Clone, Debug)]
pub struct Segment {
    start: DVec3,
    start_radius: f64,
    axis: DVec3,
    length: f64,
    /// Radius gained over a unit of length.
    taper: f64,
    /// How far along the axis the nearest sphere shifts for each unit away from it.
    lean: f64,
}

impl Segment {
    pub fn new(start: (DVec3, f64), end: (DVec3, f64)) -> Self {
        let length = start.0.distance(end.0);
        if length <= (end.1 - start.1).abs() {
            let (start, start_radius) = if start.1 > end.1 { start } else { end };
            return Self {
                start,
                start_radius,
                axis: DVec3::Y,
                length: 0.0,
                taper: 0.0,
                lean: 0.0,
            };
        }
        let taper = (end.1 - start.1) / length;
        let lean = taper / (1.0 - taper * taper).sqrt();
        Self {
            start: start.0,
            start_radius: start.1,
            axis: (end.0 - start.0) / length,
            length,
            taper,
            lean,
        }
    }
}

impl Form for Segment {
    #[inline]
    fn distance(&self, p: DVec3) -> f64 {
        let offset = p - self.start;
        let mut along = offset.dot(self.axis);
        if self.lean != 0.0 {
            along += self.lean * (offset - self.axis * along).length();
        }
        let along = along.max(0.0).min(self.length);
        (offset - self.axis * along).length() - (self.start_radius + self.taper * along)
    }

    fn support(&self, direction: DVec3) -> f64 {
        let gain = self.length * (self.axis.dot(direction) + self.taper);
        self.start.dot(direction) + self.start_radius + gain.max(0.0)
    }

    fn thickness(&self) -> f64 {
        2.0 * (self.start_radius + (self.taper * self.length).min(0.0))
    }
}
