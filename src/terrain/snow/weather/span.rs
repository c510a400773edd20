//! Decks and roofs, which the wind and the sun pass under.
//!
//! ```text
//!   sun  \    \
//!         =====  top
//!         =====  underside
//!           \    \
//!   _________#####___  base
//! ```

use super::shadow::MOST_STEPS;
use crate::terrain::field::{ColumnRect, Grid};
use glam::{DVec2, IVec2};

/// Metres. The wind takes anything with less room under it for a wall.
const LEAST_GAP: f32 = 1.0;
/// A span must stand this many metres over a ray to shade it, or it would shade its own top.
const GRAZE: f32 = 0.3;

/// One column of solid that has open air under it. Its heights are in metres.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub at: IVec2,
    pub base: f32,
    pub underside: f32,
    pub top: f32,
}

impl Span {
    /// Whether there is room to pass, and more of it than there is solid. The roof of a tunnel is a hill.
    pub fn is_clear(&self) -> bool {
        self.underside - self.base >= LEAST_GAP.max(self.top - self.underside)
    }
}

/// The way to the sun, column by column.
pub struct Sunward {
    /// In columns. Its longer part is 1.
    step: DVec2,
    /// The metres that it rises in one step.
    rise: f32,
    /// The column that each step reaches, from the first, which is none.
    pub offsets: Vec<IVec2>,
}

impl Sunward {
    /// It looks `reach` metres along the unit vector `toward`, and rises by `slope`.
    pub fn new(spacing: DVec2, toward: DVec2, slope: f64, reach: f64) -> Self {
        let step = toward / spacing / (toward / spacing).abs().max_element();
        let run = (step * spacing).length();
        let steps = 0..=((reach / run) as i32).min(MOST_STEPS);
        let offsets = steps.map(|steps| (step * f64::from(steps)).round().as_ivec2()).collect();
        Self { step, rise: (run * slope) as f32, offsets }
    }

    /// Whether a span that is so many steps away shades a floor at this height.
    #[inline]
    pub fn is_shaded(&self, floor: f32, steps: i32, span: &Span) -> bool {
        let [low, high] = [-0.5, 0.5].map(|end| floor + (steps as f32 + end).max(0.0) * self.rise);
        low + GRAZE.min(span.top - span.underside) < span.top && high >= span.underside
    }

    /// Raises the `shadow` without limit wherever spans shade the `floor`, which covers the same columns.
    pub fn cast(&self, spans: &[Span], floor: &Grid<f32>, shadow: &mut Grid<f32>) {
        let most = self.offsets.len() - 1;
        let reached = floor.rect.union(floor.rect.moved(self.offsets[most]));
        let mut near = spans.iter().filter(|span| reached.contains(span.at)).peekable();
        let Some(lowest) =
            near.peek().map(|_| floor.values.iter().copied().fold(f32::INFINITY, f32::min))
        else {
            return;
        };
        let axis = self.step.abs().max_position();
        let ColumnRect { min, max } = floor.rect;
        for span in near {
            let [a, b] =
                [min, max].map(|corner| (span.at - corner)[axis] * self.step[axis].signum() as i32);
            let last = (((span.top - lowest) / self.rise).min(1e6) as i32 + 1).min(most as i32);
            for steps in a.min(b).max(0)..=a.max(b).min(last) {
                let at = span.at - self.offsets[steps as usize];
                if floor.rect.contains(at) && self.is_shaded(floor[at], steps, span) {
                    shadow[at] = f32::INFINITY;
                }
            }
        }
    }
}
