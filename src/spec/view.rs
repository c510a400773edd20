//! A perspective picture to take.

use super::Sun;
use crate::base::math::sin_cos;
use glam::DVec3;

#[derive(Clone, Debug)]
pub struct View {
    /// Legal as a file's name.
    pub name: String,
    /// From the level's origin.
    pub eye: DVec3,
    /// Likewise, and not at the eye.
    pub target: DVec3,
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
