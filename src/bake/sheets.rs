//! Writes a clip's drawn frames as a sheet, its descriptions and loose files.

use crate::formats::picture::encode_png;
use crate::formats::sheet::{Sheet, texture_packer};
use crate::formats::{self, aseprite, godot};
use crate::level::{Clip, Pass, SheetFormat, SpriteSettings};
use crate::paths::{Output, SheetPaths, list};
use crate::sprites::{self, Turnaround};
use crate::store::Outputs;
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

/// `drawn` holds each direction's frames in turn, on a canvas that `settings` has checked.
pub fn write(
    level_name: &str,
    settings: &SpriteSettings,
    clip: &Clip,
    drawn: Turnaround,
    outputs: &Outputs,
) -> Result<()> {
    let paths = SheetPaths { level: level_name, clip };
    let mut frames = drawn.frames;
    ensure!(
        frames.iter().any(|frame| frame.color.values.iter().any(|pixel| pixel[3] > 0)),
        "{} would be wholly transparent: the subject is empty, absorbing, seen edge-on or smaller \
         than a pixel; check its materials, `sprites.pitch` and the scale",
        paths.picture(0, Pass::Color)
    );
    if let Some(overlay) = &settings.overlay {
        frames.par_iter_mut().for_each(|frame| sprites::lay_over(&mut frame.color, overlay));
    }
    let pages = sprites::pages(&frames, clip.states.len(), &settings.sheet);
    let sheet = Sheet {
        paths: &paths,
        clip,
        yaws: &settings.yaws,
        pages: &pages,
        canvas: frames[0].color.whole(),
        pivot: drawn.pivot,
        pixel_metres: drawn.pixel_metres,
    };
    let encode = |output: Output| match output {
        Output::Sheet { page, pass, .. } => {
            encode_png(&pages[page].paint(&frames, pass, settings.sheet.extrude))
        }
        Output::Description { page, format, .. } => describe(&sheet, format, page),
        Output::Frame { yaw, frame, pass, .. } => {
            let direction = settings.yaws.iter().take_while(|&&other| other != yaw).count();
            encode_png(frames[direction * clip.states.len() + frame].pass(pass))
        }
        _ => bail!("{output:?} is no file of a clip"),
    };
    let files = list::clip(settings, clip, pages.len());
    files.into_par_iter().try_for_each(|output| outputs.put(output, &encode(output)?))
}

fn describe(sheet: &Sheet, format: SheetFormat, page: usize) -> Result<Vec<u8>> {
    match format {
        SheetFormat::Godot => Ok(godot::sprite_frames(sheet).into_bytes()),
        SheetFormat::TexturePacker => formats::json(&texture_packer(sheet, page)),
        SheetFormat::Aseprite => formats::json(&aseprite::describe(sheet, page)),
    }
}
