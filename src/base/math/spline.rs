//! Centripetal Catmull-Rom splines, which pass through their points without loops or cusps.

use glam::DVec3;

const MAX_PIECES: f64 = 32.0;
/// A smooth path keeps to its spline within this many metres.
const PATH_TOLERANCE: f64 = 0.02;

/// A corner of a polyline, and its place among the given points: 1.5 is half way from the second
/// to the third.
pub type Corner = (DVec3, f64);

/// The line of a road, or of a spline in scatter.
pub fn path(points: &[DVec3], closed: bool, smooth: bool) -> Vec<Corner> {
    polyline(points, closed, smooth.then_some(PATH_TOLERANCE))
}

/// A polyline through `points`. With a `tolerance` it follows their spline to about that distance.
/// A closed one ends where it began.
pub fn polyline(points: &[DVec3], closed: bool, tolerance: Option<f64>) -> Vec<Corner> {
    let count = points.len() as isize;
    let point = |index: isize| match index {
        _ if closed => points[index.rem_euclid(count) as usize],
        -1 => points[0] * 2.0 - points[1],
        _ if index == count => points[index as usize - 1] * 2.0 - points[index as usize - 2],
        _ => points[index as usize],
    };
    let mut corners = vec![(points[0], 0.0)];
    for span in 0..count - isize::from(!closed) {
        if let Some(tolerance) = tolerance {
            let curve = bezier([-1, 0, 1, 2].map(|offset| point(span + offset)));
            let bend = |n: usize| (curve[n] - curve[n + 1] * 2.0 + curve[n + 2]).length();
            // Wang's bound on the pieces that a cubic needs.
            let pieces = (0.75 * bend(0).max(bend(1)) / tolerance).sqrt().ceil().min(MAX_PIECES);
            let shares = (1..pieces as u32).map(|piece| f64::from(piece) / pieces);
            corners.extend(shares.map(|t| (along(curve, t), span as f64 + t)));
        }
        corners.push((point(span + 1), (span + 1) as f64));
    }
    corners
}

/// The control points of the stretch between the middle two of four points.
fn bezier([before, from, to, after]: [DVec3; 4]) -> [DVec3; 4] {
    let handle = |behind: DVec3, at: DVec3, ahead: DVec3| {
        let back = at.distance(behind).sqrt();
        let forth = at.distance(ahead).sqrt();
        if back == 0.0 || forth == 0.0 {
            return at + (ahead - at) / 3.0;
        }
        at + ((at - behind) / back - (ahead - behind) / (back + forth) + (ahead - at) / forth)
            * forth
            / 3.0
    };
    [from, handle(before, from, to), handle(after, to, from), to]
}

fn along([a, b, c, d]: [DVec3; 4], t: f64) -> DVec3 {
    let s = 1.0 - t;
    a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_spline_rounds_a_square_through_its_corners() {
        let square = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z];
        let line = polyline(&square, true, Some(0.002));
        assert!(square.iter().zip(0..).all(|(&p, n)| line.contains(&(p, n.into()))));
        assert!(line.len() > 30 && line.iter().all(|(p, _)| (0.88..=1.0).contains(&p.length())));
        assert_eq!(line.last(), Some(&(DVec3::X, 4.0)));
    }

    #[test]
    fn straight_and_repeated_points_stay_on_their_line() {
        let line = polyline(&[DVec3::ZERO, DVec3::X, DVec3::X, DVec3::X * 2.0], false, Some(0.01));
        assert!(line.iter().all(|(p, _)| p.y == 0.0 && (0.0..=2.0).contains(&p.x)));
    }
}
