//! The stage that draws the sprites and the preview.

use super::sheets;
use super::writer::Writer;
use crate::bake::needs;
use crate::bake::progress::Timer;
use crate::export::manifest::Extent;
use crate::export::paths::Output;
use crate::pictures::render::TracedScene;
use crate::pictures::sprites::{self, Reach, SpriteRenderer, pixel_art};
use crate::pictures::{Pose, Scenery, ShownProps};
use crate::scatter::Scattered;
use crate::spec::{Clip, FrameState, Pivot, SpriteSettings};
use crate::write::picture::encode_png;
use anyhow::Result;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

/// `bounds` are those of the mesh. Returns any warning.
pub fn bake(
    (name, scenery, settings, bounds): (&str, Scenery, &SpriteSettings, Extent),
    out: &Writer,
) -> Result<Option<String>> {
    let timer = out.timer;
    let [min, max] = [bounds.min, bounds.max].map(DVec3::from);
    let pixel = settings.finest_pixel((max - min).max_element());
    let nothing = Scattered::default();
    let scattered = if let Scenery::Terrain(scene) = scenery { &scene.scattered } else { &nothing };
    let props = ShownProps::new(scattered, scenery.origin(), "sprites and the preview", |_| pixel);
    let middle = (min.midpoint(max) - scenery.origin()).as_vec3();
    let (still, renderer) =
        timer.run("scene", 1, || set_up(scenery, &props, settings, middle, pixel))?;
    let stage =
        Stage { scenery, props: &props, still: &still, renderer: &renderer, settings, timer };
    timer.run("sprites", settings.frame_count(), || {
        let write = |clip, drawn| sheets::write(name, settings, clip, drawn, out);
        let Some(art) = &settings.pixel_art else {
            let draw = |clip| {
                write(
                    clip,
                    renderer.turnaround(stage.runs(clip, SpriteRenderer::draw)?.into_iter()),
                )
            };
            return settings.clips.iter().try_for_each(draw);
        };
        // The palette is that of every clip.
        let mut runs = Vec::new();
        for clip in &settings.clips {
            runs.extend(
                stage.runs(clip, SpriteRenderer::sketch)?.into_iter().map(|run| (run, clip.loops)),
            );
        }
        let mut runs = pixel_art::paint(runs, art, settings).into_iter();
        settings.clips.iter().try_for_each(|clip| {
            write(clip, renderer.turnaround(runs.by_ref().take(settings.yaws.len())))
        })
    })?;
    if let Some(side) = settings.preview {
        timer.run("preview", 1, || {
            let preview = sprites::preview(&still, &still, &settings.preview_sun, side);
            out.put(Output::Preview, &encode_png(&preview)?)
        })?;
    }
    Ok(props.warning)
}

/// All that frames are drawn from.
struct Stage<'a> {
    scenery: Scenery<'a>,
    props: &'a ShownProps<'a>,
    still: &'a TracedScene,
    renderer: &'a SpriteRenderer<'a>,
    settings: &'a SpriteSettings,
    timer: &'a Timer<'a>,
}

impl<'a> Stage<'a> {
    /// What `draw` makes of the frames of a clip, from each direction.
    fn runs<T: Send>(
        &self,
        clip: &Clip,
        draw: fn(&SpriteRenderer<'a>, &TracedScene, &FrameState, f64) -> T,
    ) -> Result<Vec<Vec<T>>> {
        let Self { scenery, props, still, renderer, settings, timer } = *self;
        let mut runs: Vec<_> = settings.yaws.iter().map(|_| Vec::new()).collect();
        for state in &clip.states {
            let posed = Some(Pose::of(state)).filter(|&pose| pose != Pose::STILL);
            let posed = posed
                .map(|pose| scenery.trace(props, pose, renderer.pixel_metres().into()))
                .transpose()?;
            runs.par_iter_mut().zip(&settings.yaws).for_each(|(run, &yaw)| {
                run.push(draw(renderer, posed.as_ref().unwrap_or(still), state, yaw));
                timer.step();
            });
        }
        Ok(runs)
    }
}

/// The scene at rest, and one framing that holds every frame of every clip. `middle` is that of the mesh.
fn set_up<'a>(
    scenery: Scenery,
    props: &ShownProps,
    settings: &'a SpriteSettings,
    middle: Vec3,
    pixel: f64,
) -> Result<(TracedScene, SpriteRenderer<'a>)> {
    let still = scenery.trace(props, Pose::STILL, pixel)?;
    let pivot = match settings.pivot {
        Pivot::Base if props.is_empty() => sprites::base(&still),
        Pivot::Center if props.is_empty() => still.center,
        // A tree that leans over the rim must not move the pivot.
        Pivot::Base => middle.with_y(sprites::base(&still).y),
        Pivot::Center => middle.with_y(still.center.y),
        Pivot::Point(world) => (world - scenery.origin()).as_vec3(),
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
        .map(|snow| scenery.trace(props, Pose { snow, ..Pose::STILL }, pixel))
        .transpose()?;
    let mut all = reach(snowiest.as_ref().unwrap_or(&still).points().collect(), &at_rest);
    if let Scenery::Model(model) = scenery {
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
    // The triangles are in memory already.
    needs::check_sprites(settings, renderer.canvas(), 0.0)?;
    Ok((still, renderer))
}
