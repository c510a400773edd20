//! The stage that draws the sprites and the preview.

use super::progress::Stages;
use crate::formats::manifest::Stats;
use crate::formats::picture::encode_png;
use crate::formats::sheet::{PageNames, texture_packer};
use crate::level::{Level, SpriteSettings};
use crate::render::Scene;
use crate::sprites::{self, Frame, Turnaround};
use crate::store::Outputs;
use crate::{formats, maps, mesh, paths};
use anyhow::Result;
use rayon::prelude::*;

pub fn bake(level: &Level, outputs: &Outputs, stages: &Stages, stats: &mut Stats) -> Result<()> {
    let Some(settings) = &level.sprites else { return Ok(()) };
    let scene = stages.run("scene", 1, || {
        // No view is narrower than the level's shorter side, so no pixel is smaller than this.
        let [width, _, depth] =
            std::array::from_fn(|axis| stats.bounds.max[axis] - stats.bounds.min[axis]);
        let pixels = settings.size[0].max(sprites::PREVIEW_SIDE);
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
        write_sheet(&level.name, settings, &drawn, outputs)?;
        if settings.loose {
            settings.yaws.par_iter().zip(&drawn.frames).try_for_each(|(&yaw, frame)| {
                write_frame(
                    &paths::sprite_picture(&paths::frame_key(&level.name, yaw)),
                    frame,
                    outputs,
                )
            })?;
        }
        stats.frames = drawn.frames.len() as u64;
        Ok(())
    })?;
    stages.run("preview", 1, || {
        outputs.put(paths::PREVIEW, &encode_png(&sprites::preview(&scene, &settings.preview_sun))?)
    })
}

fn write_sheet(
    name: &str,
    settings: &SpriteSettings,
    drawn: &Turnaround,
    outputs: &Outputs,
) -> Result<()> {
    let keys: Vec<_> = settings.yaws.iter().map(|&yaw| paths::frame_key(name, yaw)).collect();
    let pages = sprites::pages(&drawn.frames, settings.sheet);
    let description = |page: usize| paths::sheet_description(&paths::sheet_page(name, page));
    let file_name = |path: &str| paths::file_name(path).to_owned();
    // Pixi loads every page that a page names, so only the first names the others.
    let mut related: Vec<_> = (1..pages.len()).map(|page| file_name(&description(page))).collect();
    for (index, page) in pages.enumerate() {
        let picture = paths::sprite_picture(&paths::sheet_page(name, index));
        let names = PageNames {
            image: file_name(&picture),
            normal_map: file_name(&paths::normal_map_of(&picture)),
            related: std::mem::take(&mut related),
        };
        write_frame(&picture, &page.pictures, outputs)?;
        outputs.put(
            &description(index),
            &formats::json(&texture_packer(&page, &names, drawn, &keys))?,
        )?;
    }
    Ok(())
}

fn write_frame(path: &str, frame: &Frame, outputs: &Outputs) -> Result<()> {
    let (color, normal) = rayon::join(|| encode_png(&frame.color), || encode_png(&frame.normal));
    outputs.put(path, &color?)?;
    outputs.put(&paths::normal_map_of(path), &normal?)
}
