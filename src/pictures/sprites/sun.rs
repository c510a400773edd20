//! From a recipe's sun to the renderer's lights.

use crate::pictures::render::{Lights, Orientation};
use crate::spec::Sun;

pub fn lights(sun: &Sun, yaw: f64) -> Lights {
    Lights::daylight(toward(sun, yaw), sun.color)
}

pub fn toward(sun: &Sun, camera_yaw: f64) -> glam::Vec3 {
    let azimuth = if sun.follows_camera { sun.azimuth + camera_yaw } else { sun.azimuth };
    Orientation::new(azimuth, sun.elevation).back
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn the_sun_turns_with_the_camera_unless_fixed_to_the_world() {
        let west = Sun { azimuth: 270.0, elevation: 0.0, ..Sun::DEFAULT };
        assert_eq!(toward(&west, 0.0), -Vec3::X);
        assert_eq!(toward(&west, 90.0), Vec3::Z);
        assert_eq!(toward(&Sun { follows_camera: false, ..west }, 90.0), -Vec3::X);
    }
}
