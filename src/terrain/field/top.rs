//! The second stage: the top of the bare solid in each column.

use super::{BareSolid, Grid, GroundPlane};
use glam::{DVec3, IVec2, Vec2, Vec3Swizzles};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The steepest top that is told apart from a wall, as rise over run.
const MAX_SLOPE: f64 = 1000.0;

/// What counts as a column's top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Tops {
    /// The highest solid in each column, edits included.
    Volume,
    /// The heightmap alone, wherever no edit removed it.
    Heightmap,
}

#[derive(Clone, Copy, Debug)]
pub struct Top {
    /// Minus infinity where there is none.
    pub height: f32,
    /// Rise over run along X and Z.
    pub slope: Vec2,
    /// Whether the highest solid is the heightmap's ground, unchanged by any edit.
    pub is_open: bool,
}

impl Top {
    pub const NONE: Self = Self { height: f32::NEG_INFINITY, slope: Vec2::ZERO, is_open: false };

    #[inline]
    pub fn of_ground(ground: &GroundPlane) -> Self {
        if ground.exists() {
            Self { height: ground.height, slope: ground.slope, is_open: true }
        } else {
            Self::NONE
        }
    }

    /// The top of an edit, from its normals just under and just over it. They differ where a column
    /// stands right on a wall's foot or brink, and the more upward one is then the top's.
    pub fn of_edit(height: f64, under: DVec3, over: impl FnOnce() -> DVec3) -> Self {
        let normal = if under.y > 0.8 {
            under
        } else {
            std::cmp::max_by(under, over(), |a, b| a.y.total_cmp(&b.y))
        };
        let slope = (-normal.xz() / normal.y.max(1.0 / MAX_SLOPE)).as_vec2();
        Self { height: height as f32, slope, is_open: false }
    }

    #[inline]
    pub fn exists(&self) -> bool {
        self.height.is_finite()
    }

    /// Whether it slopes by less than 45°.
    #[inline]
    pub fn is_gentle(&self) -> bool {
        self.slope.length_squared() < 1.0
    }

    /// Whether it is within `slack` metres of the ground. An edit may still be near.
    pub fn is_on(&self, ground: GroundPlane, slack: f32) -> bool {
        (self.height - ground.height).abs() <= slack
    }
}

pub fn top_surface(solid: &BareSolid, kind: Tops) -> Grid<Top> {
    let mut tops = solid.ground.map(Top::of_ground);
    if solid.has_edits() {
        for (top, at) in tops.values.iter_mut().zip(solid.rect().columns()) {
            if solid.edits_near(at).is_some() && !is_open(solid, at) {
                *top = match kind {
                    Tops::Volume => highest_top(solid, at).unwrap_or(Top::NONE),
                    Tops::Heightmap => remaining_ground(solid, at),
                };
            }
        }
    }
    tops
}

/// Whether the column ends at the ground, and no edit changes the field on either side of it.
fn is_open(solid: &BareSolid, at: IVec2) -> bool {
    let lattice = solid.lattice();
    let ground = solid.ground[at];
    let above = ground.sign_change(lattice);
    let is_untouched = |y_index: i32| {
        let y = lattice.height(y_index);
        solid.value(at, y) == ground.distance(y)
    };
    ground.exists()
        && solid.signs[at].highest == above
        && is_untouched(above - 1)
        && is_untouched(above)
}

fn highest_top(solid: &BareSolid, at: IVec2) -> Option<Top> {
    let lattice = solid.lattice();
    let signs = solid.signs[at];
    let height = signs.has_solid().then(|| solid.crossing_height(at, signs.highest))??;
    let normal = |cells: f64| {
        let p = lattice.point(at, 0).with_y(height + cells * lattice.cell);
        solid.normal(at, solid.ground[at], p, 0.01)
    };
    Some(Top::of_edit(height, normal(-0.03), || normal(0.03)))
}

fn remaining_ground(solid: &BareSolid, at: IVec2) -> Top {
    let ground = solid.ground[at];
    let just_under = f64::from(ground.height) - 0.01 * solid.lattice().cell;
    // Ground too thin to hold a lattice point is not meshed, and snow on it would float.
    let is_meshed =
        solid.signs.is_inside(&solid.signs[at], ground.sign_change(solid.lattice()) - 1);
    let remains = ground.exists() && is_meshed && solid.value(at, just_under) < 0.0;
    let height = if remains { ground.height } else { f32::NEG_INFINITY };
    Top { height, slope: ground.slope, is_open: false }
}
