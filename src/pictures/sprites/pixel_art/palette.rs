//! Chooses a few colours that stand for many. They are stored in sRGB, and compared in Oklab.

use crate::base::math::color::{from_srgb, to_oklab};
use crate::base::raster::Picture;
use foldhash::HashMap;
use glam::Vec3;
use quantette::deps::palette::Oklab;
use quantette::wu::{BinnerF32x3, WuF32x3};
use quantette::{PaletteCounts, PaletteSize};
use rayon::prelude::*;
use std::collections::BTreeMap;

pub type Rgb = [u8; 3];

pub fn rgb([r, g, b, _]: [u8; 4]) -> Rgb {
    [r, g, b]
}

pub fn lab(color: Rgb) -> Vec3 {
    to_oklab(from_srgb(color))
}

/// How many pixels have each colour.
#[derive(Clone)]
pub struct Histogram(BTreeMap<Rgb, usize>);

/// For each colour of a histogram: the nearest of a palette, the next nearest, and how far it lies towards that.
pub struct Nearest(HashMap<Rgb, ([Rgb; 2], f32)>);

impl Histogram {
    /// Of the pixels that show.
    pub fn of<'a>(pictures: impl ParallelIterator<Item = &'a Picture>) -> Self {
        let count = |mut counts: BTreeMap<Rgb, usize>, picture: &Picture| {
            for run in picture.values.chunk_by(PartialEq::eq).filter(|run| run[0][3] > 0) {
                *counts.entry(rgb(run[0])).or_default() += run.len();
            }
            counts
        };
        Self(pictures.fold(BTreeMap::new, count).reduce(BTreeMap::new, |mut all, more| {
            more.into_iter().for_each(|(color, count)| *all.entry(color).or_default() += count);
            all
        }))
    }

    pub fn without(&self, color: Rgb) -> Self {
        let mut rest = self.clone();
        rest.0.remove(&color);
        rest
    }

    /// At most `count` of its own colours, no two of them nearer than `apart`.
    pub fn palette(&self, count: usize, apart: f32) -> Vec<Rgb> {
        let colors: Vec<_> = self.0.keys().map(|&color| (color, lab(color))).collect();
        if colors.len() <= count && apart == 0.0 {
            return self.0.keys().copied().collect();
        }
        // By the root of its count, a small accent is not lost beside a large wall.
        let weights = self.0.values().map(|&pixels| pixels.isqrt() as u32).collect();
        let weighted = PaletteCounts::new(
            colors.iter().map(|own| Oklab::from(own.1.to_array())).collect(),
            weights,
        )
        .ok();
        let boxes = weighted
            .and_then(|own| WuF32x3::run_palette_counts(&own, BinnerF32x3::oklab_from_srgb8()));
        let Some(boxes) = boxes else { return Vec::new() };
        let (means, weights) = boxes.palette_and_counts(PaletteSize::from_usize_clamped(count));
        let mut means: Vec<_> = means
            .into_vec()
            .into_iter()
            .map(|own| Vec3::new(own.l, own.a, own.b))
            .zip(weights.into_vec())
            .collect();
        means.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        let mut chosen: Vec<(Rgb, Vec3)> = Vec::new();
        for (mean, _) in means {
            let own = colors
                .iter()
                .min_by(|a, b| a.1.distance_squared(mean).total_cmp(&b.1.distance_squared(mean)));
            chosen.extend(
                own.filter(|own| chosen.iter().all(|other| other.1.distance(own.1) > apart)),
            );
        }
        chosen.into_iter().map(|own| own.0).collect()
    }

    /// The palette is empty only if this is.
    pub fn nearest(&self, palette: &[Rgb]) -> Nearest {
        let palette: Vec<_> = palette.iter().map(|&color| (color, lab(color))).collect();
        let pair = |&color: &Rgb| {
            let own = lab(color);
            let nearest = |but: Option<Rgb>| {
                let others = palette.iter().filter(|other| Some(other.0) != but);
                others
                    .min_by(|a, b| a.1.distance_squared(own).total_cmp(&b.1.distance_squared(own)))
            };
            let first = nearest(None)?;
            let second = nearest(Some(first.0)).unwrap_or(first);
            let way = second.1 - first.1;
            Some((
                color,
                ([first.0, second.0], (own - first.1).dot(way) / way.length_squared().max(1e-9)),
            ))
        };
        Nearest(self.0.par_iter().filter_map(|(color, _)| pair(color)).collect())
    }
}

impl Nearest {
    /// A `bias` of up to a half favours the next nearest.
    pub fn pick(&self, color: Rgb, bias: f32) -> Rgb {
        self.0.get(&color).map_or(color, |&(pair, share)| pair[usize::from(share + bias > 0.5)])
    }
}
