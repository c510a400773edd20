//! From columns to pixels, by area. Where pixels are the finer, that is bilinear.

use super::Share;
use super::survey::Texel;
use crate::field::Span;
use glam::{DVec2, IVec2};

/// For each pixel along one axis, the columns under it, counted from the span's edge, and their weights.
fn weights(share: &Share, span: Span, axis: usize) -> Vec<Vec<(usize, f32)>> {
    let half = share.footprint[axis].max(1.0) / 2.0;
    let under = |&place: &f64| {
        let low = (place - half).max(f64::from(span.min[axis]) - 0.5);
        let high = (place + half).min(f64::from(span.max[axis]) + 0.5);
        let overlap = |column: f64| (high.min(column + 0.5) - low.max(column - 0.5)) / (high - low);
        (low.floor() as i32..=high.ceil() as i32)
            .map(|column| (column - span.min[axis], overlap(column.into()) as f32))
            .filter_map(|(column, weight)| (weight > 0.0).then_some((column as usize, weight)))
            .collect()
    };
    share.places[axis].iter().map(under).collect()
}

pub(super) fn resample(columns: &[Texel], span: Span, share: &Share) -> Vec<Texel> {
    let mut pixels = Vec::with_capacity(share.rect.width * share.rect.height);
    if share.footprint == DVec2::ONE {
        for z in share.columns.min.y..=share.columns.max.y {
            let first = span.index(IVec2::new(share.columns.min.x, z));
            pixels.extend_from_slice(&columns[first..][..share.rect.width]);
        }
        return pixels;
    }
    let across = weights(share, span, 0);
    let mut line = vec![Texel::default(); span.width()];
    for rows in weights(share, span, 1) {
        line.fill(Texel::default());
        for (row, weight) in rows {
            let row = &columns[row * span.width()..];
            line.iter_mut().zip(row).for_each(|(sum, column)| sum.add(column, weight));
        }
        pixels.extend(across.iter().map(|under| {
            let mut sum = Texel::default();
            under.iter().for_each(|&(column, weight)| sum.add(&line[column], weight));
            sum
        }));
    }
    pixels
}
