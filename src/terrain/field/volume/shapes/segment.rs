use super::form::Form;
use glam::DVec3;

/// The sine of 6°: a stretch that is nearer to upright has no way down.
const UPRIGHT: f64 = 0.1;

/// One stretch of a tube: the convex hull of two spheres.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Segment {
    start: DVec3,
    start_radius: f64,
    axis: DVec3,
    length: f64,
    /// Radius gained over a unit of length.
    taper: f64,
    /// How far along the axis the nearest sphere shifts for each unit away from it.
    lean: f64,
    /// The way down to a flat floor, and the share of the radius at which that lies.
    floor: Option<(DVec3, f64)>,
}

impl Segment {
    pub fn new(start: (DVec3, f64), end: (DVec3, f64)) -> Self {
        let ball = |(start, start_radius)| Self {
            start,
            start_radius,
            axis: DVec3::Y,
            length: 0.0,
            taper: 0.0,
            lean: 0.0,
            floor: None,
        };
        let length = start.0.distance(end.0);
        if length <= (end.1 - start.1).abs() {
            return ball(if start.1 > end.1 { start } else { end });
        }
        let taper = (end.1 - start.1) / length;
        let lean = taper / (1.0 - taper * taper).sqrt();
        Self { axis: (end.0 - start.0) / length, length, taper, lean, ..ball(start) }
    }

    /// With a flat floor this share of its radius above its bottom. An upright stretch has none.
    #[must_use]
    pub fn with_floor(self, share: f64) -> Self {
        let down = if self.length == 0.0 {
            DVec3::NEG_Y
        } else {
            DVec3::NEG_Y.reject_from_normalized(self.axis)
        };
        let has_floor = share > 0.0 && down.length() > UPRIGHT;
        Self { floor: has_floor.then(|| (down.normalize(), 1.0 - share)), ..self }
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
        let radius = self.start_radius + self.taper * along;
        let round = (offset - self.axis * along).length() - radius;
        // The floor runs on straight under the round ends, so that it does not dent the next stretch.
        self.floor.map_or(round, |(down, share)| round.max(offset.dot(down) - share * radius))
    }

    fn lipschitz_bound(&self) -> f64 {
        // A floor follows the radius, which follows the nearest sphere.
        1.0 + self.floor.map_or(0.0, |_| self.taper.abs() * (1.0 + self.lean.abs()))
    }

    fn support(&self, direction: DVec3) -> f64 {
        let gain = self.length * (self.axis.dot(direction) + self.taper);
        self.start.dot(direction) + self.start_radius + gain.max(0.0)
    }

    fn thickness(&self) -> f64 {
        2.0 * (self.start_radius + (self.taper * self.length).min(0.0))
    }
}
