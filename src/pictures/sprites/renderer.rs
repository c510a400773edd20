//! Draws frames from every direction, at one scale and about one pivot.

use super::frame::{self, Frame};
use super::framing::{Framing, Reach, reach};
use super::overlay::lay_over;
use super::pixel_art::Sketch;
use super::sun::{lights, toward};
use crate::base::raster::{Picture, Raster};
use crate::pictures::render::{
    Crisp, Lights, Orientation, Pixel, Shadow, Shot, TracedScene, crisp, render,
};
use crate::spec::{FrameState, Pass, Scale, SpriteSettings};
use anyhow::{Result, anyhow};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// Pixels kept clear on every side of the canvas.
const MARGIN: f32 = 1.0;
/// What is so many pixels from the side of an isometric tile meets the next one.
const JOINT: f32 = 2.2;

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
        let is_outlined = settings.pixel_art.as_ref().is_some_and(|art| art.outline.is_some());
        let margin = MARGIN + f32::from(is_outlined);
        let framing = match settings.scale {
            Scale::Canvas(size) => Framing::fit(reach, size, margin),
            Scale::PixelsPerMetre(pixels) => {
                Framing::at_scale(reach, pixels.recip() as f32, margin)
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

    fn shot(&self, scene: &TracedScene, state: &FrameState, yaw: f64) -> Shot {
        let &SpriteSettings { pitch, supersample, is_flat, .. } = self.settings;
        let camera = self.framing.camera(Orientation::new(yaw, pitch), self.pivot - scene.center);
        Shot {
            camera,
            lights: if is_flat { Lights::flat() } else { lights(&state.sun, yaw) },
            supersample,
        }
    }

    fn store(&self, scene: &TracedScene, shot: &Shot, pixel: &Pixel, pass: Pass) -> [u8; 4] {
        let pivot_depth =
            scene.camera_distance() - (self.pivot - scene.center).dot(shot.camera.orientation.back);
        frame::store(
            pass,
            pixel,
            0.5 + 0.5 * (pivot_depth - pixel.depth) / self.radius,
            self.settings,
        )
    }

    /// The share of the sun that is hidden from the ground, if any picture shows that.
    fn shadow(&self, scene: &TracedScene, shot: &Shot, sun: Vec3) -> Option<Raster<f32>> {
        let (height, is_hard) = (self.pivot.y - scene.center.y, self.settings.pixel_art.is_some());
        self.settings
            .casts_shadow()
            .then(|| Shadow::new(sun).draw(scene, &shot.camera, height, is_hard))
    }

    /// Whether a pixel shows the side of an isometric tile.
    fn joins(&self, scene: &TracedScene, own: &Crisp) -> bool {
        let out = (own.position + scene.center - self.pivot).xz().abs().max_element();
        let tile = self.settings.isometric;
        tile.is_some_and(|tile| {
            (out - tile.size as f32 / 2.0).abs() < JOINT * self.framing.pixel_metres
        })
    }

    /// One frame, from the direction with this yaw.
    pub fn draw(&self, scene: &TracedScene, state: &FrameState, direction: f64) -> Frame {
        let settings = self.settings;
        let yaw = direction + state.yaw;
        let shot = self.shot(scene, state, yaw);
        let store = |pixel: Pixel, pass: Pass| self.store(scene, &shot, &pixel, pass);
        let mut frame = Frame(match settings.passes.len() {
            2 => draw_passes::<2>(scene, &shot, &settings.passes, store),
            _ => draw_passes::<6>(scene, &shot, &settings.passes, store),
        });
        if settings.isometric.is_some() {
            let trace = crisp(scene, &shot);
            frame.harden(|x, y| {
                trace(x, y).filter(|own| self.joins(scene, own)).map(|own| own.pixel.alpha > 0.0)
            });
        }
        let shadow = self
            .shadow(scene, &shot, toward(&state.sun, yaw))
            .map(|own| frame::shadow_picture(&own));
        for (&pass, picture) in &mut frame.0 {
            match (pass, &shadow) {
                (Pass::Color, Some(shadow)) if settings.has_shadow => {
                    frame::lay_on_shadow(picture, shadow)
                }
                (Pass::Shadow, Some(shadow)) => picture.clone_from(shadow),
                _ => {}
            }
            if let (Pass::Color, Some(overlay)) = (pass, &settings.overlay) {
                lay_over(picture, overlay);
            }
            if matches!(pass, Pass::Color | Pass::Emissive | Pass::Mask) {
                frame::bleed(picture);
            }
        }
        frame
    }

    /// The same, as the start of pixel art.
    pub fn sketch(&self, scene: &TracedScene, state: &FrameState, direction: f64) -> Sketch {
        let yaw = direction + state.yaw;
        let shot = self.shot(scene, state, yaw);
        let [width, height] = self.framing.size;
        let mut sketch = Sketch::new(
            &Raster::from_fn_parallel(width, height, crisp(scene, &shot)),
            &self.settings.passes,
            |own, pass| self.store(scene, &shot, &own.pixel, pass),
            |own| self.joins(scene, own),
            if self.settings.is_flat { Vec3::ONE } else { state.sun.color },
        );
        if let Some(hidden) = self.shadow(scene, &shot, toward(&state.sun, yaw)) {
            sketch.cast_shadow(&hidden, self.settings.has_shadow);
        }
        sketch
    }

    /// `runs` hold the frames of a clip from each direction.
    pub fn turnaround(&self, runs: impl Iterator<Item = Vec<Frame>>) -> Turnaround {
        Turnaround {
            frames: runs.flatten().collect(),
            pivot: self.framing.pivot,
            pixel_metres: self.framing.pixel_metres,
            radius: self.radius,
        }
    }
}
