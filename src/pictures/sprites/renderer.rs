//! Draws frames from every direction, at one scale and about one pivot.

use super::frame::{self, Frame};
use super::framing::{Framing, Reach, reach};
use super::sun::{lights, toward};
use crate::base::raster::Picture;
use crate::pictures::render::{Lights, Orientation, Pixel, Shadow, Shot, TracedScene, render};
use crate::spec::{FrameState, Pass, Scale, SpriteSettings};
use anyhow::{Result, anyhow};
use glam::{Vec2, Vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Pixels kept clear on every side of the canvas.
const MARGIN: f32 = 1.0;

/// One clip from every direction.
pub struct Turnaround {
    /// Each direction's frames in turn, on the untrimmed canvas.
    pub frames: Vec<Frame>,
    /// Where the pivot lies in every frame, in pixels from the top left.
    pub pivot: Vec2,
    pub pixel_metres: f32,
    /// The depth pass runs from this many metres behind the pivot to as many before it.
    pub radius: f32,
}

/// What `points` and their shadow cover from every direction, in each of these frames.
pub fn reach_all_round(
    points: &[Vec3],
    pivot: Vec3,
    settings: &SpriteSettings,
    states: &[&FrameState],
) -> Reach {
    let mut views: Vec<(f64, Option<Vec3>)> = Vec::new();
    for state in states {
        let yaws = settings.yaws.iter().map(|yaw| yaw + state.yaw);
        views.extend(
            yaws.map(|yaw| (yaw, settings.casts_shadow().then(|| toward(&state.sun, yaw)))),
        );
    }
    views.sort_by(|a, b| a.0.total_cmp(&b.0));
    views.dedup();
    let of_view = |&(yaw, sun): &(f64, Option<Vec3>)| {
        let shadow = sun.map(Shadow::new);
        let shadows = shadow
            .iter()
            .flat_map(|shadow| points.iter().flat_map(|&point| shadow.outline(point, pivot.y)));
        reach(points.iter().copied().chain(shadows), pivot, &Orientation::new(yaw, settings.pitch))
    };
    views.par_iter().map(of_view).reduce(|| Reach::NONE, Reach::union)
}

/// Takes a shot, and stores up to `N` passes of each pixel as it goes.
fn draw_passes<const N: usize>(
    scene: &TracedScene,
    shot: &Shot,
    passes: &[Pass],
    store: impl Fn(Pixel, Pass) -> [u8; 4] + Sync,
) -> BTreeMap<Pass, Picture> {
    let stored = render(scene, shot, |pixel| -> [[u8; 4]; N] {
        std::array::from_fn(|n| passes.get(n).map_or([0; 4], |&pass| store(pixel, pass)))
    });
    passes.iter().enumerate().map(|(n, &pass)| (pass, stored.map(|pixel| pixel[n]))).collect()
}

pub struct SpriteRenderer<'a> {
    settings: &'a SpriteSettings,
    pivot: Vec3,
    framing: Framing,
    /// The farthest that the subject is from the pivot.
    radius: f32,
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
        Ok(Self { settings, pivot, framing, radius: reach.radius.max(f32::MIN_POSITIVE) })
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
        scene: &TracedScene,
        state: &FrameState,
        frame_done: impl Fn() + Sync,
    ) -> Vec<Frame> {
        let settings @ &SpriteSettings { pitch, supersample, is_flat, .. } = self.settings;
        let draw = |direction: &f64| {
            let yaw = direction + state.yaw;
            let camera =
                self.framing.camera(Orientation::new(yaw, pitch), self.pivot - scene.center);
            let lights = if is_flat { Lights::flat() } else { lights(&state.sun, yaw) };
            let pivot = self.pivot - scene.center;
            let pivot_depth = scene.camera_distance() - pivot.dot(camera.orientation.back);
            let store = |pixel: Pixel, pass: Pass| {
                frame::store(
                    pass,
                    &pixel,
                    0.5 + 0.5 * (pivot_depth - pixel.depth) / self.radius,
                    settings,
                )
            };
            let shot = Shot { camera, lights, supersample };
            let mut pictures: BTreeMap<Pass, Picture> = match settings.passes.len() {
                2 => draw_passes::<2>(scene, &shot, &settings.passes, store),
                _ => draw_passes::<6>(scene, &shot, &settings.passes, store),
            };
            let shadow = settings.casts_shadow().then(|| {
                frame::shadow_picture(
                    &Shadow::new(toward(&state.sun, yaw)).draw(scene, &camera, pivot.y),
                )
            });
            for (&pass, picture) in &mut pictures {
                match (pass, &shadow) {
                    (Pass::Color, Some(shadow)) if settings.has_shadow => {
                        frame::lay_on_shadow(picture, shadow)
                    }
                    (Pass::Shadow, Some(shadow)) => picture.clone_from(shadow),
                    _ => {}
                }
            }
            frame_done();
            Frame(pictures)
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
        Turnaround {
            frames,
            pivot: self.framing.pivot,
            pixel_metres: self.framing.pixel_metres,
            radius: self.radius,
        }
    }
}
