//! Greedy insertion: Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height
//! Fields" (1995).

use super::Triangle;
use super::delaunay::Delaunay;
use super::target::{Limits, Target};
use glam::IVec2;
use std::collections::BinaryHeap;

/// Adds the worst column to `outline` until none is beyond the limit, and returns the points and
/// the open triangles. The outline keeps the borders well within it, so none of theirs is added.
pub fn refine(
    target: &Target,
    outline: &[IVec2],
    is_open: impl Fn(Triangle) -> bool,
    limits: Limits,
) -> (Vec<IVec2>, Vec<[u32; 3]>) {
    let mut plane = Delaunay::new(target.heights.last);
    for &point in outline {
        plane.insert(point, plane.triangles.len() as u32 - 1);
    }
    // For each triangle: how many points there were when it was scanned, and its gap's bits and column.
    let mut scans: Vec<(usize, u32, IVec2)> = Vec::new();
    // A gap's bits, which order as the gap does, above its triangle.
    let mut queue = BinaryHeap::<u64>::new();
    loop {
        scans.resize(plane.triangles.len(), (0, 0, IVec2::ZERO));
        while let Some(triangle) = plane.changed.pop() {
            let corners = plane.corners(triangle);
            let scan = &mut scans[triangle as usize];
            if scan.0 != plane.points.len() {
                let (gap, at) = if is_open(corners) {
                    target.misfit(corners, limits)
                } else {
                    (0.0, IVec2::ZERO)
                };
                *scan = (plane.points.len(), gap.to_bits(), at);
                if gap > limits.height {
                    queue.push(u64::from(gap.to_bits()) << 32 | u64::from(triangle));
                }
            }
        }
        let Some(entry) = queue.pop() else { break };
        let (_, gap, at) = scans[entry as u32 as usize];
        // With a tolerance near rounding, a border column could still come up.
        if gap == (entry >> 32) as u32
            && at.min_element() > 0
            && at.cmplt(target.heights.last).all()
        {
            plane.insert(at, entry as u32);
        }
    }
    let open =
        (0..plane.triangles.len()).filter(|&triangle| is_open(plane.corners(triangle as u32)));
    let triangles = open.map(|triangle| plane.triangles[triangle]).collect();
    (plane.points, triangles)
}
