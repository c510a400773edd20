//! Lays snow on the columns of a patch.

use super::brink::Brink;
use super::columns::Bed;
use super::snowy::slab;
use super::{Column, ColumnRect, Patch, Snow, Tops};
use crate::math::smoothstep;
use glam::IVec2;

/// Snow thins out over this many columns towards the drip line of an overhang. No rule here reads
/// farther.
pub const FEATHER: i32 = 4;
/// The share of sheltered columns around one that leaves it bare: about that at half a cell from a
/// straight drip line.
const BARE_SHELTER: f32 = 0.37;

/// How a wall nearby has shaped a column's snow.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edging {
    None,
    Brink(Brink),
    /// A steep top that stands clear of the bed before it, which is carried on to here.
    Foot(Bed),
    /// A steep top under the snow of that bed.
    Buried(Bed),
}

impl Patch<'_> {
    pub(super) fn lay_snow(&mut self, snow: &Snow) {
        let lattice = self.terrain.lattice;
        for (column, at) in self.columns.iter_mut().zip(self.rect.columns()) {
            if column.top.is_finite() {
                column.snow = snow.depth_at(lattice.place(at), column.top, column.slope);
            }
        }
        if snow.tops == Tops::Volume && self.has_edits() {
            if snow.shed.is_some() {
                self.bury_feet(snow);
            }
            self.round_brinks();
            self.feather_drip_lines();
        }
        for (index, at) in self.rect.columns().enumerate() {
            let column = &mut self.columns[index];
            if column.snow <= 0.0 {
            } else if column.open && column.listed.1 == 0 {
                column.crest = lattice.y_index_above(column.surface().into());
            } else {
                self.join_slab(at);
            }
        }
    }

    #[inline]
    pub(super) fn edging(&self, at: IVec2) -> Edging {
        let index = self.rect.index(at);
        if self.columns[index].edged { self.edgings[index] } else { Edging::None }
    }

    pub(super) fn set_edging(&mut self, at: IVec2, edging: Edging, snow: f32) {
        let index = self.rect.index(at);
        self.edgings.resize(self.columns.len(), Edging::None);
        self.edgings[index] = edging;
        self.columns[index].edged = true;
        self.columns[index].snow = snow;
    }

    /// Metres of snow that a column would have, were there no brink near.
    #[inline]
    pub(super) fn unrounded_snow(&self, at: IVec2) -> f32 {
        let column = self.column(at);
        match self.edging(at) {
            Edging::Brink(brink) => brink.bed.depth * column.fade,
            _ => column.snow,
        }
    }

    /// A bed at column `from`, carried on at its slope to column `to`.
    #[inline]
    pub(super) fn carried(&self, bed: Bed, from: IVec2, to: IVec2) -> Bed {
        let run = (to - from).as_dvec2() * self.terrain.lattice.spacing;
        Bed { top: bed.top + bed.slope.dot(run.as_vec2()), ..bed }
    }

    /// Adds the levels that the snow slab holds to an edited column.
    fn join_slab(&mut self, at: IVec2) {
        let lattice = self.terrain.lattice;
        let column = *self.column(at);
        let holds =
            |level: i32| slab(lattice.height(level), column.top, column.snow, lattice.cell) < 0.0;
        let under = lattice.y_index_above(column.top.into()) - 1;
        let first = under + i32::from(!holds(under));
        let end = lattice.y_index_above(column.surface().into());
        if first < end {
            let old = self.flips(&column);
            let mut flips: Vec<i32> = old.iter().copied().filter(|&flip| flip < first).collect();
            flips.extend((!self.is_inside(&column, first - 1)).then_some(first));
            flips.extend((!self.is_inside(&column, end)).then_some(end));
            flips.extend(old.iter().filter(|&&flip| flip > end));
            self.set_flips(at, &flips);
        }
    }

    /// Snow cut off column by column would end in a saw-tooth under an overhang. It thins instead
    /// with the share of nearby columns that are sheltered at its height.
    fn feather_drip_lines(&mut self) {
        let lattice = self.terrain.lattice;
        let weight = |offset: IVec2| {
            let falloff =
                (1.0 - offset.length_squared() as f32 / (FEATHER * (FEATHER + 1)) as f32).max(0.0);
            falloff * falloff
        };
        let around = ColumnRect::around(IVec2::ZERO, FEATHER);
        let total: f32 = around.columns().map(weight).sum();
        let mut shelter = vec![0.0f32; self.columns.len()];
        let reach = f64::from(FEATHER) * lattice.cell;
        for (roof, at) in
            self.columns.iter().zip(self.rect.columns()).filter(|(roof, _)| roof.listed.1 > 0)
        {
            // Most roofs are over a tunnel, far under any snow.
            let eaves = lattice.height(roof.underside);
            for near in ColumnRect::around(at, FEATHER).clipped(self.rect).columns() {
                let column = self.column(near);
                if column.snow > 0.0 && f64::from(column.top) < eaves {
                    // Where this top, carried on at its slope, would meet the roof's column.
                    let run = (lattice.place(at) - lattice.place(near)).as_vec2();
                    let carried = f64::from(column.top)
                        + f64::from(column.slope.dot(run)).clamp(-reach, reach);
                    let level = lattice.y_index_above(carried + 0.5 * lattice.cell);
                    if level < roof.underside
                        && !self.is_inside(roof, level)
                        && self.has_floor(roof, level)
                    {
                        shelter[self.rect.index(near)] += weight(near - at) / total;
                    }
                }
            }
        }
        for (column, shelter) in self.columns.iter_mut().zip(shelter) {
            column.fade = 1.0 - smoothstep(0.0, BARE_SHELTER, shelter);
            column.snow *= column.fade;
        }
    }

    /// Whether the air at `level` has solid close under it.
    fn has_floor(&self, column: &Column, level: i32) -> bool {
        self.flips(column).iter().any(|&flip| (level - FEATHER - 1..=level).contains(&flip))
    }
}
