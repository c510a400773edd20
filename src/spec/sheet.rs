//! What happens to drawn frames on their way to files.

use crate::base::raster::Picture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How frames are cropped and spaced on a sheet, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct SheetRules {
    pub trim: Trim,
    pub layout: SheetLayout,
    /// Empty space between frames, beyond their extrusion.
    pub padding: usize,
    /// How far a frame's edge pixels are repeated outward.
    pub extrude: usize,
    /// The longest side of a page. With `power_of_two`, it is one.
    pub max_size: usize,
    pub power_of_two: bool,
}

impl SheetRules {
    pub const DEFAULT: Self = Self {
        trim: Trim::Uniform,
        layout: SheetLayout::Grid { columns: None },
        padding: 2,
        extrude: 1,
        max_size: 4096,
        power_of_two: false,
    };

    /// The longest side of a frame that fits on a page.
    pub const fn largest_frame(&self) -> usize {
        self.max_size.saturating_sub(2 * self.extrude)
    }

    /// The room that a frame's side takes, with the padding after it.
    pub const fn step(&self, side: usize) -> usize {
        side + 2 * self.extrude + self.padding
    }

    /// How many frames with this side fit across a page.
    pub const fn most_across(&self, side: usize) -> usize {
        (self.max_size + self.padding) / self.step(side)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Trim {
    /// One crop for all frames of a sheet.
    Uniform,
    /// Each frame's own crop.
    Tight,
    /// The whole canvas.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum SheetLayout {
    Grid {
        columns: Option<usize>,
    },
    /// A grid with a row for each direction.
    Rows,
    Packed,
}

impl SheetLayout {
    /// The frames in a row, if that is fixed. `run` is the frames of one direction.
    pub fn columns(self, run: usize) -> Option<usize> {
        match self {
            Self::Grid { columns } => columns,
            Self::Rows => Some(run),
            Self::Packed => None,
        }
    }
}

/// One of the pictures of a frame.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Pass {
    /// The lit picture.
    #[serde(skip_deserializing)]
    Color,
    /// Normals, as the camera sees them.
    #[serde(skip_deserializing)]
    Normal,
    /// Nearness to the camera, in 16 bits.
    // Its pixels hold gray and alpha, low byte first.
    Depth,
    /// The light that surfaces give off.
    Emissive,
    /// The shadow on the ground, alone.
    Shadow,
    /// White on the materials or nodes that `sprites.mask` names.
    #[serde(skip_deserializing)]
    Mask,
}

impl Pass {
    /// The passes that every frame has.
    pub const ALWAYS: [Self; 2] = [Self::Color, Self::Normal];
    pub const FURTHER: [Self; 4] = [Self::Depth, Self::Emissive, Self::Shadow, Self::Mask];
}

/// A way to describe a sheet to an engine.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum SheetFormat {
    /// TexturePacker's hash form, which Pixi and Phaser read.
    #[serde(rename = "json")]
    TexturePacker,
    /// Godot 4's SpriteFrames.
    Godot,
    /// Aseprite's hash form.
    Aseprite,
}

/// A picture laid over every colour frame.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overlay {
    pub picture: Picture,
    /// Across and down: 0 at the start of the canvas, 1 in the middle, 2 at the end.
    pub anchor: [usize; 2],
    /// Pixels from the edges that it is anchored to.
    pub margin: usize,
    pub opacity: f32,
}

impl Overlay {
    /// The smallest canvas that holds it.
    pub fn room(&self) -> [usize; 2] {
        let size = [self.picture.width, self.picture.height];
        [0, 1].map(|axis| size[axis] + if self.anchor[axis] == 1 { 0 } else { self.margin })
    }
}
