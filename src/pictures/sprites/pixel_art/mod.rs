//! Pixel art, from sketches of all of a level's frames.
//!
//! 1. Surfaces are given a few base colours. Those do not depend on the view, so they hold still as it turns.
//! 2. Each takes a shade by its band of light, and the outline a darker one.
//! 3. The palette is chosen from those shades.
//! 4. Pixels that stand alone, in a frame or in time, join their neighbours.

mod palette;
mod sketch;
mod tidy;

pub use sketch::Sketch;

use super::Frame;
use super::overlay::lay_over;
use crate::base::math::BAYER;
use crate::base::math::color::{from_srgb, to_srgb};
use crate::base::raster::Picture;
use crate::spec::{Palette, Pass, PixelArt, SpriteSettings, Stroke};
use glam::Vec3;
use palette::{Histogram, Nearest, rgb};
use rayon::prelude::*;
use sketch::Mark;

/// The light of the darkest band, and that of an outline. Shade is cool.
const SHADE: Vec3 = Vec3::new(0.13, 0.16, 0.32);

const OUTLINE: Vec3 = Vec3::new(0.055, 0.06, 0.12);
/// The shadow on the ground, in sRGB.
const SHADOW: [u8; 3] = [52, 58, 86];
/// Base colours are at least this far apart in Oklab, so that a soft gradient becomes one.
const DISTINCT: f32 = 0.055;

/// `runs` hold the frames of one clip from one direction, each with whether it loops.
pub fn paint(
    mut runs: Vec<(Vec<Sketch>, bool)>,
    art: &PixelArt,
    settings: &SpriteSettings,
) -> Vec<Vec<Frame>> {
    let mut sketches: Vec<_> = runs.iter_mut().flat_map(|run| &mut run.0).collect();
    sketches.par_iter_mut().for_each(|sketch| sketch.clean(art.outline.is_some()));
    let histogram = |sketches: &[&mut Sketch]| {
        Histogram::of(sketches.par_iter().map(|own| &own.frame[Pass::Color]))
    };
    let count = match &art.palette {
        Palette::Count(count) => *count,
        Palette::Fixed(colors) => colors.len().max(32),
    };
    let surfaces = histogram(&sketches);
    let bases = match settings.is_flat || art.bands == 1 {
        true => surfaces.palette(count, 0.0),
        false => surfaces.palette(count.div_ceil(2), DISTINCT),
    };
    let bases = surfaces.nearest(&bases);
    sketches.par_iter_mut().for_each(|sketch| shade(sketch, &bases, art, settings));

    let shades = histogram(&sketches);
    let colors = match (&art.palette, art.outline) {
        (Palette::Fixed(colors), _) => colors.clone(),
        (_, Some(Stroke::Color(own))) => {
            [shades.without(own).palette(count - 1, 0.0), vec![own]].concat()
        }
        _ => shades.palette(count, 0.0),
    };
    let nearest = shades.nearest(&colors);
    sketches.par_iter_mut().for_each(|sketch| {
        sketch.recolor(|color, mark, place| {
            let is_dithered = matches!(mark, Mark::Surface { .. });
            nearest.pick(color, if is_dithered { art.dither * threshold(place) } else { 0.0 })
        })
    });
    let finish = |(mut run, loops): (Vec<Sketch>, bool)| {
        tidy::steady(&mut run, loops);
        // A dither is made of lone pixels.
        run.iter_mut().filter(|_| art.dither == 0.0).for_each(tidy::gather);
        run.into_iter().map(|sketch| sketch.frame).collect()
    };
    runs.into_par_iter().map(finish).collect()
}

/// From -0.5 to 0.5.
fn threshold([x, y]: [usize; 2]) -> f32 {
    (f32::from(BAYER[y % 4][x % 4]) - 7.5) / 16.0
}

/// Lights a sketch, and adds its shadow and any overlay.
fn shade(sketch: &mut Sketch, bases: &Nearest, art: &PixelArt, settings: &SpriteSettings) {
    let steps = art.bands as f32;

    let light = |band: usize| {
        let share = if art.bands == 1 { 1.0 } else { band as f32 / (steps - 1.0) };
        // Even steps to the eye.
        let light = SHADE.map(f32::sqrt).lerp(sketch.sun.map(f32::sqrt), share);
        light * light
    };
    let bands: Vec<_> = (0..art.bands).map(light).collect();
    sketch.recolor(|color, mark, place| {
        let base = from_srgb(bases.pick(color, 0.0));
        match (mark, art.outline) {
            (Mark::Surface { light, .. }, _) => {
                let band = f32::from(light) / 255.0 * steps + art.dither * threshold(place);
                to_srgb(base * bands[(band as usize).min(art.bands - 1)])
            }
            (_, Some(Stroke::Color(own))) => own,
            _ => to_srgb(base * OUTLINE),
        }
    });
    let Some(Picture { values, .. }) = sketch.frame.0.get_mut(&Pass::Color) else { return };
    for (pixel, _) in
        values.iter_mut().zip(&sketch.shadow).filter(|(pixel, own)| **own && pixel[3] == 0)
    {
        *pixel = [SHADOW[0], SHADOW[1], SHADOW[2], 255];
    }
    if let (Some(overlay), Some(picture)) =
        (&settings.overlay, sketch.frame.0.get_mut(&Pass::Color))
    {
        let before = picture.clone();
        lay_over(picture, overlay);
        for ((pixel, before), mark) in
            picture.values.iter_mut().zip(before.values).zip(&mut sketch.marks.values)
        {
            if *pixel != before {
                *mark = Mark::Other;
                let [r, g, b] = rgb(*pixel);
                *pixel = if pixel[3] < 128 { [0; 4] } else { [r, g, b, 255] };
            }
        }
    }
}
