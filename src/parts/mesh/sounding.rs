//! Every surface in one column.

use super::Palette;
use crate::base::geometry::MaterialId;
use crate::terrain::field::ColumnRect;
use crate::terrain::level::Level;
use crate::terrain::snow::{SnowLayer, SnowSite, plough};
use crate::terrain::surface::{self, Crossing, Patch};
use glam::{DVec3, IVec2};

/// A place where a column passes between solid and air.
pub struct ColumnSurface {
    /// The height of the bare solid, under any snow, in metres.
    pub height: f64,
    /// Whether the air is above it.
    pub is_floor: bool,
    pub material: MaterialId,
    /// Metres of snow on it.
    pub snow: f32,
}

/// The floors and ceilings of a column, from the highest down.
pub fn sounding(level: &Level, at: IVec2) -> Vec<ColumnSurface> {
    let rect = ColumnRect::around(at, 0);
    let snowy = level.patch(rect);
    let bare = Patch::new(&level.terrain, None, rect);
    let palette = Palette::new(level);
    // The banks of merged snow are no part of its field.
    let mut ploughed = SnowLayer::bare(snowy.tops.rect);
    if let Some(snow) = &level.snow {
        plough::apply(&SnowSite { snow, solid: &snowy.solid, tops: &snowy.tops }, &mut ploughed);
    }
    let depth = snowy.snow[at].depth.max(ploughed[at].depth);
    let layer = |(number, &change): (usize, &i32)| {
        let crossing = surface::vertical_crossing(&bare, at, change, 0.0);
        let is_floor = number % 2 == 0;
        let gap = (crossing.position.y - f64::from(snowy.tops[at].height)).abs();
        let has_snow = is_floor && gap < 0.5 * level.terrain.lattice.cell;
        let material = palette.look(&crossing).material;
        let snow = if has_snow { depth } else { 0.0 };
        let position = crossing.position + DVec3::Y * f64::from(snow);
        let top = Crossing { position, snow, ..crossing };
        let moved = Some(snowy.ledged(top)).filter(|moved| moved.position != position);
        let (height, snow) = moved.map_or((crossing.position.y, snow), |top| {
            (top.position.y - f64::from(top.snow), top.snow)
        });
        ColumnSurface { height, is_floor, material, snow }
    };
    bare.signs.changes(&bare.signs[at]).iter().rev().enumerate().map(layer).collect()
}
