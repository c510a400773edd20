//! From columns to pixels, by area. Where pixels are the finer, that is bilinear.

use super::PixelRegion;
use super::texel::Texel;
use crate::terrain::field::ColumnRect;
use glam::{DVec2, IVec2};

/// For each pixel along one axis, the columns under it, counted from the rectangle's edge, and their weights.
fn weights(region: &PixelRegion, rect: ColumnRect, axis: usize) -> Vec<Vec<(usize, f32)>> {
    let half = region.footprint[axis].max(1.0) / 2.0;
    let under = |&place: &f64| {
        let low = (place - half).max(f64::from(rect.min[axis]) - 0.5);
        let high = (place + half).min(f64::from(rect.max[axis]) + 0.5);
        let overlap = |column: f64| (high.min(column + 0.5) - low.max(column - 0.5)) / (high - low);
        (low.floor() as i32..=high.ceil() as i32)
            .map(|column| (column - rect.min[axis], overlap(column.into()) as f32))
            .filter_map(|(column, weight)| (weight > 0.0).then_some((column as usize, weight)))
            .collect()
    };
    region.places[axis].iter().map(under).collect()
}

pub(super) fn resample(columns: &[Texel], rect: ColumnRect, region: &PixelRegion) -> Vec<Texel> {
    let mut pixels = Vec::with_capacity(region.pixel_rect.width * region.pixel_rect.height);
    if region.footprint == DVec2::ONE {
        for z in region.columns.min.y..=region.columns.max.y {
            let first = rect.index(IVec2::new(region.columns.min.x, z));
            pixels.extend_from_slice(&columns[first..][..region.pixel_rect.width]);
        }
        return pixels;
    }
    let across = weights(region, rect, 0);
    let mut line = vec![Texel::default(); rect.width()];
    for rows in weights(region, rect, 1) {
        line.fill(Texel::default());
        for (row, weight) in rows {
            let row = &columns[row * rect.width()..];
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
