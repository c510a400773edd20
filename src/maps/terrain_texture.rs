//! The colour and relief that sprites lay over a simplified mesh.

use super::canvas::Canvas;
use super::{ColumnSamples, Layout, Unwrap};
use crate::level::{Chunk, Level, each_nearby};
use crate::render::{TerrainTexel, TerrainTexture};
use crate::surface::Patch;
use glam::Vec3;
use std::convert::Infallible;

const MAX_SIDE: usize = 4096;

/// The open ground of some chunks, for pictures whose pixels are `pixel` metres wide.
pub fn terrain_texture(level: &Level, chunks: &[Chunk], pixel: f64) -> Option<TerrainTexture> {
    if !level.is_drawn_from_above() {
        return None;
    }
    let lattice = &level.terrain.lattice;
    let rect = level.baked_rect();
    let longer = (lattice.rect.cells().as_dvec2() * lattice.spacing).max_element();
    let baked = (rect.cells().as_dvec2() * lattice.spacing).max_element();
    let side = (longer / pixel.max(baked / MAX_SIDE as f64)).ceil() as usize + 1;
    // Only a colormap has anything to show between the columns.
    let size = level.colormap.is_some().then_some(side);
    let layout = Layout::new(lattice, size, side);
    let canvas = Canvas::new(layout.cover(rect));
    let Ok(_) = each_nearby(
        chunks,
        |&chunk| chunk,
        |chunk| {
            let Some(region) = layout.region(chunk.rect, rect) else {
                return Ok::<_, Infallible>(());
            };
            let columns = region.columns.grown(1).clipped(lattice.rect);
            let snow = level.snow.as_ref().filter(|snow| !snow.is_separate);
            let patch = Patch::new(&level.terrain, snow, columns);
            let samples = ColumnSamples::new(level, &patch, columns, false);
            for strip in region.strips() {
                let texels = samples.open_ground(&strip);
                let texels = texels.iter().map(|at| {
                    TerrainTexel::new(at.color(), at.normal.normalize_or(Vec3::Y), at.mask)
                });
                canvas.paint(strip.pixel_rect, texels);
            }
            Ok(())
        },
    );
    let Unwrap { first, pixels_per_metre, .. } = Unwrap::new(lattice, &layout, rect);
    Some(TerrainTexture { texels: canvas.finish(), first, pixels_per_metre })
}
