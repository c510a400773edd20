//! Where a field crosses an edge.

/// The share of the way from the inside end of an edge (`field(0) = inside < 0`) to the outside end
/// (`field(1) = outside >= 0`) at which the sign turns, by the Illinois method.
///
/// `cell` is the edge's length in metres.
#[inline]
pub fn crossing(inside: f64, outside: f64, cell: f64, field: impl Fn(f64) -> f64) -> f64 {
    const MAX_STEPS: usize = 12;
    // Far from any solid the field jumps to `AIR`, which would pin the guess to one end.
    let limit = |value: f64| value.max(-4.0 * cell).min(4.0 * cell);
    let mut low = (0.0, limit(inside));
    let mut high = (1.0, limit(outside));
    let mut last_guess = f64::INFINITY;
    let mut last_was_inside = None;
    // An edge that runs along a wall, or a joint between two solids, is at zero on one side of the
    // crossing, so only halving finds it.
    let zero = 1e-3 * cell;
    let is_zero_after = outside < zero && field(0.998) >= 0.0;
    let is_zero_before = inside > -zero && field(0.002) < 0.0;
    for _ in 0..MAX_STEPS {
        let is_on_wall = (is_zero_after && high.1 < zero) || (is_zero_before && low.1 > -zero);
        let share = if is_on_wall { 0.5 } else { low.1 / (low.1 - high.1) };
        let guess = low.0 + (high.0 - low.0) * share;
        if (guess - last_guess).abs() < 1e-3 {
            return guess;
        }
        let value = limit(field(guess));
        let is_inside = value < 0.0;
        let (moved, kept) = if is_inside { (&mut low, &mut high) } else { (&mut high, &mut low) };
        *moved = (guess, value);
        if last_was_inside == Some(is_inside) {
            kept.1 *= 0.5;
        }
        last_guess = guess;
        last_was_inside = Some(is_inside);
    }
    last_guess
}

/// The place between two heights, a `cell` apart, at which `field` changes sign, if it does.
pub fn between(ends: [f64; 2], cell: f64, field: impl Fn(f64) -> f64) -> Option<f64> {
    let mut ends = ends.map(|y| (y, field(y)));
    if ends[0].1 >= 0.0 {
        ends.reverse();
    }
    let [(from, inside), (to, outside)] = ends;
    let along = |share: f64| from + (to - from) * share;
    (inside < 0.0 && outside >= 0.0)
        .then(|| along(crossing(inside, outside, cell, |share| field(along(share)))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_curved_and_kinked_crossings() {
        let find = |field: fn(f64) -> f64| crossing(field(0.0), field(1.0), 1.0, field);
        assert!((find(|u| u * u - 0.25) - 0.5).abs() < 2e-3);
        assert!((find(|u| (u - 0.8).max(-0.05)) - 0.8).abs() < 2e-3);
        assert!((find(|u| (u - 0.7).max(-1e-6)) - 0.7).abs() < 3e-3);
        assert_eq!(find(|u| u - 1.0), 1.0);
        assert!((find(|u| (u - 0.3).min(0.0)) - 0.3).abs() < 3e-3);
    }
}
