//! From a scene to sprites: framing, stored frames, trimming and sheets.

mod frame;
mod framing;
mod layout;
mod preview;
mod sheet;
mod trim;

pub use frame::Frame;
pub use preview::{PREVIEW_SIDE, preview};
pub use sheet::{Page, Placement, pages};

use crate::level::{SpriteSettings, Sun};
use crate::render::{Lights, Orientation, Scene, Shot, render};
use framing::Framing;
use glam::Vec2;
use rayon::prelude::*;

/// A scene from every direction, at one scale.
pub struct Turnaround {
    /// One for each yaw, on the untrimmed canvas.
    pub frames: Vec<Frame>,
    /// Where the centre of the bounds' floor lies in every frame, in pixels from the top left.
    pub pivot: Vec2,
    pub pixel_metres: f32,
}

/// Draws every direction, calling `frame_done` after each.
pub fn turnaround(
    scene: &Scene,
    settings: &SpriteSettings,
    frame_done: impl Fn() + Sync,
) -> Turnaround {
    let orientation = |yaw: f64| Orientation::new(yaw, settings.pitch);
    let pivot = framing::base(&scene.bounds);
    let reaches = settings
        .yaws
        .par_iter()
        .map(|&yaw| framing::reach(scene.points(), pivot, &orientation(yaw)));
    let framing = Framing::fit(
        reaches.reduce(|| framing::Reach::NONE, framing::Reach::union),
        match settings.scale {
            crate::level::Scale::Canvas(size) => size,
            _ => [256; 2],
        },
        1.0,
    );
    let draw = |&yaw: &f64| {
        let shot = Shot {
            camera: framing.camera(orientation(yaw), pivot),
            lights: lights(&settings.sun, yaw),
            supersample: settings.supersample,
        };
        let frame = Frame::new(&render(scene, &shot, |pixel| frame::store(pixel, settings.green)));
        frame_done();
        frame
    };
    let frames = settings.yaws.iter().map(draw).collect();
    Turnaround { frames, pivot: framing.pivot, pixel_metres: framing.pixel_metres }
}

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
