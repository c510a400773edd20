//! Which directions are drawn, and which frames of a clip.

/// Forgives the rounding in a quotient that should be whole.
const SLACK: f64 = 1e-6;

pub fn even_yaws(count: usize) -> Vec<f64> {
    (0..count).map(|step| 360.0 * step as f64 / count as f64).collect()
}

/// From `from` toward `to`, which is included. It stops short of a full turn, where it would repeat.
pub fn ranged_yaws(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    let steps = ((to - from).abs() / step + SLACK)
        .floor()
        .min((360.0 / step - SLACK).ceil().max(1.0) - 1.0);
    (0..=steps as u64).map(move |index| from + index as f64 * step.copysign(to - from))
}

/// Rounds each yaw to a multiple of `step`. Yaws that then face the same way become one.
pub fn snapped_yaws(yaws: &[f64], step: f64) -> Vec<f64> {
    let mut seen = std::collections::BTreeSet::new();
    let snapped = yaws.iter().map(|yaw| ((yaw / step).round() * step).rem_euclid(360.0));
    snapped.filter(|yaw| seen.insert((yaw / SLACK).round() as u64)).collect()
}

/// How far through its motion each frame of a clip is, from 0 to 1.
///
/// A loop stops a step short of 1, which is its first frame again.
pub fn phases(frames: usize, loops: bool) -> impl Iterator<Item = f64> {
    let steps = if loops { frames } else { frames - 1 }.max(1);
    (0..frames).map(move |frame| frame as f64 / steps as f64)
}

/// The frames that sample `seconds` of animation about `fps` times a second.
pub fn frames_in(seconds: f64, fps: f64, loops: bool) -> usize {
    ((seconds * fps).round() as usize).saturating_add(usize::from(!loops)).max(1)
}

/// The rate at which `frames` play `seconds` of animation at its own speed, if they move at all.
pub fn true_rate(seconds: f64, frames: usize, loops: bool) -> Option<f64> {
    let steps = frames - usize::from(!loops);
    (steps > 0 && seconds > SLACK).then(|| steps as f64 / seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_steps_start_at_0() {
        assert_eq!(even_yaws(3), [0.0, 120.0, 240.0]);
    }

    #[test]
    fn a_range_holds_its_end_unless_that_is_a_full_turn() {
        let range = |from, to, step| ranged_yaws(from, to, step).collect::<Vec<_>>();
        assert_eq!(range(-45.0, 45.0, 45.0), [-45.0, 0.0, 45.0]);
        assert_eq!(range(0.0, 360.0, 90.0), [0.0, 90.0, 180.0, 270.0]);
        assert_eq!(range(90.0, 0.0, 40.0), [90.0, 50.0, 10.0]);
        assert_eq!(range(5.0, 5.0, 1e9), [5.0]);
        assert_eq!(range(0.0, 3.3, 1.1).len(), 4);
    }

    #[test]
    fn snapping_merges_yaws_that_meet() {
        assert_eq!(snapped_yaws(&[10.0, 40.0, 50.0, 350.0, -80.0], 45.0), [0.0, 45.0, 270.0]);
    }

    #[test]
    fn a_loop_does_not_repeat_its_first_frame() {
        assert!(phases(4, true).eq([0.0, 0.25, 0.5, 0.75]));
        assert!(phases(3, false).eq([0.0, 0.5, 1.0]));
        assert!(phases(1, false).eq([0.0]));
    }

    #[test]
    fn frames_and_rate_follow_from_each_other() {
        assert_eq!([true, false].map(|loops| frames_in(0.5, 12.0, loops)), [6, 7]);
        assert_eq!(frames_in(0.0, 12.0, true), 1);
        assert_eq!([true_rate(0.5, 6, true), true_rate(0.5, 7, false)], [Some(12.0); 2]);
        assert_eq!([true_rate(0.0, 6, true), true_rate(0.5, 1, false)], [None; 2]);
    }
}
