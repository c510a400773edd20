//! How a level's sprites are drawn, with every default filled in.

use super::{Isometric, Overlay, Pass, PixelArt, SheetFormat, SheetRules};
use crate::terrain::level::Green;
use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

/// Over all frames of a level, which are held in memory at four bytes a pixel in each pass.
const MAX_PIXELS: u64 = 1 << 28;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SpriteSettings {
    pub scale: Scale,
    pub pivot: Pivot,
    /// Whether colour is left unlit.
    pub is_flat: bool,
    /// The first is the still.
    pub clips: Vec<Clip>,
    /// The yaw of each direction, in degrees. No two share an angle folder.
    pub yaws: Vec<f64>,
    /// Degrees above the horizon.
    pub pitch: f64,
    /// Rays a pixel along each axis.
    pub supersample: usize,
    pub sun: Sun,
    /// The sun of the preview: the sprites' own if the recipe sets one.
    pub preview_sun: Sun,
    /// Pixels along the preview's longer side, if there is one.
    pub preview: Option<usize>,
    /// Whether the subject's shadow on level ground is laid under its colour.
    pub has_shadow: bool,
    /// The passes to draw, sorted, so that [`Pass::ALWAYS`] come first.
    pub passes: Vec<Pass>,
    pub green: Green,
    /// Whether each frame is also a file of its own.
    pub loose: bool,
    pub sheet: SheetRules,
    pub overlay: Option<Overlay>,
    pub pixel_art: Option<PixelArt>,
    /// The scale, the pivot and the pitch agree with it.
    pub isometric: Option<Isometric>,
    /// No two are the same.
    pub formats: Vec<SheetFormat>,
}

impl SpriteSettings {
    /// About the metres across a pixel of the sprites or the preview, whichever is less, on a subject whose
    /// longest side is so many metres.
    pub fn finest_pixel(&self, longest: f64) -> f64 {
        self.preview.map_or(f64::INFINITY, |side| longest / side as f64).min(match self.scale {
            Scale::Canvas([width, height]) => longest / width.max(height) as f64,
            Scale::PixelsPerMetre(pixels) => pixels.recip(),
        })
    }

    /// Over all directions and clips.
    pub const MAX_FRAMES: usize = 1 << 16;

    pub fn frame_count(&self) -> usize {
        self.yaws.len() * self.clips.iter().map(|clip| clip.states.len()).sum::<usize>()
    }

    /// Whether any picture shows the shadow on the ground.
    pub fn casts_shadow(&self) -> bool {
        self.has_shadow || self.passes.contains(&Pass::Shadow)
    }

    pub fn longest_clip(&self) -> usize {
        self.clips.iter().map(|clip| clip.states.len()).max().unwrap_or(1)
    }

    /// The error carries on from the word "sprites".
    pub fn check_frame_count(&self) -> Result<()> {
        let count = self.frame_count();
        let most = Self::MAX_FRAMES;
        ensure!(
            count <= most,
            "asks for {count} frames, which is over {most}: lower `directions` or a clip's `frames`"
        );
        Ok(())
    }

    /// Refuses a canvas that is past the limits. The error carries on from the word "sprites".
    pub fn check_canvas(&self, [width, height]: [usize; 2]) -> Result<()> {
        let key = if matches!(self.scale, Scale::Canvas(_)) { "size" } else { "pixels_per_meter" };
        self.check_frame_count()?;
        let count = self.frame_count();
        let page = self.sheet.max_size;
        ensure!(
            width.max(height) <= self.sheet.largest_frame(),
            "has frames of {width} x {height}, which with their extrusion do not fit a page of \
             {page}: lower `{key}` or raise `max_size`"
        );
        ensure!(
            count as u64 * (width * height) as u64 <= MAX_PIXELS,
            "asks for {count} frames of {width} x {height}, which is over {MAX_PIXELS} pixels: \
             lower `{key}` or `directions`, or a clip's `frames`"
        );
        if let Some(columns) = self.sheet.layout.columns(self.longest_clip()) {
            let most = self.sheet.most_across(width);
            ensure!(
                columns <= most,
                "has {columns} `columns`, but a page of {page} holds {most} frames of width \
                 {width}: lower `columns` or raise `max_size`"
            );
        }
        if let Some([across, down]) = self.overlay.as_ref().map(Overlay::room) {
            ensure!(
                across <= width && down <= height,
                "has an `overlay` that needs {across} x {down} with its margin, but the canvas is \
                 {width} x {height}: shrink it or raise `{key}`"
            );
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Scale {
    /// The subject fills an untrimmed canvas of this width and height, in pixels.
    Canvas([usize; 2]),
    /// The canvas is as large as the subject needs.
    PixelsPerMetre(f64),
}

/// The point that lies on the same pixel of every frame.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub enum Pivot {
    /// The centre of the bounds' floor.
    Base,
    Center,
    /// A point in world space.
    Point(DVec3),
}

/// The frames of one sheet, which are drawn from every direction.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Clip {
    /// The still has none, and one state.
    pub name: Option<String>,
    /// Never empty.
    pub states: Vec<FrameState>,
    /// Frames played in a second.
    pub fps: f64,
    pub loops: bool,
}

impl Clip {
    pub fn still(sun: Sun) -> Self {
        let state = FrameState { snow: 1.0, yaw: 0.0, sun, animation: None };
        Self { name: None, states: vec![state], fps: 1.0, loops: false }
    }
}

/// The state of everything that a clip can move.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct FrameState {
    /// Multiplies the snow's depth.
    pub snow: f64,
    /// Degrees added to each direction's yaw.
    pub yaw: f64,
    pub sun: Sun,
    /// The index of a model's animation, and the seconds into it.
    pub animation: Option<(usize, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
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
    /// Over the viewer's left shoulder, and low enough to show the grain of a surface.
    pub const OVER_SHOULDER: Self = Self { azimuth: 295.0, elevation: 28.0, ..Self::RAKING };
    /// Low and to the side, where shadows show the lie of the land, and brighter to make up for it.
    pub const RAKING: Self =
        Self { azimuth: 88.0, elevation: 31.0, color: Vec3::splat(1.3), ..Self::DEFAULT };
}
