//! Writes a clip's drawn frames as a sheet, its descriptions and loose files.

use crate::formats::picture::encode_png;
use crate::formats::sheet::{Sheet, texture_packer};
use crate::formats::{self, aseprite, godot};
use crate::level::{Clip, SheetFormat, SpriteSettings};
use crate::paths::{self, SheetPaths};
use crate::sprites::{self, Frame, Turnaround};
use crate::store::Outputs;
use anyhow::{Result, ensure};
use rayon::prelude::*;

/// `drawn` holds each direction's moments in turn, on a canvas that `settings` has checked.
pub fn write(
    level_name: &str,
    settings: &SpriteSettings,
    clip: &Clip,
    drawn: Turnaround,
    outputs: &Outputs,
) -> Result<()> {
    let paths = SheetPaths::new(level_name, clip);
    let mut frames = drawn.frames;
    ensure!(
        frames.iter().any(|frame| frame.color.values.iter().any(|pixel| pixel[3] > 0)),
        "{} would be wholly transparent: the subject is empty, absorbing, seen edge-on or smaller \
         than a pixel; check its materials, `sprites.pitch` and the scale",
        paths.picture(0)
    );
    if let Some(overlay) = &settings.overlay {
        frames.par_iter_mut().for_each(|frame| sprites::lay_over(&mut frame.color, overlay));
    }
    let pages = sprites::pages(&frames, clip.states.len(), &settings.sheet);
    for (index, page) in pages.iter().enumerate() {
        write_frame(&paths.picture(index), &page.paint(&frames, settings.sheet.extrude), outputs)?;
    }
    let sheet = Sheet {
        paths: &paths,
        clip,
        yaws: &settings.yaws,
        pages: &pages,
        canvas: frames[0].color.whole(),
        pivot: drawn.pivot,
        pixel_metres: drawn.pixel_metres,
    };
    settings.formats.iter().try_for_each(|&format| describe(&sheet, format, outputs))?;
    if settings.loose {
        frames.par_iter().enumerate().try_for_each(|(index, frame)| {
            write_frame(&paths::sprite_picture(&sheet.key_of(index)), frame, outputs)
        })?;
    }
    Ok(())
}

fn describe(sheet: &Sheet, format: SheetFormat, outputs: &Outputs) -> Result<()> {
    let put =
        |page: usize, bytes: &[u8]| outputs.put(&sheet.paths.description(format, page), bytes);
    let of_page = match format {
        SheetFormat::Godot => return put(0, godot::sprite_frames(sheet).as_bytes()),
        SheetFormat::TexturePacker => texture_packer,
        SheetFormat::Aseprite => aseprite::describe,
    };
    (0..sheet.pages.len()).try_for_each(|page| put(page, &formats::json(&of_page(sheet, page))?))
}

fn write_frame(path: &str, frame: &Frame, outputs: &Outputs) -> Result<()> {
    let (color, normal) = rayon::join(|| encode_png(&frame.color), || encode_png(&frame.normal));
    outputs.put(path, &color?)?;
    outputs.put(&paths::normal_map_of(path), &normal?)
}
