//! Writes a clip's drawn frames as a sheet, its descriptions and loose files.

use crate::formats::picture::encode_png;
use crate::formats::sheet::{PageNames, texture_packer};
use crate::level::{Clip, SpriteSettings};
use crate::sprites::{self, Frame, Turnaround};
use crate::store::Outputs;
use crate::{formats, paths};
use anyhow::Result;
use rayon::prelude::*;

pub fn write(
    name: &str,
    settings: &SpriteSettings,
    _clip: &Clip,
    drawn: Turnaround,
    outputs: &Outputs,
) -> Result<()> {
    write_sheet(name, settings, &drawn, outputs)?;
    if settings.loose {
        settings.yaws.par_iter().zip(&drawn.frames).try_for_each(|(&yaw, frame)| {
            write_frame(&paths::sprite_picture(&paths::frame_key(name, yaw)), frame, outputs)
        })?;
    }
    Ok(())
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
