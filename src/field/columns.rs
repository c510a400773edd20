//! What is known about one lattice column.

use super::ground::GroundPlane;
use glam::Vec2;

/// A flip is a level whose sign differs from that of the level under it. Above its last flip, the
/// crest, a column is air.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// The height that snow lies on; minus infinity where there is none.
    pub top: f32,
    /// Metres of snow.
    pub snow: f32,
    /// The share of its snow that a drip line nearby has left it.
    pub(super) fade: f32,
    /// Rise over run of the top, along X and Z.
    pub slope: Vec2,
    /// The highest flip, snow included; [`Self::NO_FLIP`] in a column of one sign.
    pub crest: i32,
    /// The flip under the crest; [`Self::NO_FLIP`] if there is none.
    pub underside: i32,
    /// Whether the highest solid is the heightmap's ground, unchanged by any edit.
    pub open: bool,
    /// Whether the patch holds an edging for it.
    pub(super) edged: bool,
    pub(super) ground: GroundPlane,
    /// Where the patch lists its flips. Empty if the crest is the only one.
    pub(super) listed: (u32, u32),
}

/// A top with snow on it, at one column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bed {
    pub top: f32,
    pub slope: Vec2,
    /// Metres of snow.
    pub depth: f32,
}

impl Column {
    pub const NO_FLIP: i32 = i32::MIN / 2;

    pub(super) const AIR: Self = Self {
        top: f32::NEG_INFINITY,
        snow: 0.0,
        fade: 1.0,
        slope: Vec2::ZERO,
        crest: Self::NO_FLIP,
        underside: Self::NO_FLIP,
        open: false,
        edged: false,
        ground: GroundPlane::NONE,
        listed: (0, 0),
    };

    /// The height of the snow, or of the top where it is bare.
    #[inline]
    pub fn surface(&self) -> f32 {
        self.top + self.snow
    }

    /// Whether the top slopes by less than 45°.
    pub(super) fn is_gentle(&self) -> bool {
        self.slope.length_squared() < 1.0
    }

    /// The top, if it has snow.
    pub(super) fn bed(&self) -> Option<Bed> {
        (self.snow > 0.0).then_some(Bed { top: self.top, slope: self.slope, depth: self.snow })
    }

    pub(super) fn gentle_bed(&self) -> Option<Bed> {
        self.bed().filter(|_| self.is_gentle())
    }

    pub fn has_ground(&self) -> bool {
        self.ground.exists()
    }

    /// Whether the top is the ground, to within `slack` metres. An edit may still be near.
    pub fn is_on_ground(&self, slack: f32) -> bool {
        (self.top - self.ground.height).abs() <= slack
    }

    pub fn has_solid(&self) -> bool {
        self.crest != Self::NO_FLIP
    }
}
