//! A perspective picture to take.

use super::Sun;
use crate::base::math::sin_cos;
use crate::base::syntax::Origin;
use glam::{DVec2, DVec3};

/// A point of a view as it was written, in world space.
pub struct Standpoint {
    pub spot: Spot,
    pub key: Origin,
}

pub enum Spot {
    /// Without a `y`, it is at eye height over the top surface.
    At { place: DVec2, y: Option<f64> },
    /// A structure, a body of water or a marker.
    Named(String),
}

/// Its points are [`Standpoint`]s at first, and then count from the level's origin.
#[derive(serde::Serialize)]
pub struct View<P = DVec3> {
    /// Legal as a file's name.
    pub name: String,
    pub eye: P,
    pub target: P,
    /// Vertical, in degrees.
    pub fov: f64,
    /// Width and height in pixels.
    pub size: [usize; 2],
    pub sun: Sun,
    /// The height above which nothing is drawn.
    pub cut: Option<f64>,
}

impl View {
    /// From the eye to the picture, in pixels.
    pub fn focal_length(&self) -> f64 {
        let (sin, cos) = sin_cos(self.fov / 2.0);
        self.size[1] as f64 / 2.0 * cos / sin
    }

    /// Where the eye stands as seen from the target, in degrees: 0 is south and 90 east.
    pub fn yaw(&self) -> f64 {
        let back = self.eye - self.target;
        libm::atan2(back.x, back.z).to_degrees()
    }
}
