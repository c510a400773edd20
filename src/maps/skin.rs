//! The colour and relief that sprites lay over a simplified mesh.

use super::canvas::Canvas;
use super::{Layout, Survey, Unwrap};
use crate::field::Patch;
use crate::level::Level;
use crate::render::{Skin, SkinTexel};
use glam::Vec3;
use rayon::prelude::*;

const MAX_SIDE: usize = 4096;

/// The open ground of a level, for pictures whose pixels are `pixel` metres wide.
pub fn skin(level: &Level, pixel: f64) -> Option<Skin> {
    level.terrain.ground.as_ref()?;
    let lattice = &level.terrain.lattice;
    let span = level.baked_span();
    let longer = (lattice.span.cells().as_dvec2() * lattice.spacing).max_element();
    let baked = (span.cells().as_dvec2() * lattice.spacing).max_element();
    let side = (longer / pixel.max(baked / MAX_SIDE as f64)).ceil() as usize + 1;
    // Only a colormap has anything to show between the columns.
    let size = level.colormap.is_some().then_some(side);
    let layout = Layout::new(lattice, size, side);
    let canvas = Canvas::new(layout.cover(span));
    level.chunks().par_iter().filter_map(|chunk| layout.share(chunk.span, span)).for_each(
        |share| {
            let columns = share.columns.grown(1).clipped(lattice.span);
            let patch = Patch::new(&level.terrain, columns);
            let texels = Survey::new(level, &patch, columns, false).open_ground(&share);
            let texels =
                texels.iter().map(|at| SkinTexel::new(at.color(), at.normal.normalize_or(Vec3::Y)));
            canvas.paint(share.rect, texels);
        },
    );
    let Unwrap { first, pixels_per_metre, .. } = Unwrap::new(lattice, &layout, span);
    Some(Skin { texels: canvas.finish(), first, pixels_per_metre })
}
