//! The stage that draws the sprites and the preview.

use super::progress::Stages;
use super::scenery::{self, Pose};
use super::sheets;
use crate::formats::manifest::{Extent, Stats};
use crate::formats::picture::encode_png;
use crate::job::{Job, Subject};
use crate::level::{Pivot, Scale, SpriteSettings};
use crate::paths;
use crate::render::Scene;
use crate::sprites::{self, Reach, Studio};
use crate::store::Outputs;
use anyhow::Result;
use glam::{DVec3, Vec3};
use rayon::prelude::*;

pub fn bake(job: &Job, outputs: &Outputs, stages: &Stages, stats: &mut Stats) -> Result<()> {
    let Some(settings) = &job.sprites else { return Ok(()) };
    let (still, studio) =
        stages.run("scene", 1, || set_up(&job.subject, settings, &stats.bounds))?;
    if let Subject::Model(_) = job.subject {
        stats.bounds = Extent::of(&still.bounds.moved(still.center.as_dvec3()));
    }
    stats.frames = settings.frame_count() as u64;
    stages.run("sprites", stats.frames as usize, || {
        settings.clips.iter().try_for_each(|clip| {
            let draw = |moment| {
                let posed = Some(Pose::of(moment)).filter(|&pose| pose != Pose::STILL);
                let posed = posed
                    .map(|pose| scenery::scene(&job.subject, pose, studio.pixel_metres().into()));
                studio.draw(posed.as_ref().unwrap_or(&still), moment, || stages.step())
            };
            let drawn = studio.turnaround(clip.moments.iter().map(draw).collect());
            sheets::write(&job.name, settings, clip, drawn, outputs)
        })
    })?;
    stages.run("preview", 1, || {
        outputs.put(paths::PREVIEW, &encode_png(&sprites::preview(&still, &settings.preview_sun))?)
    })
}

/// The scene at rest, and one framing that holds every frame of every clip.
fn set_up<'a>(
    subject: &Subject,
    settings: &'a SpriteSettings,
    bounds: &Extent,
) -> Result<(Scene, Studio<'a>)> {
    let longest = (DVec3::from(bounds.max) - DVec3::from(bounds.min)).max_element();
    let pixel = (longest / sprites::PREVIEW_SIDE as f64).min(match settings.scale {
        Scale::Canvas([width, height]) => longest / width.max(height) as f64,
        Scale::PixelsPerMetre(pixels) => pixels.recip(),
    });
    let still = scenery::scene(subject, Pose::STILL, pixel);
    let pivot = match settings.pivot {
        Pivot::Base => sprites::base(&still),
        Pivot::Center => still.center,
        Pivot::Point(world) => (world - subject.origin()).as_vec3(),
    };

    let moments = || settings.clips.iter().flat_map(|clip| &clip.moments);
    let reach = |points: Vec<Vec3>, turns: &[f64]| {
        sprites::reach_all_round(&points, pivot, settings, turns)
    };
    let mut turns: Vec<f64> =
        moments().filter(|moment| moment.animation.is_none()).map(|moment| moment.yaw).collect();
    turns.sort_by(f64::total_cmp);
    turns.dedup();
    // Snow only adds to a solid, so the deepest holds all the rest.
    let deepest =
        Some(moments().map(|moment| moment.snow).fold(1.0, f64::max)).filter(|&snow| snow > 1.0);
    let snowiest = deepest.map(|snow| scenery::scene(subject, Pose { snow, ..Pose::STILL }, pixel));
    let mut all = reach(snowiest.as_ref().unwrap_or(&still).points().collect(), &turns);
    if let Subject::Model(model) = subject {
        let animated: Vec<_> = moments().filter(|moment| moment.animation.is_some()).collect();
        let posed = animated.par_iter().map(|moment| {
            reach(
                model.pose(moment.animation).mesh.vertices.iter().map(|v| v.position).collect(),
                &[moment.yaw],
            )
        });
        all = all.union(posed.reduce(|| Reach::NONE, Reach::union));
    }
    Ok((still, Studio::new(settings, pivot, all)?))
}
