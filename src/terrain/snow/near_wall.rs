//! What the rules note about snow beside a wall, so that the surface can be shaped between columns.
//!
//! ```text
//!   ~~~~~~.          Brink: the snow rounds off
//!   ######|
//!   #######\         Foot: a steep top, over the snow in front of it
//!   ########\~~~~~~  Buried: a steep top, under that snow
//!   ###############
//! ```

use crate::terrain::field::Lattice;
use glam::{IVec2, Vec2};

#[derive(Clone, Copy, Debug)]
pub enum NearWall {
    None,
    Brink(Brink),
    /// Holds the snow in front of the wall, extended to this column.
    Foot(SnowPlane),
    /// As `Foot`, where the snow in front is deeper than the column's own and so covers it.
    Buried(SnowPlane),
}

/// A top with snow on it, taken as a plane through one column.
#[derive(Clone, Copy, Debug)]
pub struct SnowPlane {
    /// The height under the snow.
    pub top: f32,
    pub slope: Vec2,
    /// Metres of snow.
    pub depth: f32,
}

impl SnowPlane {
    /// The same plane, at the column that is `step` away.
    #[inline]
    pub fn extended(self, lattice: &Lattice, step: IVec2) -> Self {
        Self { top: self.top + self.slope.dot(lattice.place(step).as_vec2()), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Brink {
    /// The snow before it is rounded.
    pub plane: SnowPlane,
    /// 1 at the wall, and 0 where the rounding starts.
    pub nearness: f32,
    /// The wall's normal, in XZ.
    pub outward: Vec2,
}

impl Brink {
    /// The width of the rounding, in cells.
    pub const WIDTH: f32 = 1.6;
    /// A wall is measured this many cells under its top, clear of the corner.
    pub const UNDER_TOP: f64 = 0.6;

    /// Metres of snow that are lost at the wall.
    pub fn drop(self, cell: f32) -> f32 {
        (0.9 * self.plane.depth).min(Self::WIDTH * cell)
    }

    /// Metres of snow that are left here.
    pub fn depth(self, cell: f32) -> f32 {
        self.plane.depth - self.drop(cell) * self.nearness * self.nearness
    }
}
