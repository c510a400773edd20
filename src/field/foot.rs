//! Where snow meets the foot of a wall or a steep face.

use super::columns::Bed;
use super::crossing::upward;
use super::snowfall::{Edging, FEATHER};
use super::{ColumnRect, Crossing, Patch, Snow};
use crate::math::ramp;
use glam::{IVec2, Vec2, Vec3Swizzles};

/// A column that keeps this share of its snow is not at the drip line of a real overhang.
const UNSHELTERED: f32 = 0.75;

impl Patch<'_> {
    /// A face that sheds its own snow is still buried by the snow before it. Otherwise it would
    /// stand in a ragged moat.
    pub(super) fn bury_feet(&mut self, snow: &Snow) {
        let feet: Vec<_> =
            self.rect.columns().filter_map(|at| Some((at, self.foot_before(at)?))).collect();
        for (at, foot) in feet {
            let column = *self.column(at);
            let unshed = snow.depth_at(self.terrain.lattice.place(at), column.top, Vec2::ZERO);
            let depth = (foot.top + foot.depth - column.top).min(unshed);
            let edging =
                if depth > column.snow { Edging::Buried(foot) } else { Edging::Foot(foot) };
            self.set_edging(at, edging, column.snow.max(depth));
        }
    }

    /// From the nearest gentle columns whose top runs into this one's solid.
    fn foot_before(&self, at: IVec2) -> Option<Bed> {
        let lattice = &self.terrain.lattice;
        let column = self.column(at);
        if column.open || column.is_gentle() || !column.has_solid() {
            return None;
        }
        let mut rise = 0.0;
        let mut slope = Vec2::ZERO;
        let mut depth = 0.0;
        let mut total = 0.0;
        for near in ColumnRect::around(at, FEATHER).clipped(self.rect).columns() {
            if let Some(bed) = self.column(near).gentle_bed().map(|bed| self.carried(bed, near, at))
                && bed.top <= column.top
                && lattice.y_index_above(bed.top.into()) > column.underside
            {
                let weight = ((near - at).length_squared().pow(2) as f32).recip();
                rise += (bed.top - column.top) * weight;
                slope += bed.slope * weight;
                depth += bed.depth * weight;
                total += weight;
            }
        }
        (total > 0.0).then(|| Bed {
            top: column.top + rise / total,
            slope: slope / total,
            depth: depth / total,
        })
    }

    /// Dusts a crossing that faces the air at height `y` in column `at`. Under a ledge too narrow to
    /// keep snow off, the snow is in the next column.
    pub(super) fn dusted_near(&self, wall: Crossing, at: IVec2, y: f64) -> Crossing {
        let is_exposed =
            |&at: &IVec2| self.rect.contains(at) && y >= f64::from(self.column(at).top);
        if is_exposed(&at) {
            return self.dusted(wall, at);
        }
        let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
        let feet = beside
            .into_iter()
            .filter(|foot| is_exposed(foot) && self.column(*foot).fade > UNSHELTERED);
        let dusted = feet.map(|foot| self.dusted(wall, foot));
        dusted
            .max_by(|a, b| a.fade.total_cmp(&b.fade))
            .filter(|best| best.fade > wall.fade)
            .unwrap_or(wall)
    }

    /// Whitens a wall, and rounds its shading, up to two cells above the snow in column `foot`.
    pub(super) fn dusted(&self, mut wall: Crossing, foot: IVec2) -> Crossing {
        let lattice = &self.terrain.lattice;
        let column = self.column(foot);
        let bed = match self.edging(foot) {
            Edging::Foot(bed) | Edging::Buried(bed) => Some(bed),
            _ => column.bed(),
        };
        let Some(Bed { top, slope, depth }) = bed else { return wall };
        let run = (wall.position.xz() - lattice.place(foot)).as_vec2();
        let above = wall.position.y as f32
            - (top + depth)
            - slope.dot(run).clamp(-run.length(), run.length());
        let nearness =
            ramp(2.0 * lattice.cell as f32, 0.0, above) * ramp(0.3, 0.7, upward(slope).y);
        if column.fade * nearness > wall.fade {
            wall.thickness = depth;
            wall.fade = column.fade * nearness;
        }
        wall.normal =
            wall.normal.lerp(upward(slope), 0.6 * nearness * nearness).normalize_or(wall.normal);
        wall
    }
}
