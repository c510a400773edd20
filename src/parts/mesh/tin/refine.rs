//! Greedy insertion, after Garland and Heckbert, "Fast Polygonal Approximation of Terrains and Height
//! Fields" (1995).
//!
//! Triangles take their turns in a plain queue, and not worst first. Most are then gone before they are ever
//! scanned, and the few more points that this inserts are thinned out afterwards.

use super::Triangle;
use super::delaunay::Delaunay;
use super::target::{Limits, Target};
use glam::IVec2;
use std::collections::VecDeque;

/// Adds the worst column of each open triangle to `outline` until none is beyond the limit. The outline keeps
/// the borders well within it, so none of theirs is added.
pub fn refine(
    target: &Target,
    outline: &[IVec2],
    is_open: impl Fn(Triangle) -> bool,
    limits: Limits,
) -> Delaunay {
    let mut plane = Delaunay::new(target.heights.last);
    for &point in outline {
        plane.insert(point, plane.count() - 1);
    }
    let mut is_waiting = Vec::new();
    let mut queue = VecDeque::new();
    loop {
        is_waiting.resize(plane.count() as usize, false);
        for triangle in plane.changed.drain(..) {
            if !std::mem::replace(&mut is_waiting[triangle as usize], true) {
                queue.push_back(triangle);
            }
        }
        let Some(triangle) = queue.pop_front() else { break };
        is_waiting[triangle as usize] = false;
        let corners = plane.corners(triangle);
        let (gap, at) = if is_open(corners) { target.misfit(corners, limits) } else { continue };
        // With a tolerance near rounding, a border column could still come up.
        if gap > limits.height && at.min_element() > 0 && at.cmplt(target.heights.last).all() {
            plane.insert(at, triangle);
        }
    }
    plane
}
