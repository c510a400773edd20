//! The top of a column's snow, or its top where that is bare.

use super::crossing::upward;
use super::snowfall::Edging;
use super::{Crossing, Patch};
use crate::math::ramp;
use glam::{IVec2, Vec2};

impl Patch<'_> {
    #[inline]
    pub fn summit(&self, at: IVec2) -> Crossing {
        let column = self.column(at);
        if column.open && !column.edged { self.plain_summit(at) } else { self.edited_summit(at) }
    }

    #[inline(always)]
    fn plain_summit(&self, at: IVec2) -> Crossing {
        let column = self.column(at);
        let cos_slope = upward(column.slope).y;
        Crossing {
            position: self.terrain.lattice.point(at, 0).with_y(column.surface().into()),
            normal: upward(column.slope + self.snow_slope(at)),
            snow: column.snow,
            thickness: column.snow * cos_slope,
            fade: column.fade,
            cos_slope,
            material: self.top_material(at),
            open: column.open,
        }
    }

    #[inline(never)]
    fn edited_summit(&self, at: IVec2) -> Crossing {
        let column = self.column(at);
        if column.snow == 0.0 && !column.open {
            let top = self.terrain.lattice.point(at, 0).with_y(column.surface().into());
            return self.dusted(self.bare(at, column.ground, top), at);
        }
        let plain = self.plain_summit(at);
        let faded = || {
            let fade = self.edge_fade(plain.thickness, column.snow, self.snow_slope(at));
            Crossing { fade: column.fade * fade, ..plain }
        };
        match self.edging(at) {
            Edging::None => faded(),
            Edging::Brink(brink) => self.brink_summit(plain, at, brink),
            Edging::Foot(_) => self.dusted(faded(), at),
            Edging::Buried(bed) => {
                Crossing { normal: upward(bed.slope), thickness: bed.depth, ..plain }
            }
        }
    }

    /// Snow on an edit fades as it thins round the side, and over the last cell before it ends.
    pub(super) fn edge_fade(&self, thickness: f32, depth: f32, deepening: Vec2) -> f32 {
        let cell = self.terrain.lattice.cell as f32;
        ramp(0.0, 0.6 * cell.min(depth), thickness)
            * ramp(0.0, 1.2 * cell * deepening.length(), depth)
    }

    /// How fast snow deepens along X and Z, among columns that carry on the same top.
    #[inline]
    pub(super) fn snow_slope(&self, at: IVec2) -> Vec2 {
        if self.terrain.snow.is_none() {
            return Vec2::ZERO;
        }
        let spacing = self.terrain.lattice.spacing.as_vec2();
        if at.cmpgt(self.rect.min).all() && at.cmplt(self.rect.max).all() {
            let index = self.rect.index(at);
            let row = self.rect.width();
            let cross = [index, index - 1, index + 1, index - row, index + row]
                .map(|index| &self.columns[index]);
            if cross.iter().all(|column| column.open && !column.edged) {
                let [_, west, east, north, south] = cross;
                return Vec2::new(east.snow - west.snow, south.snow - north.snow)
                    / (spacing + spacing);
            }
        }
        Vec2::new(self.deepening(at, IVec2::X, spacing.x), self.deepening(at, IVec2::Y, spacing.y))
    }

    /// One part of [`Self::snow_slope`], where a side may be missing or on another top.
    #[inline(never)]
    fn deepening(&self, at: IVec2, step: IVec2, spacing: f32) -> f32 {
        let [ahead, behind] = [at + step, at - step].map(|to| {
            let counts = self.rect.contains(to) && self.carries_on(at, to, spacing);
            if counts { (self.unrounded_snow(to), spacing) } else { (self.unrounded_snow(at), 0.0) }
        });
        (ahead.0 - behind.0) / (ahead.1 + behind.1).max(spacing)
    }

    /// Whether no cliff, brink or buried foot lies between the snow of two neighbours.
    fn carries_on(&self, at: IVec2, to: IVec2, spacing: f32) -> bool {
        let here = self.column(at);
        let next = self.column(to);
        let is_near = (here.open && next.open) || (next.top - here.top).abs() < 3.0 * spacing;
        is_near
            && match (self.edging(at), self.edging(to)) {
                (_, Edging::Buried(_) | Edging::Foot(_)) => !here.is_gentle(),
                (Edging::Brink(_), Edging::None) => next.is_gentle(),
                _ => true,
            }
    }
}
