//! How high the shadow of a relief reaches over each column, for the sun or for the wind.
//!
//! ```text
//!   ##`-.
//!   ##   `-.       the highest of the heights along a ray, each less its drop
//!   ##______`-.___
//! ```
//!
//! Each pass takes the greater of a column and the one a hop away. Hops double in length, so `n` passes
//! cover 2ⁿ columns of the ray.

use crate::terrain::field::{ColumnRect, Grid};
use glam::{DVec2, IVec2};

/// No ray is longer than this many columns.
pub const MOST_STEPS: i32 = 2048;

#[derive(Clone, Copy)]
pub struct Hop {
    pub offset: IVec2,
    /// Metres that the shadow's edge falls over it.
    pub drop: f32,
}

/// The columns of a ray are those that its first hop leads to, with any choice of the others.
pub struct Ray(pub Vec<Hop>);

impl Ray {
    /// Looks `reach` metres along the unit vector `toward`, and rises by `slope`. Hops that rise by
    /// more than `range` could find nothing, and are left out.
    pub fn new(spacing: DVec2, toward: DVec2, slope: f64, reach: f64, range: f32) -> Self {
        let step = toward / spacing / (toward / spacing).abs().max_element();
        let steps = ((reach / (step * spacing).length()) as i32).min(MOST_STEPS);
        let end = |steps: i32| (step * f64::from(steps)).round();
        let mut hops = Vec::new();
        let mut covered = 0;
        while covered < steps {
            let next = (2 * covered).clamp(1, steps);
            let offset = end(next) - end(covered);
            let drop = ((offset * spacing).dot(toward) * slope) as f32;
            if covered == 0 || drop <= range {
                hops.push(Hop { offset: offset.as_ivec2(), drop });
            }
            covered = next;
        }
        Self(hops)
    }

    /// The columns that may cast a shadow on `rect`.
    pub fn casters(&self, rect: ColumnRect) -> ColumnRect {
        swept(rect, &self.0)
    }

    /// The height of the shadow on each column of `rect`: minus infinity where nothing casts one.
    pub fn shadow(&self, heights: &Grid<f32>, rect: ColumnRect) -> Grid<f32> {
        // The longest hop comes first, so that each pass covers less than the one before.
        let mut reached: Option<Grid<f32>> = None;
        for (index, hop) in self.0.iter().enumerate().rev() {
            let from = reached.as_ref().unwrap_or(heights);
            let area = swept(rect, &self.0[..index]).clipped(heights.rect);
            let mut to =
                if index == 0 { Grid::filled(area, f32::NEG_INFINITY) } else { from.part(area) };
            raise(&mut to, from, *hop);
            reached = Some(to);
        }
        reached.unwrap_or_else(|| Grid::filled(rect, f32::NEG_INFINITY))
    }
}

fn swept(rect: ColumnRect, hops: &[Hop]) -> ColumnRect {
    hops.iter().fold(rect, |rect, hop| rect.union(rect.moved(hop.offset)))
}

fn raise(to: &mut Grid<f32>, from: &Grid<f32>, hop: Hop) {
    let rect = to.rect.clipped(from.rect.moved(-hop.offset));
    if rect.is_empty() {
        return;
    }
    for start in (rect.min.y..=rect.max.y).map(|z| rect.min.with_y(z)) {
        let casters = from.row(start + hop.offset, rect.width());
        for (height, caster) in to.row_mut(start, rect.width()).iter_mut().zip(casters) {
            let cast = caster - hop.drop;
            *height = if cast > *height { cast } else { *height };
        }
    }
}
