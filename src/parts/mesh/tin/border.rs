//! The columns kept along a chunk's sides.
//!
//! They depend only on the heights and snow along that side and the cells that flank it, so the chunks on
//! both sides choose the same ones, even in different processes.

use super::OpenCells;
use super::target::{Limits, Target, tolerance};
use crate::parts::mesh::source::MeshSource;
use crate::terrain::field::ColumnRect;
use glam::IVec2;
use std::ops::RangeInclusive;

/// The share of the tolerance that a border gets. Both sides must live with it, so they need room.
const SHARE: f32 = 0.85;

/// A border edge longer than this many columns makes slivers with any points beside it. So it is
/// allowed only on flat ground, which needs no such points: within `STRAIGHT` of the tolerance.
const LONG_LINK: usize = 20;
const STRAIGHT: f64 = 0.1;

/// The kept columns of each stretch of border that has open cells on both sides, counted from the
/// chunk's corner.
pub fn columns(
    &MeshSource { level, patch, rect, .. }: &MeshSource,
    open: &OpenCells,
    target: &Target,
    bound: f64,
) -> Vec<IVec2> {
    let north_east = rect.min.with_x(rect.max.x);
    let south_west = rect.max.with_x(rect.min.x);
    let mut kept = Vec::new();
    for (min, max) in [
        (rect.min, north_east),
        (south_west, rect.max),
        (rect.min, south_west),
        (north_east, rect.max),
    ] {
        // In a backdrop, a side has the bound of the finer of its two chunks.
        let across = IVec2::from(min.cmpeq(max)) * level.mesh.chunk_cells;
        let leeway = level
            .mesh
            .leeway(patch.lattice().corners(ColumnRect { min: min - across, max: max + across }));
        let tolerance = SHARE * tolerance(bound + leeway, patch.rounding(ColumnRect { min, max }));
        let limits = Limits { height: tolerance, edge: tolerance };
        let side: Vec<IVec2> = ColumnRect { min, max }.columns().collect();
        for stretch in
            side.chunk_by(|&from, &to| open.flanks(from, to)).filter(|stretch| stretch.len() > 1)
        {
            let heights: Vec<f64> = stretch.iter().map(|&at| patch.height(at).into()).collect();
            // An end on the stitch boundary moves by a vertex's margin.
            let slack = if open.is_on_boundary(stretch[0])
                || open.is_on_boundary(stretch[stretch.len() - 1])
            {
                patch.lattice().edge_margin * patch.lattice().cell
            } else {
                0.0
            };
            // Where a cave comes out at the rim, the ground must not sink into its outline.
            let roof = |index: usize| {
                let near = &stretch[index.saturating_sub(1)..(index + 2).min(stretch.len())];
                near.iter()
                    .map(|&at| patch.lattice().height(patch.signs[at].underside))
                    .fold(f64::MIN, f64::max)
                    + slack
            };
            let lowest: Vec<f64> = (0..stretch.len()).map(roof).collect();
            let line: Vec<IVec2> = stretch.iter().map(|at| at - rect.min).collect();
            let breaks =
                target.cover.as_ref().map_or(Vec::new(), |cover| cover.breaks(&line, tolerance));
            let mut first = 0;
            for last in breaks.into_iter().chain([stretch.len() - 1]) {
                let points = fewest_points(
                    &heights[first..=last],
                    &lowest[first..=last],
                    f64::from(tolerance) - slack,
                );
                let points: Vec<_> = points.into_iter().map(|index| line[first + index]).collect();
                kept.extend(&points);
                if target.has_details((line[0], line[line.len() - 1])) {
                    points
                        .windows(2)
                        .for_each(|link| target.split_link(link[1], link[0], limits, &mut kept));
                }
                first = last;
            }
        }
    }
    kept
}

/// The shortest chain of indices, from the first to the last, that passes within `tolerance` of
/// every height between, and over every `lowest` (Imai and Iri, 1986).
fn fewest_points(heights: &[f64], lowest: &[f64], tolerance: f64) -> Vec<usize> {
    // For each index: the links in the best chain to it, the sum of their squared lengths, and its last link.
    let mut best = vec![(usize::MAX, 0, 0); heights.len()];
    best[0].0 = 0;
    for from in 0..heights.len() {
        let mut slopes = f64::MIN..=f64::MAX;
        let mut straight = f64::MIN..=f64::MAX;
        for to in from + 1..heights.len() {
            let rise = heights[to] - heights[from];
            let per_step = 1.0 / (to - from) as f64;
            let narrow = |range: &mut RangeInclusive<f64>, low: f64, high: f64| {
                *range = range.start().max(low * per_step)..=range.end().min(high * per_step)
            };
            if slopes.contains(&(rise * per_step))
                && (to - from <= LONG_LINK || straight.contains(&(rise * per_step)))
            {
                best[to] = best[to].min((
                    best[from].0 + 1,
                    best[from].1 + (to - from) * (to - from),
                    from,
                ));
            }
            narrow(
                &mut slopes,
                (rise - tolerance).max(lowest[to] - heights[from]),
                rise + tolerance,
            );
            narrow(&mut straight, rise - STRAIGHT * tolerance, rise + STRAIGHT * tolerance);
            if slopes.is_empty() {
                break;
            }
        }
    }
    std::iter::successors(Some(heights.len() - 1), |&index| (index > 0).then(|| best[index].2))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_corners_beyond_the_tolerance_are_kept() {
        let heights = [0.0, 1.1, 2.0, 3.0, 3.1, 2.9, 3.0];
        assert_eq!(fewest_points(&heights, &[0.0; 7], 0.2), [6, 3, 0]);
        assert_eq!(fewest_points(&heights, &[0.0; 7], 2.0), [6, 0]);
        assert_eq!(fewest_points(&heights, &[0.0, 0.0, 0.0, 2.9, 0.0, 0.0, 0.0], 2.0), [6, 3, 0]);
        assert_eq!(fewest_points(&heights, &[0.0; 7], -1.0).len(), 7);
    }
}
