//! From a scene to sprites: framing, stored frames, trimming and sheets.

mod frame;
mod framing;
mod layout;
pub mod matte;
mod overlay;
pub mod plan;
mod preview;
mod renderer;
mod sheet;
mod trim;

pub use frame::Frame;
pub use overlay::lay_over;
pub use preview::{PREVIEW_SIDE, preview};
pub use sheet::{Page, Placement, pages};

pub use framing::{Reach, base};
pub use renderer::{SpriteRenderer, Turnaround, reach_all_round};

use crate::level::Sun;
use crate::render::{Lights, Orientation};

fn lights(sun: &Sun, yaw: f64) -> Lights {
    Lights::daylight(toward(sun, yaw), sun.color)
}

fn toward(sun: &Sun, camera_yaw: f64) -> glam::Vec3 {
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
