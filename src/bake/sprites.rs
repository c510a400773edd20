//! The stage that draws the sprites and the preview.

use super::progress::Stages;
use super::prop_scene::PropScene;
use super::scenery::{self, Pose};
use super::{needs, sheets};
use crate::export::manifest::Extent;
use crate::export::paths::Output;
use crate::pictures::render::TracedScene;
use crate::pictures::sprites::{self, Reach, SpriteRenderer};
use crate::scatter::Scattered;
use crate::spec::{FrameState, Pivot, Scale, Spec, SpriteSettings, Subject};
use crate::store::Outputs;
use crate::write::picture::encode_png;
use anyhow::Result;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// `bounds` are those of the mesh. Returns any warning.
pub fn bake(
    job: &Spec,
    settings: &SpriteSettings,
    scattered: &Scattered,
    bounds: &Extent,
    outputs: &Outputs,
    stages: &Stages,
) -> Result<Option<String>> {
    let pixel = finest_pixel(settings, bounds);
    let prop_scene =
        PropScene::new(scattered, job.subject.origin(), "sprites and the preview", |_| pixel);
    let (still, renderer) =
        stages.run("scene", 1, || set_up(&job.subject, &prop_scene, settings, bounds))?;
    stages.run("sprites", settings.frame_count(), || {
        settings.clips.iter().try_for_each(|clip| {
            let draw = |state| {
                let posed = Some(Pose::of(state)).filter(|&pose| pose != Pose::STILL);
                let posed = posed.map(|pose| {
                    scenery::scene(&job.subject, &prop_scene, pose, renderer.pixel_metres().into())
                });
                renderer.draw(posed.as_ref().unwrap_or(&still), state, || stages.step())
            };
            let drawn = renderer.turnaround(clip.states.iter().map(draw).collect());
            sheets::write(&job.name, settings, clip, drawn, outputs)
        })
    })?;
    if let Some(side) = settings.preview {
        stages.run("preview", 1, || {
            let preview = sprites::preview(&still, &settings.preview_sun, side);
            outputs.put(Output::Preview, &encode_png(&preview)?)
        })?;
    }
    Ok(prop_scene.warning.clone())
}

/// About the metres across a pixel of the sprites or the preview, whichever is less.
fn finest_pixel(settings: &SpriteSettings, bounds: &Extent) -> f64 {
    let longest = (DVec3::from(bounds.max) - DVec3::from(bounds.min)).max_element();
    settings.preview.map_or(f64::INFINITY, |side| longest / side as f64).min(match settings.scale {
        Scale::Canvas([width, height]) => longest / width.max(height) as f64,
        Scale::PixelsPerMetre(pixels) => pixels.recip(),
    })
}

/// The scene at rest, and one framing that holds every frame of every clip.
fn set_up<'a>(
    subject: &Subject,
    prop_scene: &PropScene,
    settings: &'a SpriteSettings,
    bounds: &Extent,
) -> Result<(TracedScene, SpriteRenderer<'a>)> {
    let pixel = finest_pixel(settings, bounds);
    let still = scenery::scene(subject, prop_scene, Pose::STILL, pixel);
    let middle = (DVec3::from(bounds.min).midpoint(bounds.max.into()) - subject.origin()).as_vec3();
    let pivot = match settings.pivot {
        Pivot::Base if prop_scene.is_empty() => sprites::base(&still),
        Pivot::Center if prop_scene.is_empty() => still.center,
        // A tree that leans over the rim must not move the pivot.
        Pivot::Base => middle.with_y(sprites::base(&still).y),
        Pivot::Center => middle.with_y(still.center.y),
        Pivot::Point(world) => (world - subject.origin()).as_vec3(),
    };

    let states = || settings.clips.iter().flat_map(|clip| &clip.states);
    let reach = |points: Vec<Vec3>, states: &[&FrameState]| {
        sprites::reach_all_round(&points, pivot, settings, states)
    };
    let at_rest: Vec<_> = states().filter(|state| state.animation.is_none()).collect();
    // Snow only adds to a solid, so the deepest holds all the rest.
    let deepest =
        Some(states().map(|state| state.snow).fold(1.0, f64::max)).filter(|&snow| snow > 1.0);
    let snowiest = deepest
        .map(|snow| scenery::scene(subject, prop_scene, Pose { snow, ..Pose::STILL }, pixel));
    let mut all = reach(snowiest.as_ref().unwrap_or(&still).points().collect(), &at_rest);
    if let Subject::Model(model) = subject {
        let model = model.under(deepest.unwrap_or(1.0));
        let animated: Vec<_> = states().filter(|state| state.animation.is_some()).collect();
        let posed = animated.par_iter().map(|state| {
            reach(
                model.pose(state.animation).mesh.vertices.iter().map(|v| v.position).collect(),
                &[state],
            )
        });
        all = all.union(posed.reduce(|| Reach::NONE, Reach::union));
    }
    let renderer = SpriteRenderer::new(settings, pivot, all)?;
    needs::check_sprites(subject, settings, renderer.canvas())?;
    Ok((still, renderer))
}
