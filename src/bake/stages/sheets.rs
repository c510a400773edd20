//! Writes a clip's drawn frames as a sheet, its descriptions and loose files.

use super::writer::Writer;
use crate::export::paths::{Output, SheetPaths, angle_folder, list};
use crate::pictures::sprites::{self, Placement, Turnaround};
use crate::spec::{Clip, Pass, SpriteSettings};
use crate::write::describe;
use crate::write::picture::encode_pass;
use crate::write::sheet::{Run, Shared, Sheet, SheetFrame};
use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

/// `drawn` holds each direction's frames in turn, on a canvas that `settings` has checked.
pub fn write(
    level_name: &str,
    settings: &SpriteSettings,
    clip: &Clip,
    drawn: Turnaround,
    out: &Writer,
) -> Result<()> {
    let paths = SheetPaths { level: level_name, clip };
    let frames = drawn.frames;
    ensure!(
        frames.iter().any(|frame| frame[Pass::Color].values.iter().any(|pixel| pixel[3] > 0)),
        "{} would be wholly transparent: the subject is empty, absorbing, seen edge-on or smaller \
         than a pixel; check its materials, `sprites.pitch` and the scale",
        paths.picture(0, Pass::Color)
    );
    let length = clip.states.len();
    let pages = sprites::pages(&frames, length, &settings.sheet);
    let placed = pages
        .iter()
        .enumerate()
        .flat_map(|(page, on)| on.placements.iter().map(move |at| (page, at)));
    let described = placed.map(|(page, &Placement { frame, crop, on_page })| SheetFrame {
        key: paths.frame_key(settings.yaws[frame / length], frame % length),
        page,
        canvas: frames[frame][Pass::Color].whole(),
        crop,
        on_page,
        pivot: drawn.pivot,
        pixels_per_meter: drawn.pixel_metres.recip().into(),
    });
    let runs = settings.yaws.iter().enumerate().map(|(direction, &yaw)| Run {
        key: paths.animation_key(yaw),
        name: angle_folder(yaw),
        frames: direction * length..(direction + 1) * length,
        is_clip: clip.name.is_some(),
        fps: clip.fps,
        loops: clip.loops,
    });
    let sheet = Sheet {
        passes: &settings.passes,
        pages: pages.iter().map(|page| page.size).collect(),
        frames: described.collect(),
        runs: runs.collect(),
        shared: Shared { radius: drawn.radius, diamond: settings.isometric.map(|own| own.width) },
        is_atlas: false,
        paths,
    };
    let encode = |output: Output| match output {
        Output::Sheet { page, pass, .. } => {
            encode_pass(&pages[page].paint(&frames, pass, settings.sheet.extrude), pass)
        }
        Output::Description { page, format, .. } => describe(&sheet, format, page),
        Output::Frame { yaw, frame, pass, .. } => {
            let direction = settings.yaws.iter().take_while(|&&other| other != yaw).count();
            encode_pass(&frames[direction * length + frame][pass], pass)
        }
        _ => bail!("{output:?} is no file of a clip"),
    };
    let files = list::clip(settings, clip, pages.len());
    files.into_par_iter().try_for_each(|output| out.put(output, &encode(output)?))
}
