//! Slices one triangle into ledges and faces.

use super::carver::{Carver, Step};

/// A polygon of one ledge. A face that enters it and does not leave tapers off to its middle.
#[derive(Default)]
struct Ledge {
    corners: Vec<u32>,
    /// Each such face, by the place of its first vertex among the corners, and whether that is its foot.
    tapers: Vec<(usize, Step, bool)>,
    /// The step by which the outline came up to it.
    entry: Option<Step>,
}

pub fn slice(carver: &mut Carver, mut corners: [u32; 3]) {
    let numbers = corners.map(|corner| carver.ledge_of(corner));
    if numbers.iter().flatten().min() == numbers.iter().flatten().max() || !carver.is_near(corners)
    {
        return carver.mesh.triangles.push(corners);
    }
    // From the lowest corner, the outline only climbs and then only falls.
    corners
        .rotate_left((0..3).min_by_key(|&corner| numbers[corner].unwrap_or(i32::MAX)).unwrap_or(0));
    let sides = [0, 1, 2].map(|side| carver.steps(corners[side], corners[(side + 1) % 3]));
    let crosses =
        |bed: i32| sides.iter().flatten().filter(|(step, _)| step.bed == bed).count() == 2;
    let mut outer = Vec::new();
    let mut ledge = Ledge::default();
    for (corner, steps) in corners.into_iter().zip(&sides) {
        ledge.corners.push(corner);
        for &(step, is_up) in steps {
            let [near, far] = if is_up { [step.foot, step.brink] } else { [step.brink, step.foot] };
            ledge.corners.push(near);
            if !crosses(step.bed) {
                ledge.tapers.push((ledge.corners.len() - 1, step, is_up));
            } else if is_up {
                outer.push(std::mem::replace(
                    &mut ledge,
                    Ledge { entry: Some(step), ..Ledge::default() },
                ));
            } else {
                ledge.entry.inspect(|&entry| carver.face(entry, step));
                fill(carver, std::mem::replace(&mut ledge, outer.pop().unwrap_or_default()));
            }
            ledge.corners.push(far);
        }
    }
    fill(carver, ledge);
}

fn fill(carver: &mut Carver, Ledge { corners, tapers, .. }: Ledge) {
    if tapers.is_empty() {
        let fan = corners[1..].windows(2).map(|side| [corners[0], side[0], side[1]]);
        return carver.mesh.triangles.extend(fan);
    }
    let tip = carver.tip(&corners);
    for side in 0..corners.len() {
        match tapers.iter().find(|taper| taper.0 == side) {
            Some(&(_, step, true)) => carver.face(step, tip),
            Some(&(_, step, false)) => carver.face(tip, step),
            None => carver.mesh.triangles.push([
                corners[side],
                corners[(side + 1) % corners.len()],
                tip.foot,
            ]),
        }
    }
}
