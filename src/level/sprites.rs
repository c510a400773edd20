//! How a level's sprites are drawn, with every default filled in.

use super::Green;
use glam::Vec3;

#[derive(Clone, Debug, PartialEq)]
pub struct SpriteSettings {
    /// The untrimmed canvas: width and height in pixels.
    pub size: [usize; 2],
    /// The yaw of each direction, in degrees. No two share an angle folder.
    pub yaws: Vec<f64>,
    /// Degrees above the horizon.
    pub pitch: f64,
    /// Rays a pixel along each axis.
    pub supersample: usize,
    pub sun: Sun,
    /// The sun of the preview: the sprites' own if the recipe sets one.
    pub preview_sun: Sun,
    pub green: Green,
    /// Whether each frame is also a file of its own.
    pub loose: bool,
    pub sheet: SheetRules,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sun {
    /// Degrees, measured as yaw is.
    pub azimuth: f64,
    /// Degrees above the horizon.
    pub elevation: f64,
    /// Linear; white is plain daylight.
    pub color: Vec3,
    /// Whether the azimuth is counted from the camera's yaw rather than from the south.
    pub follows_camera: bool,
}

impl Sun {
    /// Over the viewer's left shoulder.
    pub const DEFAULT: Self =
        Self { azimuth: 315.0, elevation: 45.0, color: Vec3::ONE, follows_camera: true };
    /// Low and to the side, where shadows show the lie of the land, and brighter to make up for it.
    pub const RAKING: Self =
        Self { azimuth: 88.0, elevation: 31.0, color: Vec3::splat(1.3), ..Self::DEFAULT };
}

/// How frames are spaced on a sheet, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SheetRules {
    /// Empty space between frames, beyond their extrusion.
    pub padding: usize,
    /// How far a frame's edge pixels are repeated outward.
    pub extrude: usize,
    /// The longest side of a page.
    pub max_size: usize,
}

impl SheetRules {
    pub const DEFAULT: Self = Self { padding: 2, extrude: 1, max_size: 4096 };

    /// The longest side of a frame that fits on a page.
    pub const fn largest_frame(&self) -> usize {
        self.max_size - 2 * self.extrude
    }
}
