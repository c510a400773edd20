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

use crate::base::math::vectorised;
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
            reached = Some(raised(from, area, *hop, index > 0));
        }
        reached.unwrap_or_else(|| Grid::filled(rect, f32::NEG_INFINITY))
    }
}

fn swept(rect: ColumnRect, hops: &[Hop]) -> ColumnRect {
    hops.iter().fold(rect, |rect, hop| rect.union(rect.moved(hop.offset)))
}

/// On each column of `area`: the height a hop away, less its drop, or its own if that is greater and it `counts`.
fn raised(from: &Grid<f32>, area: ColumnRect, hop: Hop, counts: bool) -> Grid<f32> {
    let cast = area.clipped(from.rect.moved(-hop.offset));
    let mut values = Vec::with_capacity(area.width() * area.height());
    let nothing = vec![f32::NEG_INFINITY; area.width()];
    vectorised(
        #[inline(always)]
        || {
            for z in area.min.y..area.max.y + 1 {
                let own =
                    if counts { from.row(area.min.with_y(z), area.width()) } else { &nothing };
                let first = cast.min.with_y(z);
                if !cast.contains(first) {
                    values.extend_from_slice(own);
                    continue;
                }
                let (before, rest) = own.split_at((first.x - area.min.x) as usize);
                let (under, after) = rest.split_at(cast.width());
                let casters = from.row(first + hop.offset, under.len());
                values.extend_from_slice(before);
                values.extend(under.iter().zip(casters).map(|(&own, caster)| {
                    let cast = caster - hop.drop;
                    if cast > own { cast } else { own }
                }));
                values.extend_from_slice(after);
            }
        },
    );
    Grid { rect: area, values }
}
