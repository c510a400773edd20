//! Draws frames from every direction, at one scale and about one pivot.

use super::frame::{self, Frame};
use super::framing::{Framing, Reach, reach};
use super::sun::lights;
use crate::level::{FrameState, Scale, SpriteSettings};
use crate::render::{Lights, Orientation, Pixel, Scene, Shot, render};
use anyhow::{Result, anyhow};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// Pixels kept clear on every side of the canvas.
const MARGIN: f32 = 1.0;

/// One clip from every direction.
pub struct Turnaround {
    /// Each direction's frames in turn, on the untrimmed canvas.
    pub frames: Vec<Frame>,
    /// Where the pivot lies in every frame, in pixels from the top left.
    pub pivot: Vec2,
    pub pixel_metres: f32,
}

/// What `points` cover from every direction, with each of `turns` added to its yaw.
pub fn reach_all_round(
    points: &[Vec3],
    pivot: Vec3,
    settings: &SpriteSettings,
    turns: &[f64],
) -> Reach {
    let yaws =
        settings.yaws.par_iter().flat_map_iter(|yaw| turns.iter().map(move |turn| yaw + turn));
    yaws.map(|yaw| reach(points.iter().copied(), pivot, &Orientation::new(yaw, settings.pitch)))
        .reduce(|| Reach::NONE, Reach::union)
}

pub struct SpriteRenderer<'a> {
    settings: &'a SpriteSettings,
    pivot: Vec3,
    framing: Framing,
}

impl<'a> SpriteRenderer<'a> {
    /// Fails if `pixels_per_meter` makes the canvas pass a limit.
    pub fn new(settings: &'a SpriteSettings, pivot: Vec3, reach: Reach) -> Result<Self> {
        let framing = match settings.scale {
            Scale::Canvas(size) => Framing::fit(reach, size, MARGIN),
            Scale::PixelsPerMetre(pixels) => {
                Framing::at_scale(reach, pixels.recip() as f32, MARGIN)
            }
        };
        settings.check_canvas(framing.size).map_err(|error| anyhow!("sprites {error}"))?;
        Ok(Self { settings, pivot, framing })
    }

    pub fn canvas(&self) -> [usize; 2] {
        self.framing.size
    }

    pub fn pixel_metres(&self) -> f32 {
        self.framing.pixel_metres
    }

    /// One frame for each direction, calling `frame_done` after each.
    pub fn draw(
        &self,
        scene: &Scene,
        state: &FrameState,
        frame_done: impl Fn() + Sync,
    ) -> Vec<Frame> {
        let &SpriteSettings { pitch, supersample, green, is_flat, .. } = self.settings;
        let draw = |direction: &f64| {
            let yaw = direction + state.yaw;
            let camera =
                self.framing.camera(Orientation::new(yaw, pitch), self.pivot - scene.center);
            let lights = if is_flat { Lights::flat() } else { lights(&state.sun, yaw) };
            let store = |pixel: Pixel| {
                frame::store(
                    Pixel {
                        color: if is_flat { pixel.color } else { frame::roll_off(pixel.color) },
                        ..pixel
                    },
                    green,
                )
            };
            let frame = Frame::new(&render(scene, &Shot { camera, lights, supersample }, store));
            frame_done();
            frame
        };
        self.settings.yaws.par_iter().map(draw).collect()
    }

    /// Gathers what [`Self::draw`] made of each frame of a clip.
    pub fn turnaround(&self, by_state: Vec<Vec<Frame>>) -> Turnaround {
        let mut states: Vec<_> = by_state.into_iter().map(Vec::into_iter).collect();
        let mut frames = Vec::new();
        for _ in &self.settings.yaws {
            frames.extend(states.iter_mut().filter_map(Iterator::next));
        }
        Turnaround { frames, pivot: self.framing.pivot, pixel_metres: self.framing.pixel_metres }
    }
}
