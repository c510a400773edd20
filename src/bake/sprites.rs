//! The stage that draws the sprites and the preview.

use super::progress::Stages;
use crate::formats::manifest::Stats;
use crate::formats::picture::encode_png;
use crate::level::Level;
use crate::render::Scene;
use crate::store::Outputs;
use crate::{maps, mesh, paths, sprites};
use anyhow::Result;

pub fn bake(level: &Level, outputs: &Outputs, stages: &Stages, stats: &mut Stats) -> Result<()> {
    let Some(settings) = &level.sprites else { return Ok(()) };
    let scene = stages.run("scene", 1, || {
        // No view is narrower than the level's shorter side, so no pixel is smaller than this.
        let [width, _, depth] =
            std::array::from_fn(|axis| stats.bounds.max[axis] - stats.bounds.min[axis]);
        let pixels = sprites::PREVIEW_SIDE;
        let pixel = width.min(depth) / pixels as f64;
        let (scene, skin) = rayon::join(
            || Scene::new(mesh::solid(level, pixel), &level.materials),
            || maps::skin(level, pixel),
        );
        Ok(match skin {
            Some(skin) => scene.wearing(skin),
            None => scene,
        })
    })?;
    stages.run("sprites", settings.yaws.len(), || {
        let drawn = sprites::turnaround(&scene, settings, || stages.step());
        super::sheets::write(&level.name, settings, &settings.clips[0], drawn, outputs)?;
        stats.frames = settings.frame_count() as u64;
        Ok(())
    })?;
    stages.run("preview", 1, || {
        outputs.put(paths::PREVIEW, &encode_png(&sprites::preview(&scene, &settings.preview_sun))?)
    })
}
